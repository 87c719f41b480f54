#pragma once

#include "gpu/vulkan/adapter.hpp"

#include <atomic>
#include <utility>

VK_DEFINE_HANDLE(VmaAllocator)

namespace ghost::gpu {

/// A logical device, its one queue and its one allocator. Everything made on it shares ownership of it, so that a
/// read-back or a half-built pipeline can outlast a rebuild. Frames are numbered from 1.
class Device {
public:
    Device(Adapter chosen, const Settings& asked);
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device() { close(); }

    /// Sends the next frame, which also waits for and signals the given binary semaphores.
    void submit(VkCommandBuffer commands, const std::vector<VkSemaphoreSubmitInfo>& waits,
                std::vector<VkSemaphoreSubmitInfo>& signals);
    /// Counts the next frame as sent and finished, without running anything.
    void skip();
    /// Sends commands, or none, outside any frame, and waits until the queue is idle.
    void run(VkCommandBuffer commands, const std::vector<VkSemaphoreSubmitInfo>& waits = {});
    /// Waits for what was sent, and lets those who wait for anything later know that it will never come.
    void abandon();

    // Any thread may call these.
    /// As gpu::check, and remembers a loss, so that the frame thread learns of it whoever catches the exception.
    VkResult check(VkResult result, const char* action) const;
    bool is_lost() const { return lost_ || (submitted_ & abandoned) != 0; }
    std::uint64_t submitted() const { return submitted_ & ~abandoned; }
    /// It may be an underestimate while the driver is short of memory.
    std::uint64_t completed() const;
    /// Blocks until the frame has been submitted and has finished. Throws DeviceLost if it never will.
    void wait(std::uint64_t frame) const;
    std::uint64_t memory_bytes() const;

    const Adapter adapter;
    Settings settings; ///< Less what the device lacks.
    VkDevice handle = nullptr;
    VkQueue queue = nullptr;
    VmaAllocator allocator = nullptr;

private:
    static constexpr std::uint64_t abandoned = std::uint64_t{1} << 63;

    void open();
    void close();
    void send(VkCommandBuffer commands, const std::vector<VkSemaphoreSubmitInfo>& waits,
              const std::vector<VkSemaphoreSubmitInfo>& signals) const;
    /// For calls that fail only if the device is of no further use.
    void check_alive(VkResult result, const char* action) const;

    VkSemaphore timeline_ = nullptr; ///< Counts finished frames.
    std::atomic<std::uint64_t> submitted_ = 0;
    mutable std::atomic<bool> lost_ = false;
};

using SharedDevice = std::shared_ptr<Device>;

/// Owns a Vulkan object of a Device, and keeps that alive.
template <typename T, auto destroy>
class Owned {
public:
    Owned() = default;
    template <typename Create, typename Info>
    Owned(SharedDevice device, Create create, const Info& info, const char* action) : device_(std::move(device)) {
        device_->check(create(device_->handle, &info, nullptr, &handle_), action);
    }
    Owned(Owned&& other) noexcept : device_(std::move(other.device_)), handle_(std::exchange(other.handle_, nullptr)) {}
    Owned& operator=(Owned other) noexcept {
        std::swap(device_, other.device_);
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~Owned() {
        if (handle_ != nullptr) {
            destroy(device_->handle, handle_, nullptr);
        }
    }

    const T& get() const { return handle_; }

private:
    SharedDevice device_;
    T handle_ = nullptr;
};

using OwnedPipeline = Owned<VkPipeline, vkDestroyPipeline>;
using OwnedPipelineLayout = Owned<VkPipelineLayout, vkDestroyPipelineLayout>;
using OwnedSampler = Owned<VkSampler, vkDestroySampler>;
using OwnedView = Owned<VkImageView, vkDestroyImageView>;
using OwnedSetLayout = Owned<VkDescriptorSetLayout, vkDestroyDescriptorSetLayout>;

} // namespace ghost::gpu
