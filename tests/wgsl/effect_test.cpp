#include "shader/compiler.hpp"
#include "support/scratch.hpp"

#include <gmock/gmock.h>

#include <random>

namespace ghost::test {
namespace {

using namespace shader;
using testing::AllOf;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* any_fragment =
    "\n@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f { return uv.xyxy; }\n";
constexpr const char* any_picture = "@group(0) @binding(9) var out: texture_storage_2d<rgba8unorm, write>;\n";

struct Wgsl : testing::Test {
    Effect load(const std::string& text) {
        return compiler.load(folder.write("a.wgsl", text), {.name = "a.wgsl", .device = {.features = ~0U}});
    }

    std::string error_of(const std::string& text) try {
        load(text);
        return "";
    } catch (const Error& error) {
        return error.what();
    }

    static std::vector<std::string> names_of(const Effect& effect) {
        std::vector<std::string> names;
        std::ranges::transform(effect.inputs, std::back_inserter(names), &Input::name);
        return names;
    }

    Scratch folder;
    Compiler compiler;
};

TEST_F(Wgsl, PinsGoByTheirOwnNamesWhetherUsedOrNot) {
    const Effect effect = load(std::string(R"(
        struct Light { tint: vec3f, power1: f32 }
        alias Lamp = Light;
        struct Inner { depth_: f32, time: f32 }
        struct U { time: f32, @align(16) inner: Inner, key: Lamp, fill: Light, more: array<Light, 1>, file: f32 }
        @group(3) @binding(77) var<uniform> u: U;
        @group(0) @binding(0) var<uniform> größe: mat2x2f;
        @group(0) @binding(1) var image2: texture_2d<f32>;
        @group(0) @binding(2) var shadow: texture_depth_2d;)") +
                               any_fragment);
    EXPECT_THAT(names_of(effect),
                testing::UnorderedElementsAre("time", "depth_", "key_tint", "key_power1", "fill_tint", "fill_power1",
                                              "more[0].tint", "more[0].power1", "file_", "größe", "image2"));
}

TEST_F(Wgsl, CommentsGiveDefaultsRangesAndKinds) {
    const Effect effect = load(std::string(R"(
        struct U {
            a: f32, // 0.5 [0, 2] how fast
            b: vec3f, // color 1, 0.5, 0
            c: vec2f, /* = vec2f(-1, 2e1) the middle */
            d: f32, // 4 bytes
            e: f32, f: u32, // toggle 1
            g: vec4f, // color of the sky
            h: array<vec4f, 2> // 3
        }
        @group(0) @binding(0) var<uniform> u: U;
        @group(0) @binding(1) var<uniform> i: i32; // [-3, 3])") +
                               any_fragment);
    using enum Input::Kind;
    const auto pin = [](Input::Kind kind, std::array<double, 4> value) {
        return AllOf(Field(&Input::kind, kind), Field(&Input::value, value));
    };
    ASSERT_THAT(effect.inputs,
                ElementsAre(AllOf(pin(number, {0.5}), Field(&Input::high, 2)), pin(color, {1, 0.5, 0, 1}),
                            pin(vec2, {-1, 20}), pin(number, {}), pin(number, {}), pin(boolean, {1}), pin(vec4, {}),
                            Field(&Input::values, std::vector(8, 3.0)),
                            AllOf(pin(integer, {}), Field(&Input::low, -3))));
}

TEST_F(Wgsl, ThreadsFollowTheIdsThatAnEntryUses) {
    const Effect effect = load(std::string(any_picture) + R"(
        @group(0) @binding(0) var<storage, read_write> fixed: array<vec4f, 100>;
        @group(0) @binding(1) var<storage, read_write> stated: array<u32>; // length 300
        @group(0) @binding(2) var<storage, read_write> open: array<u32>;
        @group(0) @binding(3) var small: texture_storage_2d<r32uint, write>; // size 32x16
        @compute @workgroup_size(4) fn once() { open[0] += 1; }
        @compute @workgroup_size(4) fn each(@builtin(global_invocation_id) id: vec3u) { fixed[id.x].x += 1; }
        @compute @workgroup_size(4) fn longest(@builtin(global_invocation_id) id: vec3u) { stated[id.x] = u32(fixed[0].x); }
        @compute @workgroup_size(4) fn pixels(@builtin(global_invocation_id) id: vec3u) { open[id.x] = stated[0]; }
        // threads 7x5
        @compute @workgroup_size(4)
        fn told() { open[1] = 1; }
        @compute @workgroup_size(8, 8) fn own(@builtin(global_invocation_id) id: vec3u) { textureStore(small, id.xy, vec4u()); }
        @compute @workgroup_size(1) fn draw(@builtin(global_invocation_id) id: vec3u) { textureStore(out, id.xy, vec4f()); })");
    const auto pass = [](const char* name, std::array<std::uint32_t, 3> threads) {
        return AllOf(Field(&EffectPass::name, name), Field(&EffectPass::threads, threads));
    };
    EXPECT_THAT(effect.passes,
                ElementsAre(pass("once", {4, 1, 1}), pass("each", {100, 1, 1}), pass("longest", {300, 1, 1}),
                            pass("pixels", {}), pass("told", {7, 5, 1}), pass("own", {32, 16, 1}),
                            AllOf(pass("draw", {}), Field(&EffectPass::covers_picture, true))));
    EXPECT_EQ(effect.targets.at(effect.shown.value_or(9)).name, "out");
}

TEST_F(Wgsl, ErrorsPointIntoTheFile) {
    const std::string fragment = "@fragment fn main() -> @location(0) vec4f {";
    const std::vector<std::array<std::string, 3>> cases{
        {"fn a() {\n\tlet é = 1 + ;\n}", "2:14", "expected expression"},
        {"\xef\xbb\xbf/* \xe9\r\n \xe9 */ fn a() { b(); } // \xff\r\n", "2:16", "`b`"},
        {"/* é */ const a = 1 ^ 2;\rconst a = 2;", "2:7", "redefinition of `a`"},
        {"fn a(x: f32) {}\nfn b() {\n let v = vec2f(1);\n\t a(v);\n}", "4:3", "Argument 0"},
        {fragment + "\n var v = vec3f(1);\n let y = v * vec2f(1); return vec4f(); }", "3:10", "type vec3<f32>"},
        {"\n" + fragment + "}", "2:14", "`return`"},
        {"\noverride k: f32;\n" + fragment + "return vec4f(k); }", "2:10", "'k'"},
        {"@fragment fn main() -> @location(0) vec3f { return vec3f(); }", "1:14", "must return a vec4f"},
        {"@fragment fn f(@location(1) n: vec3f) -> @location(0) vec4f { return vec4f(); }", "1:14", "can take only"},
        {any_fragment + std::string("@fragment fn two() {}"), "3:14", "second @fragment"},
        {"", "1:1", "no @fragment or @compute"},
        {"\n  /* /* */", "2:3", "never ends"},
        {"const \xe9 = 1;", "1:7", "not UTF-8"},
        {"@compute @workgroup_size(1) fn a() {}", "1:32", "no picture"},
        {"@compute @workgroup_size(2000) fn a() {}", "1:35", "1024"},
        {"var<workgroup> w: array<f32, 9000>;\n@compute @workgroup_size(1) fn a() { w[0] = 1; }", "2:32", "32768"},
        {"@compute @workgroup_size(1) fn a() {} // threads 0", "1:32", "must be from 1"},
        {"enable f16;\nstruct U {\n h: f16 }\n@group(0) @binding(0) var<uniform> u: U;" + fragment +
             "return vec4f(); }",
         "3:2", "32-bit"},
        {"@group(0) @binding(0) var t: texture_depth_2d;\n" + fragment + "return vec4f(textureLoad(t, vec2i(), 0)); }",
         "1:27", "2D, 3D or cube"},
    };
    for (const auto& [text, place, words] : cases) {
        EXPECT_THAT(error_of(text), AllOf(StartsWith("a.wgsl:" + place + ": "), HasSubstr(words))) << text;
    }
}

TEST_F(Wgsl, ADamagedFileLoadsOrGetsAPlace) {
    const std::string whole = std::string(any_picture) + R"(
        struct P { at: vec2f, n: atomic<u32> } // 1 [0, 2]
        alias Row = array<vec4f, 2>;
        @group(0) @binding(0) var<storage, read_write> ps: array<P>; // length 4
        @group(0) @binding(1) var<uniform> row: Row; /* 1 */
        override k = 2u;
        @compute @workgroup_size(k) fn a(@builtin(global_invocation_id) id: vec3u) {
            for (var i = 0u; i < k; i++) { textureStore(out, id.xy, row[i] * f32(atomicAdd(&ps[i].n, 1))); }
        })";
    ASSERT_EQ(error_of(whole), "");
    std::mt19937 random(5); // NOLINT(cert-msc32-c, cert-msc51-cpp, bugprone-random-generator-seed): to repeat
    for (int round = 0; round < 150; ++round) {
        std::string text = whole;
        const std::string piece = whole.substr(random() % whole.size(), random() % 6);
        text.replace(random() % text.size(), random() % 6, piece);
        EXPECT_THAT(error_of(text), testing::AnyOf("", testing::ContainsRegex("^a.wgsl:[0-9]+:[0-9]+: ."))) << text;
    }
}

} // namespace
} // namespace ghost::test
