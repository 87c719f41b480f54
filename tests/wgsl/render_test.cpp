#include "support/program.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace ghost::test {
namespace {

/// The frames of an 8x4 show of one shader node, with further `inputs` and other `nodes` as JSON members.
std::vector<io::Picture> frames_of(std::string_view type, const std::string& code, int frames = 1,
                                   std::string_view inputs = "", std::string_view nodes = "") {
    const Scratch folder;
    folder.write("a.wgsl", code);
    return render(folder,
                  fmt::format(R"({{"ghostlight": 1, "size": [8, 4], "fps": 10, "output": "a", "nodes": {{{}
                                  "a": {{"type": "{}", "inputs": {{{} "file": "a.wgsl"}}}}}}}})",
                              nodes, type, inputs),
                  frames);
}

TEST(WgslPixel, StartsTopLeftAndGetsItsUniformsAndTextures) {
    const auto frames =
        frames_of("shader.pixel", R"(
        struct Clock { resolution: vec2f, time: f32, frame: u32 }
        struct Look {
            turn: mat2x2f,
            steps: array<vec4f, 2>,
            tint: vec3f, // color 0, 0, 0.2
            count: i32,
        }
        struct Varyings { @builtin(position) at: vec4f, @location(0) @interpolate(linear) uv: vec2f }
        @group(2) @binding(40) var<uniform> clock: Clock;
        @group(0) @binding(7) var<uniform> look: Look;
        @group(0) @binding(1) var wired: texture_2d<f32>;
        @group(0) @binding(2) var bare: texture_2d<f32>;
        @group(0) @binding(3) var smoothly: sampler;
        override half = 0.5;
        @vertex fn corners() -> Varyings { return Varyings(); }
        @fragment fn paint(in: Varyings) -> @location(0) vec4f {
            let sampled = textureSample(wired, smoothly, in.uv) + textureSample(bare, smoothly, in.uv);
            var sum = 0.0;
            for (var i = 0; i < look.count; i++) { sum += look.steps[i].y; }
            switch i32(in.at.x) {
                case 0: { return vec4f(look.turn * in.uv, in.at.y / clock.resolution.y, 1); }
                case 1: { return vec4f(clock.time, f32(clock.frame) * half, sum, 1) ; }
                case 2: { return sampled + vec4f(look.tint, 0); }
                default: { discard; }
            }
            return vec4f(1);
        })",
                  3, R"("count": 2, "steps": [[0, 0.1, 0, 0], [0, 0.3, 0, 0]], "wired": {"from": "b"},)",
                  R"("b": {"type": "image.solid", "inputs": {"color": [0.2, 0.6, 0, 1]}},)");
    EXPECT_EQ(pixel(frames[2], 0, 0), (Rgba{16, 32, 32, 255}));
    EXPECT_EQ(pixel(frames[2], 0, 3), (Rgba{16, 223, 223, 255}));
    EXPECT_EQ(pixel(frames[2], 1, 0), (Rgba{51, 255, 102, 255}));
    EXPECT_EQ(pixel(frames[2], 2, 0), (Rgba{51, 153, 51, 255}));
    EXPECT_EQ(pixel(frames[2], 3, 0), (Rgba{0, 0, 0, 255}));
}

TEST(WgslPixel, VariablesStartAtZeroOnEachRoundAndColorsMayBeAnArray) {
    const auto frames = frames_of("shader.pixel", R"(
        struct Look {
            palette: array<vec3f, 2>, // color 1, 0.2, 0
        }
        @group(0) @binding(0) var<uniform> look: Look;
        @fragment fn main() -> @location(0) vec4f {
            var rounds: f32;
            for (var i: i32; i < 3; i++) {
                var seen: array<f32, 2>;
                for (var j: i32; j < 3; j++) { seen[1] += 1.0; }
                rounds += seen[1];
            }
            return vec4f(look.palette[1].rg, rounds / 255.0, 1);
        })");
    EXPECT_EQ(pixel(frames[0], 0, 0), (Rgba{255, 51, 9, 255}));
}

