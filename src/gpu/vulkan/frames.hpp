#pragma once

#include "gpu/vulkan/downloads.hpp"
#include "gpu/vulkan/encoder.hpp"
#include "gpu/vulkan/ring.hpp"
#include "gpu/vulkan/transients.hpp"

namespace ghost::gpu {

/// The label of the passes that send bytes to the device.
Label upload_label();

/// One device's frames: the one being recorded and the two in flight. A rebuild replaces all of this.
class Frames {
public:
    /// What a frame holds until it has finished.
    struct Flight {
        explicit Flight(const SharedDevice& device);

        Owned<VkCommandPool, vkDestroyCommandPool> pool;
        VkCommandBuffer commands = nullptr;
        Ring parameters;
        Ring staging;
        Stopwatch stopwatch;
        std::uint64_t frame = 0; ///< 0 when not in flight.
    };

    Frames(SharedDevice opened, Slots& slots, Meter& meter);
    Frames(const Frames&) = delete;
    Frames& operator=(const Frames&) = delete;
    ~Frames() { device->abandon(); }

    /// That of the frame being recorded. Waits while two frames are in flight.
    Flight& flight();
    Readback read_back(std::uint32_t resource, std::uint64_t bytes);
    void present(std::uint32_t resource, std::shared_ptr<Swapchain> swapchain);
    /// As Gpu::submit.
    void submit();
    /// Waits for the frames in flight.
    void drain();
    void discard_timings();

    const SharedDevice device;
    const std::shared_ptr<Tables> tables;
    Recording recording;
    Trash trash;
    Transients transients;

private:
    void retire(std::uint64_t frame);
    void wait(std::uint64_t frame);
    /// Marks the passes that lack a transient image, or read what such a pass writes. Returns the first.
    const Recording::Command* leave_out_starved();
    void send(Flight& flight);

    Meter& meter_;
    std::array<Flight, 2> flights_;
    std::uint64_t finished_ = 0;
    Schedule schedule_;
    Encoder encoder_;
    Downloads downloads_;
    std::vector<std::shared_ptr<Swapchain>> swapchains_; ///< That this frame presents to.
    std::vector<VkSemaphoreSubmitInfo> waits_;
    std::vector<VkSemaphoreSubmitInfo> signals_;
};

} // namespace ghost::gpu
