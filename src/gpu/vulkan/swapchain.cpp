#include "gpu/vulkan/swapchain.hpp"

#include "base/fit.hpp"
#include "gpu/vulkan/barrier.hpp"

#include <algorithm>

namespace ghost::gpu {
namespace {

/// A little over one refresh of a 60 Hz display.
constexpr std::uint64_t longest_wait_ns = 20'000'000;

/// The corners of the largest rectangle of the picture's shape in the middle of the window.
std::array<VkOffset3D, 2> fit(Size picture, Size window) {
    const Size size = fit_inside(picture, window);
    const auto corner = [](std::uint32_t x, std::uint32_t y, std::int32_t z) {
        return VkOffset3D{static_cast<std::int32_t>(x), static_cast<std::int32_t>(y), z};
    };
    const std::uint32_t left = (window.width - size.width) / 2;
    const std::uint32_t top = (window.height - size.height) / 2;
    return {corner(left, top, 0), corner(left + size.width, top + size.height, 1)};
}

VkSemaphoreSubmitInfo at_stages(VkSemaphore semaphore, VkPipelineStageFlags2 stages) {
    return {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, .semaphore = semaphore, .stageMask = stages};
}

} // namespace

Swapchain::Swapchain(const SharedDevice& device, std::uint32_t x11_window) : window_(x11_window) { attach(device); }

void Swapchain::attach(const SharedDevice& device) {
    const Adapter& adapter = device->adapter;
    VkBool32 supported = VK_FALSE;
    if (device->settings.present) {
        surface_ = window_.create_surface(adapter.instance->handle);
        device_ = device;
        const VkResult result =
            vkGetPhysicalDeviceSurfaceSupportKHR(adapter.handle, adapter.queue_family, surface_, &supported);
        if (result < 0) {
            detach();
            throw_result(result, "attach to the window");
        }
    }
    if (supported == VK_FALSE) {
        detach();
        fail("{} cannot present to this display; choose another device with --gpu", adapter.name);
    }
}

void Swapchain::detach() {
    if (device_) {
        drop_images();
        chain_ = {};
        vkDestroySurfaceKHR(device_->adapter.instance->handle, std::exchange(surface_, nullptr), nullptr);
        device_.reset();
    }
}

void Swapchain::drop_images() {
    // These fail only on a lost device, which has no use for the images either, and the next frame reports that.
    if (held_ && !waited_) { // Its semaphore cannot be destroyed with a signal still to come.
        const auto wait = at_stages(acquired_[turn_].get(), VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT);
        const VkSubmitInfo2 info{
            .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2, .waitSemaphoreInfoCount = 1, .pWaitSemaphoreInfos = &wait};
        static_cast<void>(vkQueueSubmit2(device_->queue, 1, &info, nullptr));
    }
    if (!images_.empty()) {
        static_cast<void>(vkQueueWaitIdle(device_->queue));
    }
    held_.reset();
    has_drawn_ = false;
    made_for_ = {};
    images_.clear();
    drawn_.clear();
    acquired_ = {};
}

void Swapchain::make_images() {
    constexpr const char* action = "prepare the window";
    drop_images();
    VkPhysicalDevice adapter = device_->adapter.handle;
    VkSurfaceCapabilitiesKHR can{.currentTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR};
    check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(adapter, surface_, &can), action);
    size_ = {can.currentExtent.width, can.currentExtent.height}; // On X11, always the window's.
    if (size_.area() == 0) {
        return;
    }

    // The picture is already encoded, so the format must not be one that would encode it again.
    const auto formats = enumerate<VkSurfaceFormatKHR>(action, vkGetPhysicalDeviceSurfaceFormatsKHR, adapter, surface_);
    const auto format = std::ranges::find_if(formats, [](VkSurfaceFormatKHR each) {
        constexpr std::array plain{VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_R8G8B8A8_UNORM,
                                   VK_FORMAT_A2R10G10B10_UNORM_PACK32, VK_FORMAT_A2B10G10R10_UNORM_PACK32};
        return std::ranges::contains(plain, each.format);
    });
    if (format == formats.end() || (can.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT) == 0) {
        fail("{} cannot copy 8-bit colour to this window", device_->adapter.name);
    }
    const bool mailbox =
        device_->settings.mailbox &&
        std::ranges::contains(
            enumerate<VkPresentModeKHR>(action, vkGetPhysicalDeviceSurfacePresentModesKHR, adapter, surface_),
            VK_PRESENT_MODE_MAILBOX_KHR);
    const bool opaque = (can.supportedCompositeAlpha & VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR) != 0;
    const auto old = std::move(chain_); // Retired even if making the new one fails.
    const VkSwapchainCreateInfoKHR info{
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = surface_,
        .minImageCount = std::min(can.minImageCount + 1, can.maxImageCount > 0 ? can.maxImageCount : UINT32_MAX),
        .imageFormat = format->format,
        .imageColorSpace = format->colorSpace,
        .imageExtent = can.currentExtent,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        .preTransform = can.currentTransform,
        .compositeAlpha = opaque ? VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR : VK_COMPOSITE_ALPHA_INHERIT_BIT_KHR,
        .presentMode = mailbox ? VK_PRESENT_MODE_MAILBOX_KHR : VK_PRESENT_MODE_FIFO_KHR,
        .clipped = VK_TRUE,
        .oldSwapchain = old.get()};
    chain_ = {device_, vkCreateSwapchainKHR, info, action};
    images_ = enumerate<VkImage>(action, vkGetSwapchainImagesKHR, device_->handle, chain_.get());

