#include "gpu/bandwidth.hpp"
#include "kit.hpp"
#include "shaders/test_mix_words.hpp"

#include <numeric>
#include <random>
#include <thread>

namespace ghost::test {
namespace {

using namespace gpu;
using testing::Each;

TEST(Frame, WithNoPassesSubmitsNothing) {
    Gpu gpu;
    gpu.create_image(small_floats);
    gpu.transient_image(small_floats);
    gpu.finish();
    EXPECT_EQ(gpu.figures().submits, 0);
}

TEST(Frame, IndependentPassesShareABarrier) {
    Gpu gpu;
    const Image source = gpu.create_image(small_floats);
    gpu.clear(any_label, source);
    gpu.finish();
    gpu.reset_figures();
    std::vector<Image> ends;
    for (int branch = 0; branch < 10; ++branch) {
        ends.push_back(gpu.transient_image(small_floats));
        add(gpu, source, ends.back(), static_cast<float>(branch));
    }
    std::vector<Readback> results;
    std::ranges::transform(ends, std::back_inserter(results), [&](Image end) { return gpu.read_back(end); });
    gpu.submit();
    for (int branch = 0; branch < 10; ++branch) {
        EXPECT_THAT(values<float>(results[branch]), Each(branch));
    }
    EXPECT_EQ(gpu.figures().dispatches, 10);
    EXPECT_EQ(gpu.figures().barriers, 2);
}

TEST(Frame, EachSeesTheOneBefore) {
    Gpu gpu;
    const Image kept = gpu.create_image(small_floats);
    for (int frame = 0; frame < 20; ++frame) {
        gpu.copy(any_label, chain(gpu, kept, 1 + (frame % 2)), kept);
        gpu.submit();
    }
    EXPECT_THAT(fetch<float>(gpu, kept), Each(30));
}

TEST(Frame, AtMostTwoAreInFlight) {
    Gpu gpu;
    const Image source = gpu.create_image({.size = {256, 256}});
    std::vector<Readback> frames;
    for (int frame = 0; frame < 12; ++frame) {
        frames.push_back(gpu.read_back(chain(gpu, source, 4)));
        gpu.submit();
        EXPECT_TRUE(frame < 2 || frames[frame - 2].ready());
    }
}

/// Random passes over lasting and transient buffers give what running them in order on the CPU gives.
TEST(Frame, RandomPassesActAsIfInOrder) {
    constexpr std::uint32_t words = 256;
    constexpr std::size_t lasting = 4;
    Gpu gpu;
    std::vector<std::pair<Buffer, std::uint32_t>> buffers;
    buffers.reserve(lasting);
    for (std::uint32_t i = 0; i < lasting; ++i) {
        buffers.emplace_back(gpu.create_buffer(std::uint64_t{words} * 4, contents(std::vector(words, i))), i);
    }
    std::vector<std::pair<Readback, std::uint32_t>> results;
    for (unsigned frame = 0; frame < 12; ++frame) {
        std::mt19937 random(frame);
        for (int pass = 0; pass < 40; ++pass) {
            const auto [first, a] = buffers[random() % buffers.size()];
            const auto [second, b] = buffers[random() % buffers.size()];
            const auto action = random() % 6;
            if (action == 0) {
                results.emplace_back(gpu.read_back(first), a);
                continue;
            }
            if (action == 1 && buffers.size() > lasting) {
                gpu.destroy(buffers.back().first);
                buffers.pop_back();
                continue;
            }
            auto& [to, expected] = random() % 3 == 0
                                       ? buffers.emplace_back(gpu.transient_buffer(std::uint64_t{words} * 4), 0)
                                       : buffers[random() % buffers.size()];
            if (action == 2 && to != first) {
                gpu.copy(any_label, first, to);
                expected = a;
            } else {
                mix(gpu, first, second, to, words);
                expected = (3 * a) + b + 1;
            }
        }
        gpu.submit();
        buffers.resize(lasting);
    }
    ASSERT_GT(results.size(), 40);
    for (const auto& [readback, expected] : results) {
        ASSERT_THAT(values<std::uint32_t>(readback), Each(expected));
    }
}

class Staging : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Off, Staging, testing::Values("", "unified_memory"));

TEST_P(Staging, CarriesAMillionValuesAndIsCounted) {
    const Variable off("GHOSTLIGHT_GPU_OFF", GetParam());
    Gpu gpu;
    const Label kind("shapes");
    std::vector<Readback> results;
    const std::vector<std::uint32_t> counts{3, 1'000'000, 70'000, 5};
    for (const std::uint32_t count : counts) {
        const auto first = gpu.stage<std::uint32_t>(kind, count);
        const auto second = gpu.stage<std::uint32_t>(kind, count);
        std::ranges::iota(first.values, 0U);
        std::ranges::fill(second.values, count);
        const Buffer to = gpu.transient_buffer(count * sizeof(std::uint32_t));
        Pass pass = gpu.pass(any_label);
        pass.dispatch(gpu.pipeline(shaders::test_mix_words), {(count + 63) / 64},
                      MixWords{first.address, second.address, pass.write(to), count});
        results.push_back(gpu.read_back(to));
        gpu.submit();
    }
    for (std::size_t frame = 0; frame < counts.size(); ++frame) {
        std::uint32_t expected = counts[frame] + 1;
        for (const std::uint32_t word : values<std::uint32_t>(results[frame])) {
            ASSERT_EQ(word, std::exchange(expected, expected + 3));
        }
    }
    EXPECT_EQ(total(gpu.figures().upload_bytes, "shapes"), 8 * 1'070'008);
}

TEST(Frame, PassesAreTimedByLabel) {
    Gpu gpu;
    const Image a = gpu.create_image({.size = {256, 256}});
    const Image b = gpu.create_image({.size = {256, 256}});
    add(gpu, a, b, 1, Label("warming up"));
    gpu.submit();
    gpu.reset_figures();
    add(gpu, a, b, 1, Label("there"));
    add(gpu, b, a, 1, Label("back"));
    gpu.finish();
    EXPECT_GT(total(gpu.figures().gpu_ms, "there"), 0);
    EXPECT_GT(total(gpu.figures().gpu_ms, "back"), 0);
    EXPECT_EQ(total(gpu.figures().gpu_ms, "warming up"), 0);
}

TEST(Frame, DrawsWithoutTimestamps) {
    const Variable off("GHOSTLIGHT_GPU_OFF", "timestamps,present");
    Gpu gpu;
    EXPECT_THAT(fetch<float>(gpu, chain(gpu, gpu.create_image(small_floats), 2)), Each(2));
    gpu.finish();
    EXPECT_THAT(gpu.figures().gpu_ms, testing::IsEmpty());
}

TEST(Frame, MeasuresCopyBandwidth) {
    Gpu gpu;
    const double bytes_a_second = measure_copy_bandwidth(gpu);
    EXPECT_GT(bytes_a_second, 0);
    EXPECT_EQ(gpu.memory_bytes(), 0);
    fmt::println("{} copies {:.1f} GB/s", gpu.name(), bytes_a_second / 1e9);
}

TEST(Frame, APassThatFailsLeavesTheRest) {
    Gpu gpu;
    const Image kept = gpu.create_image(small_floats);
    const Image stale = chain(gpu, kept, 1);
    gpu.submit();
    const Image good = chain(gpu, kept, 2);
    EXPECT_THAT([&] { add(gpu, stale, kept, 1); }, fails_with("transient of an earlier frame"));
    EXPECT_THAT([&] { add(gpu, gpu.transient_image(small_floats), kept, 1); }, fails_with("no pass has written"));
    EXPECT_THAT([&] { gpu.read_back(gpu.transient_buffer(4)); }, fails_with("no pass has written"));
    EXPECT_THAT([&] { gpu.copy(any_label, kept, gpu.transient_image({.size = {1, 1}})); }, fails_with("one size"));
    EXPECT_THAT([&] { add(gpu, kept, gpu.create_image({{1, 1}, Format::rgba8_srgb}), 1); }, fails_with("cannot write"));
    EXPECT_THAT([&] { gpu.pass(any_label).dispatch(gpu.pipeline(shaders::test_mix_words), {1, UINT32_MAX}, 0); },
                fails_with("workgroups"));
    EXPECT_THAT(fetch<float>(gpu, good), Each(2));
}

TEST(Readback, IsWaitedForOnAnotherThreadAndOutlivesTheGpu) {
    Readback last;
    std::vector<float> seen;
    {
        Gpu gpu;
        const Image source = gpu.create_image(small_floats);
        Readback first = gpu.read_back(chain(gpu, source, 3));
        EXPECT_FALSE(first.ready());
        const std::jthread reader([&seen, mine = std::move(first)] { seen = values<float>(mine); });
        last = gpu.read_back(chain(gpu, source, 5));
        gpu.submit();
    }
    EXPECT_THAT(seen, testing::AllOf(testing::SizeIs(small_floats.size.area()), Each(3)));
    EXPECT_THAT(values<float>(last), Each(5));
}

} // namespace
} // namespace ghost::test
