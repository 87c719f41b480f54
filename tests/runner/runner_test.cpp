#include "shader/run/formula.hpp"
#include "studio.hpp"
#include "support/allocations.hpp"

#include <fmt/format.h>

namespace ghost::test {
namespace {

using shader::Job;
using shader::Texture;
using testing::Each;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr Job step{.exact = true};
constexpr Job redraw{.advance = false, .exact = true};

/// Adds `amount` to a persistent buffer on each frame, and shows that.
std::string counter(std::string_view buffer = "sum", std::string_view extra = "") {
    return isf(fmt::format(R"("INPUTS": [{{"NAME": "amount", "TYPE": "float", "DEFAULT": 0.125}}],
                              "PASSES": [{{"TARGET": "{}", "PERSISTENT": true, "FLOAT": true}}, {{}}])",
                           buffer),
               fmt::format("void main() {{ gl_FragColor = vec4(IMG_THIS_PIXEL({}).r + (PASSINDEX == 0 ? amount : 0.0), "
                           "0, 0, 1); {} }}",
                           buffer, extra));
}

auto is_red(double amount) { return Each(looks({amount, 0, 0, 1})); }

TEST(Runner, PicturesGoInAndOutEncodedAndUpright) {
    Studio studio;
    const auto runner = studio.load("a.fs", isf(R"("INPUTS": [{"NAME": "inputImage", "TYPE": "image"}])", R"(
        void main() {
            vec4 c = IMG_THIS_PIXEL(inputImage);
            gl_FragColor = vec4(1.0 - c.r, c.g, isf_FragNormCoord.y, c.a);
        })"));
    shader::Value input{.picture = {studio.picture({1, 2}, {{0.2, 0.4, 0, 0.5}, {0.9, 0.1, 0, 1}}), 7}};
    const Job job{.inputs = {&input, 1}, .exact = true};
    const Shot shot = studio.paint(*runner, job, {1, 2});
    EXPECT_THAT(shot.at(0, 0), looks({0.8, 0.4, 0.75, 0.5}));
    EXPECT_THAT(shot.at(0, 1), looks({0.1, 0.1, 0.25, 1}));

    // One dispatch is all that it takes while the input stays the same.
    studio.gpu.reset_figures();
    EXPECT_EQ(studio.paint(*runner, job, {1, 2}), shot);
    EXPECT_EQ(studio.gpu.figures().dispatches, 1);
    input.picture = {studio.picture({1, 2}, {{1, 1, 1, 1}, {1, 1, 1, 1}}), 8};
    EXPECT_THAT(studio.paint(*runner, job, {1, 2}).at(0, 0), looks({0, 1, 0.75, 1}));
}

TEST(Runner, WildColoursAreMadeSafe) {
    Studio studio;
    const auto runner = studio.toy("o = vec4(uintBitsToFloat(0x7fc00000u + uint(iFrame)), 1.0 / iTime, -3, 0);");
    EXPECT_THAT(studio.paint(*runner).pixels, Each(looks({0, 1, 0, 1})));
}

TEST(Runner, StateAdvancesOnceAFrame) {
    Studio studio;
    const auto runner = studio.load("a.fs", counter());
    EXPECT_THAT(studio.paint(*runner, redraw).pixels, is_red(0.125));
    EXPECT_THAT(studio.paint(*runner, step).pixels, is_red(0.125));
    EXPECT_THAT(studio.paint(*runner, step).pixels, is_red(0.25));
    EXPECT_THAT(studio.paint(*runner, 0.5, redraw, {3, 5}).pixels, is_red(0.625));
    EXPECT_THAT(studio.paint(*runner, step).pixels, is_red(0.375));
    EXPECT_THAT(studio.paint(*runner, step, {20, 4}).pixels, is_red(0.5));
    runner->reset();
    EXPECT_THAT(studio.paint(*runner, step).pixels, is_red(0.125));
}

TEST(Runner, StateOutlastsAnEditIfItsNameDoes) {
    Studio studio;
    const auto first = studio.load("a.fs", counter());
    studio.paint(*first, step);
    const auto second = studio.load("a.fs", counter("sum", "gl_FragColor.a = 1.0;"));
    second->take_over(*first);
    EXPECT_THAT(studio.paint(*second, step).pixels, is_red(0.25));
    const auto third = studio.load("a.fs", counter("total"));
    third->take_over(*second);
    EXPECT_THAT(studio.paint(*third, step).pixels, is_red(0.125));
}

TEST(Runner, StateComesBackOnANewDevice) {
    Studio studio;
    const auto pixel = studio.load("a.fs", counter());
    const auto kernel = studio.start(studio.kernel(R"(void main() {
        imageStore(canvas, ivec2(gl_GlobalInvocationID), vec4(++words[gl_LocalInvocationIndex] / 8.0, 0, 0, 1));
    })"));
    for (shader::Runner* runner : {pixel.get(), kernel.get()}) {
        studio.paint(*runner, step);
        studio.paint(*runner, step);
        std::vector<std::pair<shader::StatePiece, std::vector<std::byte>>> saved;
        runner->list_state(true, [&](const shader::StatePiece& piece) {
            const auto readback = std::visit([&](auto source) { return studio.gpu.read_back(source); }, piece.source);
            studio.gpu.submit();
            saved.emplace_back(piece, std::vector(std::from_range, readback.wait()));
        });
        studio.gpu.rebuild();
        for (const auto& [piece, bytes] : saved) {
            runner->restore(piece.part, piece.spec, bytes, true);
        }
        EXPECT_THAT(studio.paint(*runner, redraw).pixels, is_red(0.25));
        EXPECT_THAT(studio.paint(*runner, step).pixels, is_red(0.375));
    }
}

TEST(Runner, ADiscardedPixelKeepsWhatItsBufferHeld) {
    for (const char* off : {"", "compute_derivatives"}) {
        Studio studio(off);
        const auto runner =
            studio.load("a.fs", counter("sum", "if (PASSINDEX == 0 && amount > 0.4 + dFdx(amount)) discard;"));
        studio.paint(*runner, step);
        EXPECT_THAT(studio.paint(*runner, 0.5, step).pixels, is_red(0.125));
        EXPECT_THAT(studio.paint(*runner, step).pixels, is_red(0.25));
    }
}

TEST(Runner, SizesFollowTheirExpressions) {
    Studio studio;
    const auto runner = studio.load("a.fs", isf(R"j("INPUTS": [{"NAME": "part", "TYPE": "float"}],
        "PASSES": [{"TARGET": "small", "WIDTH": "floor($WIDTH * $part)", "HEIGHT": "max(1.0, $HEIGHT / 3.0)"}, {}])j",
                                                R"(void main() {
        gl_FragColor = PASSINDEX == 0 ? vec4(RENDERSIZE / 16.0, 0, 1)
                                      : vec4(IMG_THIS_NORM_PIXEL(small).rg, IMG_SIZE(small).x / 16.0, 1);
    })"));
    EXPECT_THAT(studio.paint(*runner, 0.5, step, {9, 9}).pixels, Each(looks({0.25, 0.1875, 0.25, 1})));
    EXPECT_THAT([&] { studio.paint(*runner, 1e6, step); }, ThrowsMessage<Error>(HasSubstr("the limit is 16384")));
    EXPECT_THAT(studio.paint(*runner, 0, step, {9, 9}).pixels, Each(looks({0.0625, 0.1875, 0.0625, 1})));
}

TEST(Runner, Formulas) {
    const shader::Effect effect{.inputs = {{.name = "n", .value = {3}}}};
    const auto value = [&](const std::string& text) {
        return shader::Formula(text, effect).evaluate(effect, {}, {40, 10});
    };
    EXPECT_EQ(value(" $WIDTH - $HEIGHT - 2 * -$n "), 36);
    EXPECT_EQ(value("min(9, 2 ** $n, 1e1) / (1 + 1) + 7 % 4"), 7);
    EXPECT_EQ(value("ceil(.1)"), 1);
    for (const std::string text : {"", "1 +", "(1", "1 2", "$m", "f(1)", "floor(1, 2)", "."}) {
        EXPECT_THAT([&] { value(text); }, ThrowsMessage<Error>(HasSubstr("the size \"" + text + '"')));
    }
    EXPECT_THROW(value(std::string(100000, '(')), Error);
}

TEST(Runner, NoiseHoldsTheNextLayerInAnotherChannel) {
    Studio studio;
    shader::Effect effect = studio.compile("a.glsl", R"(void mainImage(out vec4 o, vec2 p) {
        vec4 here = texture(iChannel0, p / 256.0), there = texture(iChannel0, (p + vec2(37, 239)) / 256.0);
        o = vec4(here.r, there.g, here.g, 1);
    })");
    Texture& channel = effect.passes[0].textures.at(0);
    channel = {.binding = channel.binding, .source = Texture::Source::noise, .index = 4, .size = {256, 256}};
    channel.sampling.wrap = shader::Sampling::Wrap::repeat;
    double difference = 0;
    for (const Color& pixel : studio.paint(*studio.start(effect), step, {32, 32}).pixels) {
        EXPECT_EQ(pixel[0], pixel[1]);
        difference += std::abs(pixel[0] - pixel[2]) / (32 * 32);
    }
    EXPECT_NEAR(difference, 1.0 / 3, 0.03);
}

