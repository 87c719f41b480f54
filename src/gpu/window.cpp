#include "gpu/window.hpp"

#include "gpu/vulkan/core.hpp"
#include "gpu/vulkan/swapchain.hpp"

namespace ghost::gpu {

Window::Window(Gpu& gpu, std::uint32_t x11_window)
    : gpu_(gpu), swapchain_(std::make_shared<Swapchain>(gpu.core_->frames().device, x11_window)) {
    std::erase_if(gpu.core_->swapchains, [](const auto& each) { return each.expired(); });
    gpu.core_->swapchains.push_back(swapchain_);
}

Window::~Window() = default;

Window::Outcome Window::present(Image image) {
    if (const ImageSpec spec = gpu_.spec(image); spec.format != Format::rgba8 || spec.depth != 1) {
        fail("a window shows only an 8-bit image of encoded values");
    }
    Core& core = *gpu_.core_;
    Frames& frames = core.frames();
    const Accesses::Use use = core.store.use(frames, image, false);
    frames.flight();
    Outcome outcome = Outcome::skipped;
    core.meter.time_wait([&] { outcome = swapchain_->acquire(frames.device, true); });
    if (outcome == Outcome::shown) {
        frames.present(use.resource, swapchain_);
    }
    return outcome;
}

Window::Outcome Window::make_room() {
    Core& core = *gpu_.core_;
    Frames& frames = core.frames();
    frames.flight();
    Outcome outcome = Outcome::skipped;
    core.meter.time_wait([&] { outcome = swapchain_->acquire(frames.device, false); });
    return outcome;
}

Size Window::size() const { return swapchain_->size(); }

bool Window::missed() const { return swapchain_->missed(); }

} // namespace ghost::gpu
