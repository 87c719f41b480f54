// A slime mould. Each cell crawls towards the scent that the others have left, and a network of veins appears.
// The scent is laid down in whole numbers, so the order in which cells run does not matter and every run is the same.
struct Uniforms {
    frame: u32,
    reach: f32,   // = 14 [2, 40]
    spread: f32,  // = 0.45 [0.1, 1.5]
    turn: f32,    // = 0.35 [0, 1.5]
    linger: f32,  // = 0.9 [0.5, 0.99]
}
struct Cell { at: vec2f, heading: f32 }

const side = vec2i(960, 540);
const cell_count = 131072;
const area = side.x * side.y;
const tau = 6.2831853;

@group(0) @binding(0) var<uniform> u: Uniforms;
@group(0) @binding(1) var<storage, read_write> cells: array<Cell, cell_count>;
@group(0) @binding(2) var<storage, read_write> laid: array<atomic<u32>, area>;
@group(0) @binding(3) var<storage, read_write> scent: array<f32, area>;
@group(0) @binding(4) var out: texture_storage_2d<rgba16float, write>; // size 960x540

fn random(a: u32, b: u32) -> f32 {
    var word = a * 0x9e3779b9u + b * 0x85ebca6bu;
    word = (word ^ (word >> 16)) * 0x21f0aaadu;
    word = (word ^ (word >> 15)) * 0x735a2d97u;
    return f32(word >> 8) / 16777216;
}

fn place(at: vec2i) -> i32 {
    let inside = (at + side) % side;
    return inside.y * side.x + inside.x;
}

fn way(heading: f32) -> vec2f { return vec2f(cos(heading), sin(heading)); }

fn sniff(cell: Cell, aside: f32) -> f32 { return scent[place(vec2i(cell.at + u.reach * way(cell.heading + aside)))]; }

// threads 131072
@compute @workgroup_size(64)
fn crawl(@builtin(global_invocation_id) id: vec3u) {
    var cell = cells[id.x];
    // Each is born again on a ring about every 20 seconds, which keeps the network from settling.
    if (u.frame == 0 || (u.frame + id.x) % 1200 == 0) {
        let angle = tau * random(id.x, 3 * u.frame);
        let radius = 110 + 110 * random(id.x, 3 * u.frame + 1);
        cell = Cell(vec2f(side) / 2 + radius * way(angle), angle + f32(id.x % 3 / 2) * tau / 2);
    }
    let left = sniff(cell, -u.spread);
    let right = sniff(cell, u.spread);
    if (sniff(cell, 0) < max(left, right)) {
        cell.heading += u.turn * sign(right - left);
    }
    cell.heading = (cell.heading + 0.3 * (random(id.x, 3 * u.frame + 2) - 0.5)) % tau;
    cell.at = fract((cell.at + 1.3 * way(cell.heading)) / vec2f(side)) * vec2f(side);
    cells[id.x] = cell;
    atomicAdd(&laid[place(vec2i(cell.at))], 1u);
}

// threads 960x540
@compute @workgroup_size(8, 4)
fn settle(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    var fresh = 0.0;
    for (var near = 0; near < 9; near++) {
        let offset = vec2i(near % 3, near / 3) - 1;
        fresh += f32(atomicLoad(&laid[place(at + offset)]) * (4u >> u32(abs(offset.x) + abs(offset.y)))) / 16;
    }
    let level = mix(fresh, scent[place(at)], u.linger);
    scent[place(at)] = level;
    let heat = (0.8 * level + 0.2 * fresh) * vec3f(0.3, 0.13, 0.025) + min(level, 0.5) * vec3f(0, 0.02, 0.12);
    let light = 1 - exp(-heat);
    textureStore(out, at, vec4f(pow(light, vec3f(0.6)), 1));
}

// threads 518400
@compute @workgroup_size(64)
fn clear(@builtin(global_invocation_id) id: vec3u) {
    atomicStore(&laid[id.x], 0u);
}
