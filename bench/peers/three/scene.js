// Draws a scene file (src/cli/bench/scene_file.hpp) with three.js's WebGL renderer, and times it.
import * as THREE from "./three.module.js";

const SHADOW_REACH = 60; // Metres each way from what the camera looks at.

function reader(buffer) {
  let at = 0;
  return (Type = Float32Array) => {
    const bytes = 4 * new Uint32Array(buffer, at, 1)[0];
    at += 4 + bytes;
    return new Type(buffer, at - bytes, bytes / Type.BYTES_PER_ELEMENT);
  };
}

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const rows = (list, width) => times(list.length / width, (row) => list.subarray(row * width, (row + 1) * width));
const vector = (list, at = 0) => new THREE.Vector3().fromArray(list, at);

function readTexture(list) {
  const [width, height] = list();
  return Object.assign(new THREE.DataTexture(list(Uint8Array), width, height), {
    colorSpace: THREE.SRGBColorSpace,
    magFilter: THREE.LinearFilter,
    minFilter: THREE.LinearMipmapLinearFilter,
    wrapS: THREE.RepeatWrapping,
    wrapT: THREE.RepeatWrapping,
    generateMipmaps: true,
    needsUpdate: true,
  });
}

// A geometry for each level of detail. They share their buffers.
function readMesh(list) {
  const [position, normal, uv] = [3, 3, 2].map((size) => new THREE.BufferAttribute(list(), size));
  const indices = list(Uint32Array);
  return rows(list(), 3).map(([first, count, error]) => {
    const geometry = new THREE.BufferGeometry();
    geometry.setAttribute("position", position).setAttribute("normal", normal).setAttribute("uv", uv);
    geometry.setIndex(new THREE.BufferAttribute(Uint16Array.from(indices.subarray(first, first + count)), 1));
    return { geometry, error };
  });
}

function readBatch(list, meshes, materials) {
  const [about, objects, path] = [list(), rows(list(), 6), list()];
  const [levels, material] = [meshes[about[0]], materials[about[1]]];
  const matrixOf = (object) => new THREE.Matrix4().makeScale(...object.subarray(3)).setPosition(vector(object));
  let mesh;
  if (objects.length === 1) {
    mesh = new THREE.Mesh(levels[0].geometry, material.single);
    mesh.matrix.copy(matrixOf(objects[0]));
  } else {
    mesh = new THREE.InstancedMesh(levels[0].geometry, material.instanced, objects.length);
    objects.forEach((object, index) => mesh.setMatrixAt(index, matrixOf(object)));
  }
  const castShadow = objects[0][1] > 0; // The ground need not.
  Object.assign(mesh, { castShadow, receiveShadow: true, matrixAutoUpdate: false, matrixWorldNeedsUpdate: true });
  return { mesh, levels, path, centre: vector(about, 2), radius: about[5], scale: about[6] };
}

// Intensities are π times ours. While nothing moves, the shadow map is drawn only once.
function addLights(scene, sun, points, middle, moves) {
  const light = new THREE.DirectionalLight(0xffffff, sun[3] * Math.PI);
  light.target.position.copy(middle);
  light.position.copy(middle).addScaledVector(vector(sun), -2 * SHADOW_REACH);
  light.castShadow = true;
  light.shadow.mapSize.set(2048, 2048);
  Object.assign(light.shadow, { normalBias: 0.05, autoUpdate: moves, needsUpdate: true });
  const [left, right] = [-SHADOW_REACH, SHADOW_REACH];
  Object.assign(light.shadow.camera, { left, right, bottom: left, top: right, far: 4 * SHADOW_REACH });
  scene.add(light, light.target);
  for (const point of rows(points, 8)) {
    const lamp = new THREE.PointLight(new THREE.Color().fromArray(point, 3), point[6] * Math.PI, point[7]);
    lamp.position.fromArray(point);
    scene.add(lamp);
  }
}