    const auto semaphore = [&] {
        return Semaphore(device_, vkCreateSemaphore, VkSemaphoreCreateInfo{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO},
                         action);
    };
    std::generate_n(std::back_inserter(drawn_), images_.size(), semaphore);
    std::ranges::generate(acquired_, semaphore);
    made_for_ = window_.size;
}

bool Swapchain::next_image() {
    // A second try follows a resize that the driver heard of before we did.
    for (int attempt = 0; attempt < 2; ++attempt) {
        if (made_for_ != window_.size) {
            make_images();
        }
        if (images_.empty()) {
            return false;
        }
        // A window that is hidden may take no pictures for a long time, so only the first miss is waited for.
        std::uint32_t index = 0;
        const VkResult result = vkAcquireNextImageKHR(device_->handle, chain_.get(), starved_ ? 0 : longest_wait_ns,
                                                      acquired_[turn_].get(), nullptr, &index);
        if (result == VK_ERROR_OUT_OF_DATE_KHR) {
            made_for_ = {};
            continue;
        }
        if (result == VK_ERROR_SURFACE_LOST_KHR) { // If the window is still there, the next frame attaches again.
            detach();
            return false;
        }
        starved_ = device_->check(result, "get the window's next image") == VK_TIMEOUT || result == VK_NOT_READY;
        if (!starved_) {
            held_ = index;
            waited_ = false;
        }
        return !starved_;
    }
    return false;
}

Window::Outcome Swapchain::acquire(const SharedDevice& device, bool may_wait) {
    using enum Window::Outcome;
    missed_ = false;
    starved_ |= !may_wait;
    window_.poll();
    if (window_.gone || !window_.mapped) {
        return window_.gone ? gone : skipped;
    }
    try {
        if (device != device_) {
            detach();
            attach(device);
        }
        missed_ = held_ || next_image();
        return missed_ ? shown : skipped;
    } catch (const DeviceLost&) {
        throw;
    } catch (const OutOfMemory&) {
        detach();
        return skipped;
    } catch (const Error&) {
        // Drivers fail in many ways on a window that has just been destroyed, and by now the news of that has come.
        detach();
        window_.poll();
        if (window_.gone) {
            return gone;
        }
        throw;
    }
}

void Swapchain::draw(VkCommandBuffer commands, const Texture& picture) {
    if (!held_) {
        return;
    }
    VkImage image = images_[*held_];
    constexpr VkImageLayout target = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    const auto change = [&](VkImageLayout from, VkImageLayout to, Scope after) {
        const VkImageMemoryBarrier2 one = transition(image, transfer_scope, after, from, to);
        barrier(commands, {&one, 1});
    };
    change(VK_IMAGE_LAYOUT_UNDEFINED, target, transfer_scope);

    const Size from = picture.spec.size;
    const auto [first, last] = fit(from, size_);
    if (std::cmp_less(last.x - first.x, size_.width) || std::cmp_less(last.y - first.y, size_.height)) {
        const VkClearColorValue black{{0, 0, 0, 1}};
        vkCmdClearColorImage(commands, image, target, &black, 1, &whole_image);
        change(target, target, transfer_scope);
    }
    const VkImageBlit region{
        .srcSubresource = mip_level(0),
        .srcOffsets = {{}, {static_cast<std::int32_t>(from.width), static_cast<std::int32_t>(from.height), 1}},
        .dstSubresource = mip_level(0),
        .dstOffsets = {first, last}};
    vkCmdBlitImage(commands, picture.image, VK_IMAGE_LAYOUT_GENERAL, image, target, 1, &region, VK_FILTER_LINEAR);
    change(target, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, {transfer_scope.stages});
    has_drawn_ = true;
}

void Swapchain::add_semaphores(std::vector<VkSemaphoreSubmitInfo>& waits,
                               std::vector<VkSemaphoreSubmitInfo>& signals) const {
    if (held_ && has_drawn_) {
        if (!waited_) {
            waits.push_back(at_stages(acquired_[turn_].get(), transfer_scope.stages));
        }
        signals.push_back(at_stages(drawn_[*held_].get(), VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT));
    }
}

void Swapchain::present() {
    if (!held_ || !std::exchange(has_drawn_, false)) {
        return;
    }
    const std::uint32_t index = *held_;
    held_.reset();
    turn_ = (turn_ + 1) % acquired_.size();
    const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                .waitSemaphoreCount = 1,
                                .pWaitSemaphores = &drawn_[index].get(),
                                .swapchainCount = 1,
                                .pSwapchains = &chain_.get(),
                                .pImageIndices = &index};
    const VkResult result = vkQueuePresentKHR(device_->queue, &info);
    if (result == VK_ERROR_DEVICE_LOST) {
        device_->check(result, "present");
    }
    missed_ = result < 0;
    if (result != VK_SUCCESS) {
        made_for_ = {}; // If the trouble lasts, making the images again reports it.
    }
}

} // namespace ghost::gpu
