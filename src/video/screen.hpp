#pragma once

#include "image/stage.hpp"
#include "video/layout.hpp"

namespace ghost::video {

struct Frame;

/// A stage that shows frames, with the images that their planes are copied into. It is transparent at first.
class Screen {
public:
    explicit Screen(image::Compositor& images);
    ~Screen();

    image::Wire wire() const { return stage_.wire(); }
    const std::shared_ptr<Frame>& frame() const { return frame_; }

    /// Before Compositor::begin_frame. Null is transparent, as is a frame for which it throws Error.
    void show(std::shared_ptr<Frame> frame);
    /// Keeps its frame and its size, but is transparent.
    void veil(bool veiled);

    // After Compositor::begin_frame.

    /// Whether the output depends on it.
    bool is_shown() const;
    /// For a stage that has only now come to be shown. It takes a frame only if that is laid out as the one before.
    void replace(std::shared_ptr<Frame> frame);
    /// Records the copies, if the GPU lacks the frame.
    void upload();

    /// The last copies may not have been made.
    void distrust() { sent_ = false; }

private:
    bool fits(const Layout& layout) const;
    void clear();
    void describe();

    image::Compositor& images_;
    image::Stage first_plane_; ///< Only its size is used.
    image::Stage stage_;
    std::array<gpu::Image, 4> planes_;
    std::shared_ptr<Frame> frame_;
    std::uint16_t version_ = 0;
    std::uint32_t epoch_ = 0;
    bool sent_ = false;
    bool veiled_ = false;
};

} // namespace ghost::video
