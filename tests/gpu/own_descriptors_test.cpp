#include "gpu/feature.hpp"
#include "gpu/pipeline_spec.hpp"
#include "gpu/raster.hpp"
#include "kit.hpp"
#include "shaders/test_optional.hpp"
#include "shaders/test_own_compute.hpp"
#include "shaders/test_own_fragment.hpp"
#include "support/allocations.hpp"
#include "support/scratch.hpp"

namespace ghost::test {
namespace {

using namespace gpu;
using testing::Each;
using testing::ElementsAre;

constexpr ImageSpec one_float{.size = {1, 1}, .format = Format::r32f};
constexpr ImageSpec picture{.size = {1, 2}, .format = Format::rgba32f, .target = true};

PipelineSpec compute_spec() {
    return {.compute = {std::from_range, shaders::test_own_compute.words},
            .descriptors = {{900, Descriptor::uniforms},
                            {3, Descriptor::buffer},
                            {7, Descriptor::image},
                            {1, Descriptor::sampler},
                            {20, Descriptor::storage_image}}};
}

PipelineSpec fragment_spec() {
    return {.fragment = {std::from_range, shaders::test_own_fragment.words},
            .format = Format::rgba32f,
            .descriptors = {{5, Descriptor::sampled_image}, {2, Descriptor::uniforms}}};
}

struct OwnDescriptors : testing::Test {
    /// to += amount + what `how` finds in `stripes` just past its right edge, and each word grows by their number.
    void compute(Image to, float amount, Sampling how = {}, std::uint32_t reach = 2) {
        const std::array block{amount, amount, amount, amount};
        Pass pass = gpu.pass(any_label);
        pass.bind(std::array{Binding::uniforms(std::as_bytes(std::span(block))), Binding::write(words),
                             Binding::read(stripes), Binding::sampler(how), Binding::write(to)});
        pass.dispatch(computing, Groups{}, reach);
    }

    void draw(Image from, float gain, const Attachment& to) {
        Pass pass = gpu.pass(any_label);
        pass.bind(std::array{Binding::sample(from, {}), Binding::uniforms(std::as_bytes(std::span(&gain, 1)))});
        pass.draw(drawing, {.colors = {to}}, 0);
    }