export async function measure(options) {
  const list = reader(await (await fetch("scene.bin")).arrayBuffer());
  const [width, height, fov, near, far, pictureCount, meshCount, batchCount] = list();
  const [views, sun, points, surfaces] = [rows(list(), 6), list(), list(), rows(list(), 6)];
  const [sky, ...maps] = times(pictureCount, () => readTexture(list));
  maps.forEach((map) => (map.anisotropy = 8));
  // A material that served both kinds of mesh would look its program up again at each change.
  const materials = surfaces.map(([red, green, blue, roughness, metalness, picture]) => {
    const color = new THREE.Color(red, green, blue);
    const single = new THREE.MeshStandardMaterial({ color, roughness, metalness, map: maps[picture - 1] ?? null });
    return { single, instanced: single.clone() };
  });
  const meshes = times(meshCount, () => readMesh(list));
  const batches = times(batchCount, () => readBatch(list, meshes, materials));

  const scene = new THREE.Scene();
  scene.matrixAutoUpdate = false;
  batches.forEach(({ mesh }) => scene.add(mesh));
  const moves = batches.some(({ path }) => path.length > 0);
  addLights(scene, sun, points, vector(views[views.length >> 1], 3), moves);
  Object.assign(sky, { mapping: THREE.EquirectangularReflectionMapping, flipY: true });
  scene.background = scene.environment = sky;
  scene.backgroundRotation.y = scene.environmentRotation.y = Math.PI / 2;
  const camera = new THREE.PerspectiveCamera(fov, width / height, near, far);

  const renderer = new THREE.WebGLRenderer({ canvas: new OffscreenCanvas(width, height), preserveDrawingBuffer: true });
  renderer.shadowMap.enabled = true;
  renderer.setOpaqueSort((a, b) => a.z - b.z); // Every pixel pays for all the lights, so overdraw is what costs.
  const gl = renderer.getContext();
  const focal = height / (2 * Math.tan((fov * Math.PI) / 360));
  const ahead = new THREE.Vector3();
  const fences = [];

  async function draw(frame) {
    camera.position.fromArray(views[frame]);
    camera.lookAt(vector(views[frame], 3));
    const eye = camera.position.dot(camera.getWorldDirection(ahead));
    for (const { mesh, levels, path, centre, radius, scale } of batches) {
      if (path.length > 0) {
        mesh.matrix.setPosition(vector(path, 3 * frame));
        mesh.matrixWorldNeedsUpdate = true;
      }
      const allowed = (Math.abs(centre.dot(ahead) - eye) - radius) / (focal * scale);
      let level = 0;
      while (level + 1 < levels.length && levels[level + 1].error < allowed) ++level;
      mesh.geometry = levels[level].geometry;
    }
    if (fences.length === 2) {
      while (gl.clientWaitSync(fences[0], 0, 0) === gl.TIMEOUT_EXPIRED) await new Promise((done) => setTimeout(done));
      gl.deleteSync(fences.shift());
    }
    renderer.render(scene, camera);
    fences.push(gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0));
    gl.flush();
  }

  // Reading pixels back waits for the device.
  const picture = new Uint8Array(width * height * 4);
  const read = (across, down) => gl.readPixels(0, 0, across, down, gl.RGBA, gl.UNSIGNED_BYTE, picture);
  await draw(views.length - 1);
  read(1, 1);
  const rounds = [];
  const end = performance.now() + 1000 * options.get("seconds");
  while (rounds.length < options.get("rounds") && performance.now() < end) {
    await draw(0);
    read(1, 1);
    const start = performance.now();
    for (let frame = 1; frame < views.length; ++frame) await draw(frame);
    read(1, 1);
    rounds.push((performance.now() - start) / (views.length - 1));
  }
  read(width, height);
  if (gl.isContextLost()) throw new Error("the WebGL context was lost");
  const gpu = gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info").UNMASKED_RENDERER_WEBGL);
  const figures = { version: THREE.REVISION, rounds, gpu };
  return { figures, picture: new Blob(rows(picture, width * 4).reverse()) };
}
