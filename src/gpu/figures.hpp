#pragma once

#include "gpu/label.hpp"

#include <cstdint>
#include <vector>

namespace ghost::gpu {

struct Total {
    Label label;
    double amount = 0;
};

/// Sums since the Gpu was made or its figures were last reset.
struct Figures {
    /// Milliseconds by the label of the pass, for the frames known to have finished: all of them after Gpu::finish.
    /// Time in which passes overlap is counted once, so these add up to the time for which the GPU was busy.
    std::vector<Total> gpu_ms;
    std::vector<Total> upload_bytes; ///< By kind.
    std::uint64_t submits = 0;
    std::uint64_t dispatches = 0;
    std::uint64_t barriers = 0;
    double wait_ms = 0; ///< For which the frame thread waited for the GPU, a pipeline or a window.
};

} // namespace ghost::gpu
