#include "base/time.hpp"
#include "kit.hpp"
#include "support/allocations.hpp"

namespace ghost::test {
namespace {

using namespace gpu;

/// Also prints what the layer costs on this device.
TEST(Frame, ASteadyOneAllocatesNothing) {
    const Variable validate("GHOSTLIGHT_VALIDATE", "0"); // The layer allocates.
    const Clock::time_point opening = Clock::now();
    Gpu gpu;
    const double open_ms = milliseconds(Clock::now() - opening);

    constexpr int passes = 200;
    const Image kept = gpu.create_image({.size = {8, 8}, .format = Format::r32f});
    const auto frame = [&] {
        gpu.stage<float>(any_label, 1000);
        gpu.fill(any_label, gpu.transient_buffer(64));
        gpu.copy(any_label, chain(gpu, kept, passes), kept);
        gpu.read_back(kept);
        gpu.submit();
    };
    constexpr int warm_frames = 4;
    for (int i = 0; i < warm_frames; ++i) {
        const Readback held = gpu.read_back(kept); // So that there are blocks enough for any pace of the GPU.
        frame();
    }
    gpu.finish();
    gpu.reset_figures();

    constexpr int frames = 20;
    double quickest_ms = 1e9;
    const std::uint64_t before = allocations();
    for (int i = 0; i < frames; ++i) {
        const Clock::time_point start = Clock::now();
        const double waited = gpu.figures().wait_ms;
        frame();
        quickest_ms = std::min(quickest_ms, milliseconds(Clock::now() - start) - (gpu.figures().wait_ms - waited));
        gpu.submit(); // An empty one.
    }
    EXPECT_EQ(allocations(), before);
    EXPECT_THAT(fetch<float>(gpu, kept), testing::Each((warm_frames + frames) * passes));
    fmt::println("{} opens in {:.0f} ms; a pass takes {:.2f} us to record and submit", gpu.name(), open_ms,
                 quickest_ms * 1000 / passes);
}

} // namespace
} // namespace ghost::test
