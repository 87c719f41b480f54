#include "gpu/raster.hpp"
#include "kit.hpp"
#include "shaders/test_mix_words.hpp"
#include "shaders/test_paint.hpp"
#include "shaders/test_paint_words.hpp"
#include "shaders/test_read_shapes.hpp"
#include "shaders/test_triangles.hpp"
#include "shaders/test_write_shapes.hpp"

namespace ghost::test {
namespace {

using namespace gpu;
using testing::Each;
using testing::ElementsAre;

constexpr ImageSpec floats{.size = {2, 2}, .format = Format::r32f, .target = true};
constexpr ImageSpec depths{.size = {2, 2}, .format = Format::d32, .target = true};
constexpr std::array<float, 4> ones{1, 1, 1, 1};

Raster painting(Blend first = Blend::none, Blend second = Blend::none) {
    return {.vertex = &shaders::test_triangles,
            .fragment = &shaders::test_paint,
            .colors = {Raster::Color{Format::r32f, first}, Raster::Color{Format::r32f, second}}};
}

struct Draws : testing::Test {
    /// Draws a triangle that covers the top row, anticlockwise in the picture.
    void draw(const Raster& raster, Draw what, float red, float depth = 0, Buffer words = {}) {
        const Staged<vec4> corners = gpu.stage<vec4>(any_label, 3);
        std::ranges::copy(std::to_array<vec4>({{-9, 0, depth, 1}, {9, 0, depth, 1}, {0, -9, depth, 1}}),
                          corners.values.begin());
        what.vertices = 3;
        Pass pass = gpu.pass(any_label);
        pass.draw(
            gpu.pipeline(raster), what,
            Triangles{corners.address, words ? pass.write(words) : 0, {red, 0, 0, 0.25F}, 2, gpu.constant(white)});
    }

