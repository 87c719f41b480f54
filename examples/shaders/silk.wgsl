// Shot silk: a height field of folds, lit from the side, whose colour turns with the angle of the cloth.
struct Uniforms {
    time: f32,
    beat: f32,
    resolution: vec2f,
    folds: f32,  // = 2.4 [0.5, 6]
    sheen: f32,  // = 1 [0, 3]
    warp: vec3f, // color 0.75, 0.05, 0.2
    weft: vec3f, // color 0.05, 0.3, 0.65
}
@group(0) @binding(0) var<uniform> u: Uniforms;

fn height(at: vec2f) -> f32 {
    var p = at * u.folds;
    for (var wave = 1.0; wave < 5; wave += 1) {
        p += 0.55 / wave * sin(p.yx * wave * vec2f(1.1, 0.9) + u.time * vec2f(0.23, -0.17) * sqrt(wave) + 2 * wave);
    }
    let across = dot(p, vec2f(2.2, 3.1));
    return (sin(across) + 0.22 * sin(2.3 * across + 1.5 * p.x)) / u.folds;
}

@fragment
fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
    let at = (uv - 0.5) * u.resolution / u.resolution.y;
    let step = vec2f(0.001, 0);
    let here = height(at);
    let slope = (vec2f(height(at + step), height(at + step.yx)) - here) / step.x;
    let normal = normalize(vec3f(-slope, 4));

    let swing = 0.4 * sin(u.beat * 6.2831853 / 16); // The lamp sways once in four bars.
    let lamp = normalize(vec3f(swing - 0.5, -0.6, 0.7));
    let lit = max(dot(normal, lamp), 0);
    let glint = max(dot(normal, normalize(lamp + vec3f(0, 0, 1))), 0);
    let shade = smoothstep(-1.9, 0.9, here * u.folds);

    let dye = pow(mix(u.weft, u.warp, smoothstep(0.55, 0.95, normal.z + 0.25 * normal.x)), vec3f(2.2));
    let gloss = u.sheen * (dye * 1.2 * pow(glint, 10) + vec3f(1, 0.7, 0.55) * 0.7 * pow(glint, 70));
    let light = (dye * (0.1 + 0.8 * lit) + gloss) * shade * (1 - 0.6 * dot(uv - 0.5, uv - 0.5));
    return vec4f(pow(light / (1 + 0.35 * light), vec3f(1 / 2.2)), 1);
}
