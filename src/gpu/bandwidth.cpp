#include "gpu/bandwidth.hpp"

#include "gpu/copy.h"
#include "gpu/gpu.hpp"
#include "shaders/copy_buffer.hpp"

namespace ghost::gpu {

double measure_copy_bandwidth(Gpu& gpu) {
    // Far larger than any cache, and on a GPU long enough that starting a copy is no part of the figure.
    const std::uint64_t bytes = std::uint64_t{gpu.is_cpu() ? 64U : 512U} << 20;
    const int rounds = gpu.is_cpu() ? 2 : 10;
    const Groups groups{static_cast<std::uint32_t>(bytes / (sizeof(uvec4) * copy_vectors_each * copy_group_size))};
    const Label transfer("buffer copy");
    const Label compute("compute copy");

    const Buffer from = gpu.create_buffer(bytes);
    const Buffer to = gpu.create_buffer(bytes);
    double best_ms = 0;
    for (int round = 0; round < rounds; ++round) {
        gpu.finish();
        gpu.reset_figures();
        gpu.fill(Label("fill"), from, 0x9e3779b9); // Also keeps the GPU busy until the first copy starts.
        gpu.copy(transfer, from, to);
        Pass pass = gpu.pass(compute);
        pass.dispatch(gpu.pipeline(shaders::copy_buffer), groups, CopyConstants{pass.read(from), pass.write(to)});
        gpu.finish();
        for (const auto& [label, ms] : gpu.figures().gpu_ms) {
            if ((label == transfer || label == compute) && (best_ms == 0 || ms < best_ms)) {
                best_ms = ms;
            }
        }
    }
    gpu.destroy(from);
    gpu.destroy(to);
    gpu.finish();
    gpu.reset_figures();
    if (best_ms == 0) {
        fail("cannot measure the bandwidth of {} without timestamps", gpu.name());
    }
    return 2 * static_cast<double>(bytes) / (best_ms / 1000);
}

} // namespace ghost::gpu