    Gpu gpu;
    Image white = gpu.create_image({{1, 1}, Format::rgba8}, contents<std::uint32_t>({UINT32_MAX}));
    Image first = gpu.create_image(floats);
    Image second = gpu.create_image(floats);
    Draw both{.colors = {{{first}, {second}}}};
};

TEST_F(Draws, BlendIntoEachTargetInItsOwnWay) {
    draw(painting(Blend::add, Blend::transmit), {.colors = {{{first, 0, ones}, {second, 0, ones}}}, .instances = 2}, 3);
    EXPECT_THAT(fetch<float>(gpu, first), ElementsAre(7, 7, 1, 1));
    EXPECT_THAT(fetch<float>(gpu, second), ElementsAre(0.5625, 0.5625, 1, 1));
    draw(painting(Blend::over), both, 2);
    const Image later = gpu.create_image(floats);
    add(gpu, first, later, 1);
    EXPECT_THAT(fetch<float>(gpu, later), ElementsAre(8.25, 8.25, 2, 2));
    EXPECT_EQ(gpu.pipeline(painting()), gpu.pipeline(painting()));
    EXPECT_EQ(gpu.figures().dispatches, 3);
}

TEST_F(Draws, CullOneSide) {
    Raster raster = painting(Blend::add);
    raster.cull = Raster::Cull::back;
    draw(raster, both, 1);
    raster.cull = Raster::Cull::front;
    draw(raster, both, 2);
    EXPECT_THAT(fetch<float>(gpu, first), ElementsAre(1, 1, 0, 0));
}

TEST_F(Draws, TestAndWriteDepthAlsoWhenIsolatedAndAfterARebuild) {
    for (int device = 0; device < 2; ++device) {
        both.depth = {gpu.transient_image(depths)};
        draw({.vertex = &shaders::test_triangles, .depth = Raster::Depth::less}, {.depth = {both.depth.image, 0, ones}},
             0, 0.5F);
        Raster raster = painting(Blend::add);
        raster.depth = Raster::Depth::less;
        raster.write_depth = false;
        draw(raster, both, 1, 0.75F);
        draw(raster, both, 2, 0.25F);
        draw(raster, both, 4, -1);
        raster.clamp_depth = true;
        draw(raster, both, 8, -1);
        add(gpu, both.depth.image, second, 1);
        EXPECT_THAT(fetch<float>(gpu, first), ElementsAre(10, 10, 0, 0));
        EXPECT_THAT(fetch<float>(gpu, second), ElementsAre(1.5, 1.5, 2, 2));
        gpu.rebuild();
        gpu.isolate(1);
    }
}

TEST_F(Draws, WriteToMemoryWithCountsThatAPassMade) {
    // Mixing with zeros adds 1, for two draws: of instance 4, and of instances 1 and 2.
    const Buffer less_one = gpu.create_buffer(32, contents<std::int32_t>({2, 0, -1, 3, 2, 1, -1, 0}));
    const Buffer counts = gpu.transient_buffer(32);
    mix(gpu, gpu.create_buffer(32), less_one, counts, 8);
    const Buffer words = gpu.create_buffer(32);
    const Raster raster{.vertex = &shaders::test_triangles, .fragment = &shaders::test_paint_words};
    EXPECT_THAT([&] { draw(raster, {.size = {2, 2}, .indirect = {counts, 4}, .draws = 2}, 0); }, fails_with("inside"));
    EXPECT_THAT([&] { draw(raster, {}, 0); }, fails_with("draws 0x0 pixels"));
    draw(raster, {.size = {2, 2}, .indirect = {counts}, .draws = 2}, 0, 0, words);
    EXPECT_THAT(fetch<std::uint32_t>(gpu, words), ElementsAre(0, 5, 0, 5, 0, 0, 0, 0));
    gpu.finish();
    EXPECT_GT(total(gpu.figures().gpu_ms, "test"), 0);
}

TEST(Dispatches, TakeTheirCountsFromABuffer) {
    Gpu gpu;
    const Buffer zeros = gpu.create_buffer(1024);
    const Buffer counts = gpu.transient_buffer(16);
    mix(gpu, zeros, gpu.create_buffer(16, contents<std::uint32_t>({9, 1, 0, 0})), counts, 4);
    const Buffer to = gpu.create_buffer(1024);
    Pass pass = gpu.pass(any_label);
    pass.dispatch_indirect(gpu.pipeline(shaders::test_mix_words), Indirect{counts, 4},
                           MixWords{gpu.constant(zeros), gpu.constant(zeros), pass.write(to), 256});
    EXPECT_EQ(std::ranges::count(fetch<std::uint32_t>(gpu, to), 1), 128);
}

TEST(Constants, AreReadUndeclaredOnceReady) {
    Gpu gpu;
    const Buffer source = gpu.create_buffer(4, contents<std::uint32_t>({2}));
    EXPECT_FALSE(gpu.ready(source));
    gpu.submit();
    ASSERT_TRUE(gpu.ready(source));
    const Address address = gpu.constant(source);
    gpu.submit();
    const Buffer to = gpu.create_buffer(4);
    Pass pass = gpu.pass(any_label);
    pass.dispatch(gpu.pipeline(shaders::test_mix_words), Groups{}, MixWords{address, address, pass.write(to), 1});
    EXPECT_THAT(fetch<std::uint32_t>(gpu, to), ElementsAre(9));
    EXPECT_THAT([&] { gpu.constant(gpu.transient_buffer(4)); }, fails_with("cannot be a constant"));
}

TEST(Images, CubesVolumesAndIntegersAreWrittenAndRead) {
    Gpu gpu;
    std::vector<float> faces(24);
    std::ranges::generate(faces, [next = 0.0F]() mutable { return next++; });
    const Image cube = gpu.create_image(
        {.size = {2, 2}, .format = Format::r32f, .depth = 6, .mips = true, .cube = true}, contents(faces));
    const Image volume = gpu.create_image({{1, 1}, Format::r32f, 2});
    const Image uints = gpu.create_image({{1, 1}, Format::r32ui});
    const auto reds = [&] {
        const Buffer to = gpu.create_buffer(48);
        Pass pass = gpu.pass(any_label);
        const auto read = [&](Image image) { return std::to_underlying(pass.read(image)); };
        pass.dispatch(gpu.pipeline(shaders::test_read_shapes), Groups{},
                      Shapes{pass.write(to), read(cube), read(volume), read(uints)});
        const std::vector<float> found = fetch<float>(gpu, to);
        return std::array{found[0], found[4], found[8]};
    };
    EXPECT_THAT(reds(), ElementsAre(13.5, 0, 0)); // The mean of face 3.
    Pass pass = gpu.pass(any_label);
    const auto write = [&](Image image) { return std::to_underlying(pass.write(image)); };
    pass.dispatch(gpu.pipeline(shaders::test_write_shapes), Groups{},
                  Shapes{0, write(cube), write(volume), write(uints)});
    gpu.make_mips(any_label, cube);
    EXPECT_THAT(reds(), ElementsAre(12.25, 8, 9));
    EXPECT_THAT([&] { gpu.create_image({.size = {2, 1}, .depth = 6, .cube = true}); }, fails_with("six square faces"));
}

TEST(Images, EveryFormatIsClearedAndCopiedFromABuffer) {
    Gpu gpu;
    for (std::uint8_t format = 0; format <= std::to_underlying(Format::d32); ++format) {
        const bool compressed = format >= std::to_underlying(Format::bc1) && format <= std::to_underlying(Format::bc7);
        const ImageSpec spec{.size = {4, 2}, .format = static_cast<Format>(format), .mips = !compressed};
        const Image image = gpu.create_image(spec);
        EXPECT_THAT(fetch<std::uint32_t>(gpu, image), Each(0));
        const Buffer words = gpu.transient_buffer(spec.bytes());
        gpu.fill(any_label, words, 0x3c003c00);
        gpu.copy(any_label, words, image);
        gpu.make_mips(any_label, image);
        EXPECT_THAT(fetch<std::uint32_t>(gpu, image), Each(0x3c003c00)) << int{format};
    }
}

} // namespace
} // namespace ghost::test