TEST(WgslCompute, EntriesRunInOrderAndBuffersLast) {
    const auto frames = frames_of("shader.compute", R"(
        struct Counts { total: atomic<u32>, each: array<u32> }
        struct Pair { a: vec2u, b: array<u32, 2> }
        @group(0) @binding(0) var<storage, read_write> counts: Counts; // length 12
        @group(0) @binding(1) var<storage, read_write> pair: Pair;
        @group(0) @binding(2) var picture: texture_storage_2d<bgra8unorm, write>;
        var<workgroup> shared_pair: Pair;
        var<workgroup> arrived: atomic<u32>;
        @compute @workgroup_size(4) fn z(@builtin(global_invocation_id) id: vec3u) {
            counts.each[id.x] += 1;
            atomicAdd(&counts.total, 1);
        }
        @compute @workgroup_size(5) fn y(@builtin(local_invocation_index) lane: u32) {
            atomicAdd(&arrived, 1);
            workgroupBarrier();
            if lane == 0 {
                shared_pair = pair;
                shared_pair.b[1] += atomicLoad(&arrived);
                pair = shared_pair;
            }
        }
        @compute @workgroup_size(1) fn x(@builtin(global_invocation_id) id: vec3u) {
            let found = vec3u(atomicLoad(&counts.total), counts.each[11] * arrayLength(&counts.each) + id.y, pair.b[1]);
            textureStore(picture, id.xy, vec4f(vec3f(found) / 255, 1));
        })",
                                  3);
    EXPECT_EQ(pixel(frames[0], 0, 0), (Rgba{12, 12, 5, 255}));
    EXPECT_EQ(pixel(frames[2], 7, 3), (Rgba{36, 39, 15, 255}));
}

TEST(WgslCompute, EveryStorageFormatKeepsItsContents) {
    std::string declarations;
    std::string steps;
    int binding = 0;
    for (const std::string_view format :
         {"rgba8unorm", "rgba8snorm", "rgba8uint", "rgba8sint", "rgba16uint", "rgba16sint", "rgba16float", "r32uint",
          "r32sint", "r32float", "rg32uint", "rg32sint", "rg32float", "rgba32uint", "rgba32sint", "rgba32float"}) {
        const bool whole = format.ends_with("int");
        declarations +=
            fmt::format("@group(0) @binding({0}) var t{0}: texture_storage_2d<{1}, read_write>;\n", ++binding, format);
        steps += fmt::format("textureStore(t{0}, id.xy, textureLoad(t{0}, id.xy) + {1});"
                             "sum += round(f32(textureLoad(t{0}, id.xy).x) / {1});\n",
                             binding, whole ? "1" : "0.25");
    }
    const auto frames = frames_of("shader.compute", declarations + R"(
        @group(0) @binding(0) var output: texture_storage_2d<rgba16float, write>;
        @compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {
            var sum = 0.0;)" + steps + "textureStore(output, id.xy, vec4f(sum / 255, 0, 0, 1)); }",
                                  3);
    EXPECT_EQ(pixel(frames[2], 5, 2), (Rgba{48, 0, 0, 255}));
}

TEST(WgslCompute, ATextureReadsTheLastFrameAndAFragmentEntryShowsIt) {
    const auto frames = frames_of("shader.compute", R"(
        @group(0) @binding(0) var cells: texture_storage_2d<r32float, write>; // size 4x1
        @group(0) @binding(1) var before: texture_2d<f32>; // reads cells
        @group(0) @binding(2) var blocks: sampler; // nearest repeat
        @fragment fn show(@location(0) uv: vec2f) -> @location(0) vec4f {
            return vec4f(textureSample(before, blocks, uv * 2).r, 0, 0, 1);
        }
        @compute @workgroup_size(1) fn shift(@builtin(global_invocation_id) id: vec3u) {
            textureStore(cells, id.xy, textureLoad(before, vec2u(max(id.x, 1) - 1, 0), 0) + select(0.0, 0.2, id.x == 0));
        })",
                                  3);
    for (const std::uint32_t x : {0, 1, 2, 3, 4, 5}) {
        EXPECT_EQ(pixel(frames[2], x, 1)[0], 51 * (3 - (x % 4))) << x;
    }
}

} // namespace
} // namespace ghost::test
