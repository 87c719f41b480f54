#include "shader/run/trial.hpp"

#include "gpu/feature.hpp"
#include "gpu/gpu.hpp"
#include "shader/run/headroom.hpp"
#include "shader/run/runner.hpp"

namespace ghost::shader {
namespace {

constexpr Size trial_size{16, 16};
constexpr double trial_ms = 4;

struct Bench {
    explicit Bench(const std::string& chosen) : choice(chosen), gpu(chosen) {}

    std::string choice;
    gpu::Gpu gpu;
    Workshop workshop{gpu};
};

/// Never destroyed: by the time that statics are, a driver may have gone.
std::unique_ptr<Bench>& bench() {
    static auto* const kept = new std::unique_ptr<Bench>;
    return *kept;
}

gpu::Gpu& open(const Device& device) {
    if (!bench() || bench()->choice != device.gpu) {
        bench().reset();
        bench() = std::make_unique<Bench>(device.gpu);
    }
    return bench()->gpu;
}

} // namespace

Device device_of(const gpu::Gpu& gpu) {
    using enum gpu::Feature;
    Device device{.trial = true, .gpu = gpu.is_cpu() ? "cpu" : gpu.name(), .driver = gpu.driver()};
    for (const gpu::Feature feature : {compute_derivatives, shader_clock, atomics64, float16, float64}) {
        device.features |= gpu.has(feature) ? 1U << std::to_underlying(feature) : 0;
    }
    return device;
}

void run_trial(const Effect& effect, const Device& device, const std::string& name) try {
    const Headroom headroom;
    gpu::Gpu& gpu = open(device);
    Runner runner(bench()->workshop, {std::shared_ptr<void>(), &effect}, {.miniature = true});
    runner.ready();
    runner.paint({.budget_ms = trial_ms}, gpu.transient_image({trial_size}));
    gpu.finish();
} catch (const Error& error) {
    bench().reset(); // Its device may be lost, or hold half a frame.
    fail("{}: {}", name, error.what());
}

void run_trial(const Spirv& kernel, const Device& device) {
    const Headroom headroom;
    gpu::Gpu& gpu = open(device);
    const gpu::Pipeline pipeline = gpu.create_pipeline("the surface shader", kernel);
    gpu.wait_for_pipelines();
    gpu.ready(pipeline);
    gpu.destroy(pipeline);
}

} // namespace ghost::shader
