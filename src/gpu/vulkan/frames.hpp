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
        Descriptors descriptors;
        std::uint64_t frame = 0; ///< 0 when not in flight.
        std::uint64_t serial = 0;
    };

    /// What a lack of memory did to a frame.
    struct Shortage {
        std::string message; ///< Empty if it did nothing.
        bool skipped = false;
    };

    Frames(SharedDevice opened, Slots& slots, Meter& meter);
    Frames(const Frames&) = delete;
    Frames& operator=(const Frames&) = delete;
    ~Frames() { device->abandon(); }

    /// That of the frame being recorded. Waits while two frames are in flight.
    Flight& flight();
    Readback read_back(Label label, std::uint32_t resource, std::uint64_t offset, std::uint64_t bytes,
                       Clock::duration kept_for = {});
    void present(std::uint32_t resource, std::shared_ptr<Swapchain> swapchain);
    /// As Gpu::submit and Gpu::isolate.
    Shortage submit(std::optional<std::uint32_t> decoys);
    /// Takes note of the frames that have finished.
    void poll();
    std::uint32_t running_owner() const { return running_owner_; }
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
    void begin(Flight& flight);
    /// Ends the commands, and gathers the semaphores that go with them.
    void end(Flight& flight);
    /// As Encoder::Cut.
    void cut(Flight& flight, const Recording::Command* dispatch, std::uint32_t decoys);
    /// If it throws OutOfMemory, the frame has not been sent.
    void send(Flight& flight, std::optional<std::uint32_t> decoys);
    void skip(Flight& flight);

    Meter& meter_;
    std::array<Flight, 2> flights_;
    std::uint64_t finished_ = 0;
    std::uint32_t running_owner_ = no_owner;
    Schedule schedule_;
    Encoder encoder_;
    Downloads downloads_;
    std::vector<std::shared_ptr<Swapchain>> swapchains_; ///< That this frame presents to.
    std::vector<VkSemaphoreSubmitInfo> waits_;
    std::vector<VkSemaphoreSubmitInfo> signals_;
};

} // namespace ghost::gpu