    Gpu gpu;
    Pipeline computing = gpu.create_pipeline("compute", compute_spec());
    Pipeline drawing = gpu.create_pipeline("fragment", fragment_spec());
    Image stripes = gpu.create_image({.size = {2, 1}, .format = Format::r32f, .mips = true}, contents<float>({10, 20}));
    Buffer words = gpu.create_buffer(8);
};

TEST_F(OwnDescriptors, EachSamplerReadsItsOwnWay) {
    using enum Sampling::Filter;
    using enum Sampling::Wrap;
    const auto found = [&](Sampling how) {
        const Image to = gpu.create_image(one_float);
        compute(to, 0.5F, how);
        return fetch<float>(gpu, to)[0];
    };
    EXPECT_EQ(found({nearest, clamp}), 20.5);
    EXPECT_EQ(found({linear, repeat}), 10.5);
    EXPECT_EQ(found({linear, mirror}), 20.5);
    EXPECT_EQ(found({mipmap, repeat}), 15.5);
    EXPECT_THAT(fetch<std::uint32_t>(gpu, words), Each(8));
}

TEST_F(OwnDescriptors, AShaderStaysInsideThem) {
    const Buffer neighbour = gpu.create_buffer(4096);
    gpu.fill(any_label, neighbour, 5);
    compute(gpu.create_image(one_float), 0, {}, 10'000);
    EXPECT_THAT(fetch<std::uint32_t>(gpu, neighbour), Each(5));
    EXPECT_THAT(fetch<std::uint32_t>(gpu, words), Each(2));
}

TEST_F(OwnDescriptors, MixWithBindlessPassesAndTransientsAndOutlastARebuild) {
    for (int device = 0; device < 2; ++device) {
        const Image sum = chain(gpu, gpu.create_image(one_float), 2);
        for (int i = 0; i < 60; ++i) { // More than one pool holds.
            compute(sum, 1);
        }
        const Image to = gpu.transient_image(picture);
        draw(chain(gpu, sum, 1), 2, {to});
        const float blue = 2 * (2 + (60 * 21) + 1);
        EXPECT_THAT(fetch<float>(gpu, to), ElementsAre(0.5, 0.25, blue, 0.5, 0.5, 0.75, blue, 1.5));
        gpu.rebuild();
    }
}

TEST_F(OwnDescriptors, DrawIntoOneFaceOfACube) {
    const Image cube =
        gpu.create_image({.size = {1, 1}, .format = Format::rgba32f, .depth = 6, .cube = true, .target = true});
    draw(stripes, 1, {cube, 4});
    std::vector<float> expected(24);
    std::ranges::copy(std::array{0.5F, 0.5F, 15.0F, 0.5F}, expected.begin() + 16);
    EXPECT_EQ(fetch<float>(gpu, cube), expected);
    EXPECT_THAT([&] { draw(stripes, 1, {cube, 6}); }, fails_with("must draw into targets"));
}

TEST_F(OwnDescriptors, MistakesAreNamed) {
    const Image to = gpu.create_image(picture);
    EXPECT_THAT([&] { gpu.pass(any_label).dispatch(computing, Groups{}, 0); }, fails_with("must bind what"));
    EXPECT_THAT([&] { gpu.pass(any_label).dispatch(drawing, Groups{}, 0); }, fails_with("a pipeline for compute"));
    EXPECT_THAT([&] { draw(to, 1, {to}); }, fails_with("while it draws into it"));
    EXPECT_THAT([&] { draw(to, 1, {stripes}); }, fails_with("must draw into targets"));
    PipelineSpec twice = fragment_spec();
    twice.descriptors[0].binding = 2;
    EXPECT_THAT([&] { gpu.create_pipeline("bad", twice); }, fails_with("the binding 2 twice"));
    draw(stripes, 1, {to});
    EXPECT_EQ(fetch<float>(gpu, to)[2], 15);
}

/// As on a discrete card, and without the layer, which allocates.
struct Plain {
    Variable validate{"GHOSTLIGHT_VALIDATE", "0"};
    Variable off{"GHOSTLIGHT_GPU_OFF", "unified_memory,exact_bounds"};
    Scratch home;
    Variable cache{"XDG_CACHE_HOME", home.path().c_str()};
};
struct PlainOwnDescriptors : Plain, OwnDescriptors {};

TEST_F(PlainOwnDescriptors, ASteadyFrameAllocatesNothing) {
    const Image sum = gpu.create_image(one_float);
    const auto frames = [&] {
        for (int i = 0; i < 6; ++i) {
            compute(sum, 1);
            draw(sum, 1, {gpu.transient_image(picture)});
            gpu.submit();
        }
    };
    frames();
    const std::uint64_t before = allocations();
    frames();
    EXPECT_EQ(allocations(), before);
    EXPECT_THAT(fetch<float>(gpu, sum), ElementsAre(12 * 21));
}

TEST_F(PlainOwnDescriptors, EachPipelineIsOnDiskOnceItIsReady) {
    gpu.wait_for_pipelines();
    EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(home / "ghostlight/shader-pipelines")), 2);
}

TEST(Features, WorkWherePresentAndCanBeTurnedOff) {
    using enum Feature;
    {
        const Variable off("GHOSTLIGHT_GPU_OFF", "compute_derivatives,shader_clock,atomics64,float16,float64");
        const Gpu gpu;
        for (const Feature feature : {compute_derivatives, shader_clock, atomics64, float16, float64}) {
            EXPECT_FALSE(gpu.has(feature));
        }
    }
    Gpu gpu("cpu");
    ASSERT_TRUE(gpu.has(compute_derivatives) && gpu.has(shader_clock));
    const Buffer results = gpu.create_buffer(32);
    const PipelineSpec spec{.compute = {std::from_range, shaders::test_optional.words},
                            .descriptors = {{0, Descriptor::buffer}}};
    Pass pass = gpu.pass(any_label);
    pass.bind(std::array{Binding::write(results)});
    pass.dispatch(gpu.create_pipeline("optional", spec), Groups{}, 0);
    EXPECT_THAT(fetch<float>(gpu, results), ElementsAre(3, 1, 3, 1, 3, 1, 3, 1));
}

} // namespace
} // namespace ghost::test
