#pragma once

#include "gpu/vulkan/memory.hpp"
#include "gpu/vulkan/x11.hpp"
#include "gpu/window.hpp"

#include <array>
#include <optional>

namespace ghost::gpu {

/// A window's images. A frame calls `acquire`, `draw`, `add_semaphores`, `sent` and `present`, in that order.
class Swapchain {
public:
    Swapchain(const SharedDevice& device, std::uint32_t x11_window);
    Swapchain(const Swapchain&) = delete;
    Swapchain& operator=(const Swapchain&) = delete;
    ~Swapchain() { detach(); }

    /// Follows the window and the device, and gets an image to draw into. Fewer than two frames may be in flight.
    Window::Outcome acquire(const SharedDevice& device, bool may_wait);
    Size size() const { return size_; }
    void draw(VkCommandBuffer commands, const Texture& picture);
    // These three do nothing unless there was a `draw`. The image then stays acquired for the next frame.
    void add_semaphores(std::vector<VkSemaphoreSubmitInfo>& waits, std::vector<VkSemaphoreSubmitInfo>& signals) const;
    void sent() { waited_ |= has_drawn_; }
    void present();
    /// The frame will never run.
    void take_back() { has_drawn_ = false; }
    bool missed() const { return missed_; }
    /// Lets go of the device, until the next `acquire`.
    void detach();

private:
    using Semaphore = Owned<VkSemaphore, vkDestroySemaphore>;

    void attach(const SharedDevice& device);
    void make_images();
    void drop_images();
    bool next_image();

    X11Window window_;
    SharedDevice device_;
    VkSurfaceKHR surface_ = nullptr;
    Owned<VkSwapchainKHR, vkDestroySwapchainKHR> chain_;
    Size made_for_; ///< The window's size as we knew it. Empty when the images must be made again.
    Size size_;     ///< Of the images.
    std::vector<VkImage> images_;
    std::vector<Semaphore> drawn_;      ///< By image.
    std::array<Semaphore, 2> acquired_; ///< Used in turn, so that the frame that last waited for one has finished.
    std::size_t turn_ = 0;
    std::optional<std::uint32_t> held_;
    bool has_drawn_ = false;
    bool waited_ = false;  ///< The queue has been told to wait for the image that is held.
    bool missed_ = false;  ///< The image that was last acquired has not been presented.
    bool starved_ = false; ///< The last wait for an image timed out.
};

} // namespace ghost::gpu
