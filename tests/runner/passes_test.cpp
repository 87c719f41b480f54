#include "studio.hpp"

#include <fmt/format.h>

#include <random>

namespace ghost::test {
namespace {

using testing::Each;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Passes, WhatWasNeverWrittenIsZero) {
    Studio studio;
    const auto runner = studio.toy(R"(
        float sum, table[4];
        vec2 given = vec2(0);
        for (int i = 0; i < 3; i++) { vec2 part; add_to(part); given += part; }
        o += vec4(0.25 + sum + everywhere + table[int(p.x) & 3], 0.5 + no_result(p.x), given.x, 1);)",
                                   R"(
        float everywhere;
        float no_result(float x) { if (x < 0.0) return 1.0; }
        void add_to(out vec2 v) { v += 0.25; })");
    EXPECT_THAT(studio.paint(*runner).pixels, Each(looks({0.25, 0.5, 0.75, 1})));
}

TEST(Passes, IndicesAreClamped) {
    Studio studio;
    const auto runner = studio.toy(R"(
        int far = 100000000 + int(p.x);
        float table[3] = float[](0.25, 0.0, 0.0);
        table[far] = 0.5;
        o = vec4(table[-far], table[2], vec3(0, p.x, 0.75)[far], 1);)");
    EXPECT_THAT(studio.paint(*runner).pixels, Each(looks({0.25, 0.5, 0.75, 1})));

    const auto kernel = studio.start(studio.kernel(R"(
        shared float common_table[4];
        void main() {
            const int far = 100000000 + int(amount);
            common_table[far] = 0.5;
            words[far] = 1;
            barrier();
            imageStore(canvas, ivec2(gl_GlobalInvocationID), vec4(common_table[3], words[63], 0, 1));
        })"));
    EXPECT_THAT(studio.paint(*kernel).pixels, Each(looks({0.5, 1, 0, 1})));
}

TEST(Passes, DivisionsThatWouldTrapDivideByOne) {
    Studio studio;
    const auto runner = studio.toy(R"(
        int zero = iFrame, lowest = -2147483647 - 1 + zero;
        o = vec4(7 / zero == 7 && 7 % zero == 0 && uvec2(5) / uint(zero) == uvec2(5),
                 lowest / (zero - 1) == lowest && lowest % (zero - 1) == 0, 9 / (zero - 1) == -9, 1);)");
    EXPECT_THAT(studio.paint(*runner).pixels, Each(looks({1, 1, 1, 1})));
}

TEST(Passes, NegativeBasesAndReversedEdgesWorkAsOnHomeHosts) {
    Studio studio;
    const auto runner = studio.toy(R"(float x = iTime - 0.5;
        o = vec4(pow(x, 2.0), 0.5 + pow(vec2(x), vec2(3)).y + pow(x, 6.0), smoothstep(0.0, -2.0, x), 1);)");
    EXPECT_THAT(studio.paint(*runner).pixels, Each(looks({0.25, 0.390625, 0.15625, 1})));
}

TEST(Passes, RefuseWhatCannotBeMadeSafe) {
    Studio studio;
    const auto refuses = [&](const std::string& code, const char* reason) {
        EXPECT_THAT([&] { studio.kernel(code); }, ThrowsMessage<Error>(HasSubstr(reason)));
    };
    refuses(R"(layout(buffer_reference) buffer Far { uint word; };
               layout(binding = 3) uniform Holder { Far far; };
               void main() { far.word = 1; })",
            "kernel: it uses device addresses");
    refuses("layout(push_constant) uniform P { uint p; }; void main() { words[0] = p; }", "push constants");
    refuses("void main() { uint big[1000000]; big[words[0]] = 1; words[1] = big[2]; }", "3906 KiB");
    shader::Effect crowd = studio.kernel("void main() {}");
    crowd.passes[0].threads = {60000, 60000, 60000};
    EXPECT_THAT([&] { studio.paint(*studio.start(crowd)); }, ThrowsMessage<Error>(HasSubstr("threads, and the limit")));
    std::string doubling = "void f0() { words[0] += 1; }\n";
    for (int level = 1; level <= 40; ++level) {
        doubling += fmt::format("void f{0}() {{ f{1}(); f{1}(); }}\n", level, level - 1);
    }
    refuses(doubling + "void main() { f40(); }", "once its calls are expanded");
}

shader::Hardened hardened(Studio& studio, std::string_view body) {
    return studio
        .kernel(fmt::format("int steps = 40; void main() {{ float x = amount; {} words[0] = uint(x); }}", body))
        .passes[0]
        .hardened;
}

