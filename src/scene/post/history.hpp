#pragma once

#include "scene/shoot.hpp"

namespace ghost::scene {

/// Temporal anti-aliasing. The past moves on once for each frame that runs, however often that frame is drawn.
class History {
public:
    /// How often a still picture is drawn.
    static constexpr std::uint32_t most_still_frames = 24;

    explicit History(gpu::Gpu& gpu) : gpu_(gpu) {}
    ~History() { forget(); }
    History(const History&) = delete;
    History& operator=(const History&) = delete;

    bool ready() const;
    /// Starts a picture of this frame, and moves the shot's view by a part of a pixel. `look` changes whenever the
    /// picture would, and `epoch` is the world's.
    void begin(Shot& shot, std::uint64_t frame, bool held, std::uint64_t look, std::uint64_t epoch);
    /// `declare` is for the visibility buffer.
    void settle(Shoot& shoot, gpu::Image light, gpu::Image target, const std::function<void(gpu::Pass&)>& declare);

    /// Whether more frames would improve the last picture.
    bool is_settling() const { return now_.drawn && now_.still_frames + 1 < most_still_frames; }
    /// Also frees its images.
    void forget();

private:
    struct Moment {
        gpu::Image image;
        View view{}; ///< Without its jitter.
        std::uint64_t frame = 0;
        std::uint64_t look = 0;
        std::uint64_t epoch = 0;
        std::uint32_t stamp = 0;
        std::uint32_t frames = 0; ///< Before this one, in the image.
        std::uint32_t still_frames = 0;
        bool drawn = false;
    };

    gpu::Gpu& gpu_;
    Moment past_;
    Moment now_;
    vec2 jitter_{};
};

} // namespace ghost::scene
