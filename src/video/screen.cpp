#include "video/screen.hpp"

#include "gpu/gpu.hpp"
#include "image/compositor.hpp"
#include "video/feed.hpp"

#include <algorithm>
#include <ranges>

namespace ghost::video {

Screen::Screen(image::Compositor& images) : images_(images), first_plane_(images, false), stage_(images, true) {
    clear();
}

Screen::~Screen() {
    std::ranges::for_each(planes_, [this](gpu::Image plane) { images_.gpu().destroy(plane); });
}

void Screen::clear() {
    // Not an empty stage, of which the compositor would not say whether it is shown.
    static const image::Operator& copy = image::find_operator("copy");
    stage_.apply(copy, {image::Wire{}});
    first_plane_.show({});
    std::ranges::for_each(planes_, [this](gpu::Image& plane) { images_.gpu().destroy(std::exchange(plane, {})); });
    frame_ = nullptr;
}

bool Screen::fits(const Layout& layout) const {
    const auto alike = [](const Plane& a, const Plane& b) { return a.size == b.size && a.format == b.format; };
    return frame_ && std::ranges::equal(layout.planes, frame_->layout.planes, alike);
}

void Screen::show(std::shared_ptr<Frame> frame) {
    if (frame == frame_) {
        return;
    }
    if (!frame) {
        clear();
        return;
    }
    if (!fits(frame->layout)) {
        clear();
        for (auto [image, plane] : std::views::zip(planes_, frame->layout.planes)) {
            if (plane.size.area() != 0) {
                image = images_.gpu().create_image({plane.size, plane.format});
            }
        }
        first_plane_.show(planes_[0]);
    }
    frame_ = std::move(frame);
    sent_ = false;
    describe();
}

void Screen::veil(bool veiled) {
    if (std::exchange(veiled_, veiled) != veiled && frame_) {
        describe();
    }
}

void Screen::describe() {
    static const image::Operator& op = image::find_operator("video");
    Look look = frame_->layout.look;
    if (veiled_) {
        look.rows[3] = look.bias = {};
    }
    const Size coded = frame_->layout.planes[0].size;
    const auto plane = [this](std::size_t index) { return planes_[index] ? planes_[index] : planes_[0]; };
    const auto row = [](const Look::Row& of) { return glm::dvec4(of[0], of[1], of[2], of[3]); };
    const auto number = [](auto value) { return static_cast<double>(value); };
    stage_.apply(op,
                 {plane(0), plane(1), plane(2), plane(3), row(look.rows[0]), row(look.rows[1]), row(look.rows[2]),
                  row(look.rows[3]), row(look.bias), row(look.turned), row(look.chroma), number(look.packing),
                  number(look.transfer), number(look.gamut), number(look.premultiplied), number(++version_)},
                 {.like = first_plane_.wire(),
                  .factor = {number(look.size.width) / coded.width, number(look.size.height) / coded.height}});
}

bool Screen::is_shown() const { return static_cast<bool>(images_.work(wire().index).lead); }

void Screen::replace(std::shared_ptr<Frame> frame) {
    if (frame != frame_ && fits(frame->layout) && frame->layout.look == frame_->layout.look) {
        frame_ = std::move(frame);
        sent_ = false;
    }
}

void Screen::upload() {
    gpu::Gpu& gpu = images_.gpu();
    if (!frame_ || (sent_ && epoch_ == gpu.epoch())) {
        return;
    }
    std::shared_ptr<void> keep = frame_;
    const gpu::Inlet* inlet = &frame_->slot->inlet;
    if (const auto& device = gpu::Inlet::device_of(gpu); inlet->device() != device.get()) {
        // The device is new, and the picture must not wait for the frame to be decoded again.
        struct Bridge {
            std::shared_ptr<Frame> frame;
            std::optional<gpu::Inlet> inlet;
        };
        const auto bridge = std::make_shared<Bridge>(frame_);
        bridge->inlet.emplace(device, frame_->slot->mapping.bytes()).filled();
        inlet = &*bridge->inlet;
        keep = bridge;
    }
    for (const auto [image, plane] : std::views::zip(planes_, frame_->layout.planes)) {
        if (image) {
            inlet->send(gpu, {plane.offset, plane.row_length}, image, keep);
        }
    }
    sent_ = true;
    epoch_ = gpu.epoch();
}

} // namespace ghost::video