TEST(Runner, ACubeIsDrawnFromAPanoramaAndReadWithMips) {
    Studio studio;
    const auto runner = studio.load("a.json", R"({"renderpass": [
        {"type": "cubemap", "name": "Cube A", "outputs": [{"id": "4dX3Rr", "channel": 0}],
         "inputs": [{"channel": 0, "type": "cubemap", "id": "XdX3zn", "filepath": "/media/a/sky.jpg"}],
         "code": "void mainCubemap(out vec4 o, vec2 p, vec3 from, vec3 way) { o = texture(iChannel0, way); }"},
        {"type": "image", "name": "Image", "outputs": [],
         "inputs": [{"channel": 1, "type": "cubemap", "id": "4dX3Rr", "filepath": "/media/previz/cubemap00.png",
                     "sampler": {"filter": "mipmap"}}],
         "code": "void mainImage(out vec4 o, vec2 p) { o = textureLod(iChannel1, vec3(0, 4.0 - p.y, 0), p.x); }"}]})");
    std::vector<Color> sky(16, {0, 0, 1, 1});
    sky.resize(32, {0, 1, 0, 1});
    const std::vector<shader::Value> inputs(runner->effect().inputs.size(), {.picture = {studio.picture({4, 8}, sky)}});
    const Shot shot = studio.paint(*runner, {.inputs = inputs, .exact = true});
    EXPECT_THAT(shot.at(5, 0), looks({0, 1, 0, 1}));
    EXPECT_THAT(shot.at(5, 7), looks({0, 0, 1, 1}));
}

TEST(Runner, ASteadyFrameAllocatesNothing) {
    setenv("GHOSTLIGHT_VALIDATE", "0", 1); // NOLINT(concurrency-mt-unsafe): the layer allocates
    Studio studio;
    const auto runner =
        studio.load("a.fs", counter("sum", "for (float i = 0.0; i < amount; i++) gl_FragColor.g += sin(i);"));
    const gpu::Image target = studio.gpu.create_image({{8, 8}});
    for (int frame = 0; frame < 12; ++frame) {
        const auto before = allocations();
        runner->paint(step, target);
        EXPECT_TRUE(frame < 6 || allocations() == before);
        studio.gpu.finish();
    }
}

} // namespace
} // namespace ghost::test
