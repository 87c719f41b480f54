#include "image/load/load.hpp"

#include "base/time.hpp"
#include "gpu/gpu.hpp"
#include "image/load/constants.h"
#include "image/scaling/resampler.hpp"
#include "shaders/load_burn.hpp"

#include <algorithm>
#include <cmath>

namespace ghost::image {
namespace {

const gpu::Label label("debug.gpu_load");

constexpr double longest_dispatch_ms = 4;
constexpr double most_rounds = 60'000; ///< In a dispatch. Lavapipe ends any loop after 65,535.

/// What is known of the device that the frame thread last drew a load on.
struct Device {
    std::string name;
    double rounds_per_ms = 0;
    std::uint64_t serial = 0; ///< The GPU's, before the frame that has
    double spent_ms = 0;      ///< this much load in it.
};
thread_local Device device;

void burn(gpu::Gpu& gpu, double rounds, double rounds_each) {
    const std::uint32_t groups = gpu.is_cpu() ? 32 : 4096; // Enough to fill it.
    const gpu::Buffer results = gpu.transient_buffer(sizeof(std::uint32_t) * groups * burn_group_size);
    const auto each = static_cast<std::uint64_t>(std::clamp(rounds_each, 1.0, most_rounds));
    for (auto left = static_cast<std::uint64_t>(rounds); left > 0; left -= std::min(left, each)) {
        gpu::Pass pass = gpu.pass(label);
        pass.dispatch(gpu.pipeline(shaders::load_burn), gpu::Groups{groups},
                      BurnConstants{pass.write(results), static_cast<std::uint32_t>(std::min(left, each)),
                                    static_cast<std::uint32_t>(left)});
    }
    gpu.destroy(results);
}

/// Runs ever longer bursts, and takes the best rate of several that are long enough to time.
double measure_rate(gpu::Gpu& gpu) {
    constexpr double burst_ms = 8;
    double rate = 0;
    gpu.finish();
    for (int timed = 0, tries = 0; timed < 4 && tries < 16; ++tries) {
        const double rounds = std::max(std::floor(rate * burst_ms), 16.0);
        const Clock::time_point start = Clock::now();
        burn(gpu, rounds, std::max(rate * longest_dispatch_ms, 16.0));
        gpu.finish();
        const double found = rounds / milliseconds(Clock::now() - start);
        timed += found < 1.2 * rate ? 1 : 0;
        rate = std::max(rate, found);
    }
    return rate;
}

} // namespace

bool Load::ready(gpu::Gpu& gpu) {
    const bool resamples = can_resample(gpu);
    const bool built = gpu.ready(gpu.pipeline(shaders::load_burn)) && resamples;
    if (built && device.name != gpu.name()) {
        device = {gpu.name(), measure_rate(gpu)};
    }
    return built;
}

void Load::paint(gpu::Gpu& gpu, std::span<const Picture> inputs, const Picture& target) {
    if (std::exchange(device.serial, gpu.serial()) != gpu.serial()) {
        device.spent_ms = 0;
    }
    if (ms > 0) {
        const double spent = std::min(std::min(ms, most_ms) * target.share, most_ms - device.spent_ms);
        device.spent_ms += spent;
        burn(gpu, std::max(spent, 0.0) * device.rounds_per_ms, longest_dispatch_ms * device.rounds_per_ms);
    }
    resample(gpu, inputs[0].image, target.image, Form::linear);
}

} // namespace ghost::image
