"""Runs inside Blender: builds the scene of a lighting benchmark's show, and path-traces it with denoising off."""

import importlib
import json
import math
import sys
from pathlib import Path
from typing import Any

bpy = importlib.import_module("bpy")
mathutils = importlib.import_module("mathutils")

Inputs = dict[str, Any]
TO_BLENDER = mathutils.Matrix.Rotation(math.pi / 2, 4, "X")  # Its z is up.


def linear(color: float | list[float], scale: float = 1) -> tuple[float, ...]:
    codes = color if isinstance(color, list) else [color] * 3
    return tuple(scale * (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4) for c in codes)


def encoded(light: float) -> int:
    light = min(max(light, 0), 1)
    return round(255 * (12.92 * light if light <= 0.0031308 else 1.055 * math.pow(light, 1 / 2.4) - 0.055))


def material(inputs: Inputs) -> Any:
    """As glTF has it: a metal, or Lambert's diffuse under a coat that mirrors 4% head on and about 3% in all."""
    made = bpy.data.materials.new("material")
    made.use_nodes = True
    nodes, links = made.node_tree.nodes, made.node_tree.links
    metal = inputs.get("metallic", 0) == 1
    coat, diffuse, both = nodes["Principled BSDF"], nodes.new("ShaderNodeBsdfDiffuse"), nodes.new("ShaderNodeAddShader")
    coat.inputs["Base Color"].default_value = (*linear(inputs["color"], metal), 1)
    coat.inputs["Metallic"].default_value = metal
    coat.inputs["Roughness"].default_value = inputs["roughness"]
    coat.inputs["Emission"].default_value = (*linear(inputs.get("emissive", 0)), 1)
    coat.inputs["Emission Strength"].default_value = inputs.get("emission", 1)
    diffuse.inputs["Color"].default_value = (*linear(inputs["color"], 0 if metal else 0.97), 1)
    links.new(coat.outputs[0], both.inputs[0])
    links.new(diffuse.outputs[0], both.inputs[1])
    links.new(both.outputs[0], nodes["Material Output"].inputs["Surface"])
    return made


def add(data: Any, position: list[float], ahead: Any) -> Any:
    """Lights and cameras look along their -z in both programs."""
    made = bpy.data.objects.new("object", data)
    bpy.context.scene.collection.objects.link(made)
    turn = (TO_BLENDER @ mathutils.Vector(ahead)).to_track_quat("-Z", "Y").to_matrix().to_4x4()
    made.matrix_world = mathutils.Matrix.Translation(TO_BLENDER @ mathutils.Vector(position)) @ turn
    return made


def add_shape(inputs: Inputs, materials: dict[str, Any]) -> None:
    if inputs["mesh"]["from"] == "box":
        bpy.ops.mesh.primitive_cube_add(size=1)
    else:
        bpy.ops.mesh.primitive_uv_sphere_add(segments=64, ring_count=32, radius=0.5)
        bpy.ops.object.shade_smooth()
    turn = mathutils.Euler([2 * math.pi * turns for turns in inputs["rotation"]])
    bpy.context.object.matrix_world = TO_BLENDER @ mathutils.Matrix.LocRotScale(
        inputs["position"], turn, inputs["scale"]
    )
    bpy.context.object.data.materials.append(materials[inputs["material"]["from"]])


def add_light(kind: str, inputs: Inputs) -> None:
    """An intensity of 1 is an irradiance of pi, at one metre for a point."""
    color, intensity = linear(inputs.get("color", 1)), inputs["intensity"]
    if kind == "environment":
        bpy.context.scene.world.cycles.sampling_method = "NONE"  # It is even, so bounces find it best.
        background = bpy.context.scene.world.node_tree.nodes["Background"]
        background.inputs["Color"].default_value = (*color, 1)
        background.inputs["Strength"].default_value = intensity
        return
    light = bpy.data.lights.new("light", kind.upper())
    light.color = color
    if kind == "sun":
        light.energy, light.angle = math.pi * intensity, math.radians(0.53)
    else:
        light.energy, light.shadow_soft_size = 4 * math.pi**2 * intensity, 0.05
    add(light, inputs.get("position", [0, 0, 0]), inputs.get("direction", [0, 0, -1]))


def build(nodes: dict[str, Inputs]) -> None:
    for leftover in list(bpy.data.objects):
        bpy.data.objects.remove(leftover)
    materials = {name: material(node["inputs"]) for name, node in nodes.items() if node["type"] == "material.pbr"}
    for node in nodes.values():
        if node["type"] == "scene.object":
            add_shape(node["inputs"], materials)
        elif node["type"].startswith("light."):
            add_light(node["type"].removeprefix("light."), node["inputs"])
    camera = bpy.data.cameras.new("camera")
    camera.sensor_fit = "VERTICAL"
    camera.angle_y = math.radians(nodes["camera"]["inputs"]["fov"])
    position, target = (mathutils.Vector(nodes[name]["inputs"]["x"][-1]) for name in ("position", "target"))
    bpy.context.scene.camera = add(camera, position, target - position)


def main() -> None:
    show, picture, *numbers = sys.argv[sys.argv.index("--") + 1 :]
    width, height, samples = map(int, numbers)
    build(json.loads(Path(show).read_text())["nodes"])
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.render.resolution_x, scene.render.resolution_y, scene.render.resolution_percentage = width, height, 100
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.render.filepath = picture + ".exr"
    cycles = scene.cycles
    cycles.samples, cycles.use_denoising, cycles.use_adaptive_sampling = samples, False, False
    cycles.max_bounces = cycles.diffuse_bounces = cycles.glossy_bounces = 32
    bpy.ops.render.render(write_still=True)
    pixels = bpy.data.images.load(scene.render.filepath).pixels[:]
    rows = (pixels[4 * width * y : 4 * width * (y + 1)] for y in reversed(range(height)))
    Path(picture).write_bytes(bytes(encoded(value) for row in rows for value in row))


if __name__ == "__main__":
    main()
