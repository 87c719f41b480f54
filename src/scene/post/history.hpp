#pragma once

#include "scene/shoot.hpp"

namespace ghost::scene {

/// Temporal anti-aliasing. The past moves on once for each frame that runs, however often that frame is drawn.
class History {
public:
    explicit History(gpu::Gpu& gpu) : gpu_(gpu) {}
    ~History() { forget(); }
    History(const History&) = delete;
    History& operator=(const History&) = delete;

    bool ready() const;
    /// Starts a picture, moves the shot's view by a part of a pixel, and says in the take whether it has a past. A
    /// `slow` one has light that takes longer to settle.
    void begin(Shoot& shoot, Take& take, bool slow);
    void settle(Shoot& shoot, gpu::Image light, gpu::Image target);
    /// The next pictures are of another quality, and are to fade in.
    void ease() { eases_ = true; }

    /// Whether more frames would improve the last picture.
    bool is_settling() const { return now_.drawn && now_.still_frames + 1 < pace_.still_frames; }
    /// Also frees its images.
    void forget();

private:
    struct Pace {
        std::uint32_t still_frames;  ///< How often a still picture is drawn.
        std::uint32_t fading_frames; ///< The first so many of those leave no trace in it.
    };

    struct Moment {
        gpu::Image image;
        gpu::Image depths; ///< Only while it eases.
        View view{};       ///< Without its jitter.
        std::uint64_t frame = 0;
        std::uint64_t look = 0;
        std::uint64_t epoch = 0;
        std::uint32_t stamp = 0;
        std::uint32_t frames = 0; ///< Before this one, in the image.
        std::uint32_t still_frames = 0;
        std::uint32_t easing_frames = 0; ///< That are left.
        bool drawn = false;
    };

    gpu::Gpu& gpu_;
    Moment past_;
    Moment now_;
    Pace pace_{};
    bool eases_ = false;
};

} // namespace ghost::scene
