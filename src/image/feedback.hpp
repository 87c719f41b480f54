#pragma once

#include "image/compositor.hpp"

namespace ghost::image {

/// What a compositor's feedback stages hold, for saving it and putting it back. Use it between frames.
class Feedback {
public:
    struct Held {
        gpu::Image image;          ///< Null if there is none.
        std::uint64_t version = 0; ///< For one stage, equal versions are equal pixels.
    };

    explicit Feedback(Compositor& compositor) : stages_(compositor.stages()) {}

    /// As of the last frame that was drawn.
    std::span<const Wire> stages() const;
    bool is_feedback(Wire stage) const;

    /// What the stage gives on this frame.
    Held shown(Wire stage) const;
    /// What it will give on the next frame that runs, if that is something else.
    Held next(Wire stage) const;

    /// Forgets what every stage was to give next. If `redraw`, the next frame works that out again even if it is held.
    void forget_next(bool redraw);
    /// These take an image that they then own. It may have any size.
    void set_shown(Wire stage, gpu::Image image);
    void set_next(Wire stage, gpu::Image image);

private:
    friend class Glimpse;
    friend class Tap;

    Stages& stages_;
};

} // namespace ghost::image
