#include "kit.hpp"
#include "shaders/test_sample_image.hpp"
#include "shaders/test_sample_volume.hpp"

#include <numeric>

namespace ghost::test {
namespace {

using namespace gpu;
using testing::Each;

constexpr std::uint64_t mb = 1 << 20;
constexpr std::uint32_t linear_clamp = 0;
constexpr std::uint32_t linear_border = 3;
constexpr std::uint32_t nearest_repeat = 5;

float sample_red(Gpu& gpu, Image image, std::uint32_t how, vec3 place, float level = 0) {
    const Buffer result = gpu.transient_buffer(sizeof(vec4));
    Pass pass = gpu.pass(any_label);
    pass.dispatch(gpu.pipeline(gpu.spec(image).depth > 1 ? shaders::test_sample_volume : shaders::test_sample_image),
                  {}, Sample{pass.write(result), pass.read(image), how, place, level});
    return fetch<float>(gpu, result)[0];
}

void idle(Gpu& gpu) {
    for (int frame = 0; frame < 130; ++frame) {
        gpu.finish();
    }
}

TEST(Images, EveryFormatComesBackAsItWentAndCanBeWritten) {
    Gpu gpu;
    for (const Format format :
         {Format::rgba16f, Format::rgba32f, Format::rgba8, Format::rgba8_srgb, Format::r16f, Format::r32f}) {
        const ImageSpec spec{.size = {5, 3}, .format = format};
        std::vector<std::uint8_t> bytes(spec.bytes());
        std::ranges::iota(bytes, std::uint8_t{0});
        const Image image = gpu.create_image(spec, contents(bytes));
        EXPECT_EQ(fetch<std::uint8_t>(gpu, image), bytes);
        if (format != Format::rgba8_srgb) {
            add(gpu, gpu.create_image(spec), image, 1);
            EXPECT_EQ(sample_red(gpu, image, linear_clamp, {0.5, 0.5}), 1);
        }
    }
}

TEST(Images, OfSeveralSizesGetTheirMipsTogether) {
    Gpu gpu;
    std::vector<Image> images;
    for (const std::uint32_t side : {2, 16, 1, 8}) {
        const Image plain = gpu.create_image({{side, side}, Format::rgba16f});
        add(gpu, plain, images.emplace_back(gpu.create_image({{side, side}, Format::rgba16f, 1, true})),
            static_cast<float>(side));
    }
    for (const Image image : images) {
        gpu.make_mips(any_label, image);
    }
    for (const Image image : images) {
        EXPECT_EQ(sample_red(gpu, image, linear_clamp, {0.5F, 0.5F}, 9), gpu.spec(image).size.width);
    }
}

TEST(Images, AreSampledWithMipsInLinearLight) {
    Gpu gpu;
    std::vector<std::uint32_t> stripes(16, 0xff000000);
    for (std::size_t i = 1; i < stripes.size(); i += 2) {
        stripes[i] = 0xffffffff;
    }
    const Image image = gpu.create_image({{4, 4}, Format::rgba8_srgb, 1, true}, contents(stripes));
    EXPECT_EQ(sample_red(gpu, image, nearest_repeat, {1.3F, 0.1F}), 1);
    EXPECT_EQ(sample_red(gpu, image, linear_border, {2.0F, 0.5F}), 0);
    EXPECT_NEAR(sample_red(gpu, image, linear_clamp, {0.1F, 0.1F}, 2), 0.5, 0.01);

    const Image drawn = gpu.transient_image({{4, 4}, Format::rgba16f, 1, true});
    add(gpu, image, drawn, 2);
    gpu.make_mips(any_label, drawn);
    EXPECT_NEAR(sample_red(gpu, drawn, linear_clamp, {0.1F, 0.1F}, 2), 2.5, 0.01);
}

TEST(Images, AVolumeIsInterpolated) {
    Gpu gpu;
    const Image volume = gpu.create_image({{2, 2}, Format::r32f, 2}, contents<float>({0, 1, 2, 3, 4, 5, 6, 7}));
    EXPECT_NEAR(sample_red(gpu, volume, linear_clamp, {0.75F, 0.25F, 0.5F}), 3, 0.02);
}

TEST(Images, LargeContentsGoUpOverSeveralFramesUnlessTheyAreNeeded) {
    Gpu gpu;
    const ImageSpec spec{.size = {2500, 2000}, .format = Format::rgba8};
    std::vector<std::uint32_t> pixels(spec.size.area());
    std::ranges::iota(pixels, 0U);
    const Contents shared = contents(pixels);
    const Image patient = gpu.create_image(spec, shared);
    int frames = 0;
    for (; !gpu.ready(patient); ++frames) {
        gpu.submit();
    }
    EXPECT_EQ(frames, 3);
    EXPECT_TRUE(fetch<std::uint32_t>(gpu, patient) == pixels);

    const Image hurried = gpu.create_image(spec, shared);
    const Buffer buffer = gpu.create_buffer(spec.bytes(), shared);
    gpu.submit();
    EXPECT_TRUE(fetch<std::uint32_t>(gpu, hurried) == pixels);
    EXPECT_TRUE(fetch<std::uint32_t>(gpu, buffer) == pixels);
    EXPECT_EQ(total(gpu.figures().upload_bytes, "images"), 2 * spec.bytes());
    EXPECT_EQ(total(gpu.figures().upload_bytes, "buffers"), spec.bytes());
}

TEST(Images, DestroyingOneSparesRecordedPassesAndEndsItsHandle) {
    Gpu gpu;
    for (int frame = 0; frame < 6; ++frame) {
        const auto value = static_cast<float>(frame);
        const Image image = gpu.create_image(small_floats, contents(std::vector(small_floats.size.area(), value)));
        const Image result = chain(gpu, image, 1);
        gpu.destroy(image);
        gpu.destroy(image);
        gpu.destroy(gpu.create_image(small_floats));
        EXPECT_FALSE(gpu.exists(image));
        EXPECT_THAT(fetch<float>(gpu, result), Each(value + 1));
    }
}

TEST(Images, BadSpecsAreRefused) {
    Gpu gpu;
    EXPECT_THAT([&] { gpu.create_image({.size = {0, 4}}); }, fails_with("from 1 to 16384"));
    EXPECT_THAT([&] { gpu.transient_image({.size = {4, 16385}}); }, fails_with("from 1 to 16384"));
    EXPECT_THAT([&] { gpu.create_image(small_floats, contents<float>({1})); }, fails_with("4 bytes were given"));
    EXPECT_THAT([&] { gpu.create_buffer(3); }, fails_with("multiple of 4"));
}

TEST(Images, TheTablesReportTheirLimit) {
    Gpu gpu;
    const auto fill_tables = [&] {
        for (int count = 0; count <= 16384; ++count) {
            gpu.transient_image(small_floats);
        }
    };
    EXPECT_THAT(fill_tables, fails_with("limit of 16384"));
    idle(gpu);
    EXPECT_THAT(fetch<float>(gpu, chain(gpu, gpu.create_image(small_floats), 2)), Each(2));
}

TEST(Memory, ALongChainUsesTwoImagesAndLetsThemGo) {
    Gpu gpu;
    const ImageSpec spec{.size = {1024, 1024}, .format = Format::rgba32f};
    Image last = gpu.transient_image(spec);
    gpu.clear(any_label, last);
    for (int link = 0; link < 12; ++link) {
        const Image next = gpu.transient_image(spec);
        gpu.copy(any_label, std::exchange(last, next), next);
    }
    gpu.finish();
    EXPECT_GE(gpu.memory_bytes(), 2 * spec.bytes());
    EXPECT_LT(gpu.memory_bytes(), 3 * spec.bytes());
    idle(gpu);
    EXPECT_LT(gpu.memory_bytes(), spec.bytes());
}

TEST(Memory, BuffersAreSharedAndEverythingIdleIsReleased) {
    Gpu gpu;
    for (int pass = 0; pass < 5; ++pass) {
        const Buffer scratch = gpu.transient_buffer(16 * mb);
        gpu.fill(any_label, scratch);
        gpu.destroy(scratch);
    }
    EXPECT_EQ(gpu.memory_bytes(), 16 * mb);
    const Buffer kept = gpu.create_buffer(16 * mb, contents(std::vector<std::byte>(16 * mb)));
    gpu.read_back(kept);
    gpu.stage<std::byte>(any_label, 16 * mb);
    gpu.destroy(kept);
    idle(gpu);
    EXPECT_EQ(gpu.memory_bytes(), 0);
}

TEST(Memory, ASizeThatKeepsChangingDoesNotPileUp) {
    Gpu gpu;
    for (std::uint32_t frame = 0; frame < 30; ++frame) {
        gpu.clear(any_label, gpu.transient_image({.size = {1024 + frame, 1024}}));
        gpu.finish();
        ASSERT_LT(gpu.memory_bytes(), 64 * mb);
    }
}

TEST(Memory, RunningOutFailsOnlyWhatAsked) {
    const Variable limit("GHOSTLIGHT_GPU_MEMORY_MB", "40");
    Gpu gpu;
    const Image source = gpu.create_image(small_floats);
    const ImageSpec too_large{.size = {4096, 4096}};
    EXPECT_THAT([&] { gpu.create_image(too_large); }, fails_with<OutOfMemory>("GHOSTLIGHT_GPU_MEMORY_MB is 40"));
    EXPECT_THROW(gpu.transient_image(too_large), OutOfMemory);
    EXPECT_THROW(gpu.create_buffer(std::uint64_t{1} << 50), OutOfMemory);
    EXPECT_THROW(gpu.stage<std::byte>(any_label, 64 * mb), OutOfMemory);

    // One of these fits, and it is not known until the frame ends that two are alive at once.
    const ImageSpec large{.size = {2048, 1536}};
    const Image first = gpu.transient_image(large);
    const Image second = gpu.transient_image(large);
    const Image third = gpu.transient_image(small_floats);
    gpu.clear(any_label, first);
    gpu.copy(Label("greedy"), first, second);
    add(gpu, second, third, 1);
    const Readback lost = gpu.read_back(third);
    const Readback spared = gpu.read_back(chain(gpu, source, 2));
    EXPECT_THAT([&] { gpu.submit(); }, fails_with<OutOfMemory>("greedy"));
    EXPECT_THROW(lost.wait(), OutOfMemory);
    EXPECT_THAT(values<float>(spared), Each(2));
    EXPECT_THAT(fetch<float>(gpu, chain(gpu, source, 3)), Each(3));
}

} // namespace
} // namespace ghost::test
