#pragma once

#include <cstdint>

namespace ghost::gpu {

/// What the environment asks of the GPU layer. docs/gpu.md lists the variables.
struct Settings {
    bool validate = false;
    std::uint64_t memory_limit = 0; ///< Bytes; 0 for all there is.

    // What may be used where the device has it.
    bool timestamps = true;
    bool overlap = true;
    bool unified_memory = true;
    bool present = true;
    bool mailbox = true;
    bool compute_derivatives = true;
    bool shader_clock = true;
    bool atomics64 = true;
    bool float16 = true;
    bool float64 = true;
    bool ray_query = true;
    bool exact_bounds = true;
    bool host_import = true;
    bool compressed_images = true;
    bool barriers = true; ///< Off only under validation, to show that a missing one is caught.

    /// Throws Error for a value that means nothing.
    static Settings from_environment();
};

} // namespace ghost::gpu