TEST(Passes, OnlyLoopsThatMayBeLongGetChecks) {
    Studio studio;
    EXPECT_FALSE(hardened(studio, "for (int i = 0; i < 4; i++) x = sin(x);").guarded);
    for (const char* loop : {
             "for (int i = 0; i < 128; i++) { x = sin(x); if (x < 0.1) break; }",
             "for (int i = 0; i < 128 && x < 9.0; i++) { if (x < 0.0) continue; x = sin(x); }",
             "for (int i = -8; i <= 8; i++) for (float j = 1.0; j > 0.01; j *= 0.5) x = sin(x);",
             "int n = 200; for (int i = n; i > 0; i -= 2) x = sin(x);",
             "for (int i = 0; i < 3 * steps; i++) x = sin(x);",
             "for (float i; i++ < 99.0;) x = sin(x);",
             "int i = 0; while (i < 99) { if (x > 1.0) x = 0.0; x = sin(x); i++; }",
             "int i = 0; do { x = sin(x); } while (++i < 99);",
         }) {
        EXPECT_TRUE(hardened(studio, loop).guarded) << loop;
        EXPECT_FALSE(hardened(studio, loop).unbounded) << loop;
    }
    for (const char* loop : {
             "for (int i = 0; i < int(amount); i++) x = sin(x);",
             "for (int i = 0; i < 100000; i++) x = sin(x);",
             "for (int i = 0; i < 300; i++) for (int j = 0; j < 300; j++) x = sin(x);",
             "for (int i = 0; i < 9; i++) { if (x > 0.5) i--; x = sin(x); }",
             "for (int i = 0; i != 9; i += 2) x = sin(x);",
             "for (uint i = 9; i >= 0; i--) x = sin(x);",
             "for (float i = 1e9; i < 1.00001e9; i += 1.0) x = sin(x);",
             "for (int i = 0; i < steps; i++) { x = sin(x); if (x > 0.0) steps++; }",
             "int i = 0; while (i < 9) { x = sin(x); if (x > 0.5) continue; i++; }",
             "int i = 0; if (x > 0.0) i = -2000000000; for (; i < 9; i++) x = sin(x);",
             "for (float i = 0.0; i < 9.0; i++) x += modf(x, i);",
         }) {
        EXPECT_TRUE(hardened(studio, loop).unbounded) << loop;
    }
}

/// Statements that change `x`, in loops of every form, with every way out of them.
std::string random_code(std::mt19937& random, int depth) {
    const auto pick = [&](unsigned count) { return random() % count; };
    const std::string change = fmt::format("x = x * {}u + {}u;", (2 * pick(50)) + 1, pick(100));
    if (depth == 0) {
        const std::array ways{"break;", "continue;", "return x;", "x ^= x >> 5;"};
        return fmt::format("{} if (x % {}u == 0u) {}", change, 40 + pick(400), ways[pick(4)]);
    }
    const std::string body = random_code(random, depth - 1);
    const std::string limit = fmt::format("{}{}", 8 + pick(24), pick(2) == 0 ? "" : " + iFrame");
    switch (pick(4)) {
    case 0:
        return fmt::format("for (int i = 0; i < {}; i++) {{ {} }} {}", limit, body, change);
    case 1:
        return fmt::format("{{ int i = 0; do {{ {} }} while (++i < {}); }}", body, limit);
    case 2:
        return fmt::format("{{ int i = 0; while (true) {{ if (i++ > {}) break; {} }} }}", limit, body);
    default:
        return fmt::format("for (int i = 0; i < {}; i++) switch (i & 1) {{ case 0: {} break; default: {} }}", limit,
                           change, body);
    }
}

TEST(Passes, ChecksChangeNoResult) {
    for (const char* off : {"", "shader_clock"}) {
        Studio studio(off);
        std::mt19937 random(*off); // NOLINT(bugprone-random-generator-seed)
        std::string functions;
        std::string body = "uint x = uint(p.x + 8.0 * p.y);";
        for (int index = 0; index < 8; ++index) {
            functions +=
                fmt::format("uint f{}(uint x) {{ {} return x; }}\n", index, random_code(random, 1 + (index % 3)));
            body += fmt::format("x = f{}(x);", index);
        }
        body += "o = unpackUnorm4x8(x);";
        const auto guarded = studio.toy(body, functions);
        studio.device.deadlines = false;
        const auto bare = studio.toy(body, functions);
        ASSERT_TRUE(guarded->effect().passes[0].hardened.unbounded);
        ASSERT_FALSE(bare->effect().passes[0].hardened.guarded);
        const Shot shot = studio.paint(*guarded);
        EXPECT_EQ(shot, studio.paint(*bare));
        EXPECT_NE(shot.at(0, 0), shot.at(1, 0));
    }
}

TEST(Passes, ComputeGivesTheRasterisersPicture) {
    const std::string code = isf(R"("INPUTS": [{"NAME": "inputImage", "TYPE": "image"}])", R"(
        void maybe_discard() { for (;;) { if (gl_FragCoord.y > 4.0 && gl_FragCoord.y < 6.0) discard; break; } }
        void main() {
            vec2 uv = isf_FragNormCoord;
            float bend = dFdx(gl_FragCoord.x * gl_FragCoord.x) / 40.0 + dFdy(uv.y * uv.y);
            maybe_discard();
            gl_FragColor = vec4(uv.x, bend, IMG_NORM_PIXEL(inputImage, uv).r, 0.5 + 0.5 * uv.y);
        })");
    const Size odd{19, 11};
    std::vector<Shot> shots;
    for (const char* off : {"", "compute_derivatives"}) {
        Studio studio(off);
        const auto runner = studio.load("odd.fs", code);
        EXPECT_EQ(runner->effect().passes[0].hardened.draws, *off == '\0');
        const shader::Value input{.picture = {studio.picture({1, 2}, {{1, 0, 0, 1}, {0, 0, 0, 1}})}};
        shots.push_back(studio.paint(*runner, {.inputs = {&input, 1}, .exact = true}, odd));
    }
    for (std::size_t index = 0; index < odd.area(); ++index) {
        EXPECT_THAT(shots[0].pixels[index], looks(shots[1].pixels[index])) << index;
    }
    EXPECT_THAT(shots[0].at(18, 0), looks({18.5 / 19, 1, 1, 0.977}));
    EXPECT_THAT(shots[0].at(18, 10), looks({18.5 / 19, (38.0 / 40) + (2.0 / 121), 0, 0.523}));
    EXPECT_THAT(shots[0].at(3, 6), looks({0, 0, 0, 0}));
}

} // namespace
} // namespace ghost::test
