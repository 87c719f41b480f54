#pragma once

#include "gpu/vulkan/pipelines.hpp"
#include "gpu/vulkan/store.hpp"

namespace ghost::gpu {

/// What is behind a Gpu.
struct Core {
    /// An access of a Pass that has not been dispatched yet.
    struct Declared {
        std::uint64_t pass;
        Accesses::Use use;
    };
    /// Likewise, one of its bindings.
    struct Bound {
        std::uint64_t pass;
        work::Bound bound;
    };

    explicit Core(std::string_view wanted);
    Core(const Core&) = delete;
    Core& operator=(const Core&) = delete;
    ~Core() { close(); }

    /// Makes the device, and on it all that the pools describe.
    void open();
    void close();
    /// Throws DeviceLost when there is no working device.
    Frames& frames() const;
    /// Forgets the transients and the passes of the frame being recorded.
    void end_turn();

    std::string choice;
    Settings settings = Settings::from_environment();
    Settings granted;               ///< Those of the first device. Any thread may read them.
    std::optional<Adapter> adapter; ///< Of the last device, unless making another on it has failed.
    std::string name;
    bool is_cpu = false;
    std::uint64_t driver = 0;
    double tick_ns = 1;
    bool split = false; ///< See Gpu::split.
    std::uint32_t epoch = 0;
    Slots slots;
    Meter meter;
    Store store{slots, meter};
    Pipelines pipelines;
    std::unique_ptr<Frames> live; ///< Null after a rebuild that failed.

    std::vector<std::weak_ptr<Swapchain>> swapchains;
    std::optional<std::uint32_t> decoys; ///< See Gpu::isolate.

    std::vector<Declared> declared;
    std::vector<Bound> bound;
    std::vector<Accesses::Use> uses; ///< Of the pass being dispatched.
    std::uint64_t passes = 0;        ///< How many have been begun.
    std::uint64_t first_pass = 0;    ///< Of this frame.
};

} // namespace ghost::gpu
