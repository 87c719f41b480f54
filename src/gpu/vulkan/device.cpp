#include "gpu/vulkan/device.hpp"

#include "gpu/resources.hpp"
#include "gpu/vulkan/features.hpp"

#include <vma/vk_mem_alloc.h>

#include <array>
#include <thread>

namespace ghost::gpu {
namespace {

/// Small, so that a small show holds little. Anything over half of this gets memory of its own.
constexpr VkDeviceSize block_bytes = VkDeviceSize{16} << 20;

/// Between the tries of a wait for which the driver had no memory.
constexpr std::chrono::milliseconds retry_pause{1};

} // namespace

Device::Device(Adapter chosen, const Settings& asked) : adapter(std::move(chosen)), settings(asked) {
    settings.timestamps &= adapter.timestamp_bits > 0;
    settings.unified_memory &=
        adapter.is_cpu() || adapter.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
    settings.present &= adapter.instance->has_surfaces;
    try {
        open();
    } catch (...) {
        close();
        throw;
    }
}

void Device::open() {
    Features features;
    const std::vector<const char*> extensions = choose_features(adapter.handle, settings, features);
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue_info{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                             .queueFamilyIndex = adapter.queue_family,
                                             .queueCount = 1,
                                             .pQueuePriorities = &priority};
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = &features.all,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue_info,
                                  .enabledExtensionCount = count_of(extensions),
                                  .ppEnabledExtensionNames = extensions.data()};
    check(vkCreateDevice(adapter.handle, &info, nullptr, &handle), "open the GPU");
    vkGetDeviceQueue(handle, adapter.queue_family, 0, &queue);

    const VkSemaphoreTypeCreateInfo type{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                         .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    const VkSemaphoreCreateInfo semaphore{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
    check(vkCreateSemaphore(handle, &semaphore, nullptr, &timeline_), "make the frame counter");

    const VmaAllocatorCreateInfo allocator_info{.flags = VMA_ALLOCATOR_CREATE_BUFFER_DEVICE_ADDRESS_BIT,
                                                .physicalDevice = adapter.handle,
                                                .device = handle,
                                                .preferredLargeHeapBlockSize = block_bytes,
                                                .instance = adapter.instance->handle,
                                                .vulkanApiVersion = VK_API_VERSION_1_3};
    check(vmaCreateAllocator(&allocator_info, &allocator), "make the GPU's allocator");
}

void Device::close() {
    if (handle != nullptr) {
        vmaDestroyAllocator(allocator);
        vkDestroySemaphore(handle, timeline_, nullptr);
        vkDestroyDevice(handle, nullptr);
    }
}

void Device::submit(VkCommandBuffer commands, const std::vector<VkSemaphoreSubmitInfo>& waits,
                    std::vector<VkSemaphoreSubmitInfo>& signals) {
    signals.push_back({.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
                       .semaphore = timeline_,
                       .value = submitted() + 1,
                       .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT});
    send(commands, waits, signals);
    ++submitted_;
    submitted_.notify_all();
}

void Device::send(VkCommandBuffer commands, const std::vector<VkSemaphoreSubmitInfo>& waits,
                  const std::vector<VkSemaphoreSubmitInfo>& signals) const {
    const VkCommandBufferSubmitInfo buffer{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                           .commandBuffer = commands};
    const VkSubmitInfo2 info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                             .waitSemaphoreInfoCount = count_of(waits),
                             .pWaitSemaphoreInfos = waits.data(),
                             .commandBufferInfoCount = commands != nullptr ? 1U : 0U,
                             .pCommandBufferInfos = &buffer,
                             .signalSemaphoreInfoCount = count_of(signals),
                             .pSignalSemaphoreInfos = signals.data()};
    check(vkQueueSubmit2(queue, 1, &info, nullptr), "submit a frame");
}

void Device::skip() {
    wait(submitted());
    const VkSemaphoreSignalInfo info{
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, .semaphore = timeline_, .value = submitted() + 1};
    check_alive(vkSignalSemaphore(handle, &info), "skip a frame");
    ++submitted_;
    submitted_.notify_all();
}

void Device::run(VkCommandBuffer commands, const std::vector<VkSemaphoreSubmitInfo>& waits) {
    send(commands, waits, {});
    VkResult result = vkQueueWaitIdle(queue);
    while (is_shortage(result)) {
        std::this_thread::sleep_for(retry_pause);
        result = vkQueueWaitIdle(queue);
    }
    check_alive(result, "wait for the GPU");
}

VkResult Device::check(VkResult result, const char* action) const {
    if (result == VK_ERROR_DEVICE_LOST) {
        lost_ = true;
    }
    return gpu::check(result, action);
}

void Device::check_alive(VkResult result, const char* action) const {
    check(result < 0 ? VK_ERROR_DEVICE_LOST : result, action);
}

void Device::abandon() {
    if ((submitted_ & abandoned) != 0) {
        return;
    }
    static_cast<void>(vkDeviceWaitIdle(handle)); // It fails on a lost device, which is as idle as it will ever be.
    submitted_ |= abandoned;
    submitted_.notify_all();
}

std::uint64_t Device::completed() const {
    std::uint64_t frames = 0;
    const VkResult result = vkGetSemaphoreCounterValue(handle, timeline_, &frames);
    if (is_shortage(result)) {
        return 0;
    }
    check_alive(result, "ask which frames have finished");
    return frames;
}

void Device::wait(std::uint64_t frame) const {
    for (std::uint64_t seen = submitted_; (seen & ~abandoned) < frame; seen = submitted_) {
        if ((seen & abandoned) != 0) {
            throw DeviceLost("the GPU device was lost before the frame was sent");
        }
        submitted_.wait(seen);
    }
    const VkSemaphoreWaitInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                   .semaphoreCount = 1,
                                   .pSemaphores = &timeline_,
                                   .pValues = &frame};
    const VkResult result = vkWaitSemaphores(handle, &info, UINT64_MAX);
    if (!is_shortage(result)) {
        check_alive(result, "wait for a frame");
        return;
    }
    while (completed() < frame) {
        std::this_thread::sleep_for(retry_pause);
    }
}

std::uint64_t Device::memory_bytes() const {
    std::array<VmaBudget, VK_MAX_MEMORY_HEAPS> heaps{};
    vmaGetHeapBudgets(allocator, heaps.data());
    std::uint64_t bytes = 0;
    for (const VmaBudget& heap : heaps) {
        bytes += heap.statistics.blockBytes;
    }
    return bytes;
}

} // namespace ghost::gpu
