#pragma once

#include <cstdint>
#include <optional>

namespace ghost::engine {

/// Finds what a show's 3D scenes would cost at another preset, which has passes that the present one lacks. They are
/// drawn a second time, unseen: small at first, and then as large as the budget has room for. What is left of the way
/// to their full size is a straight line in pixels.
class Rehearser {
public:
    /// Of each side, for the next frame. 0 once there is a prediction.
    float share() const { return predicted_ms_ ? 0 : share_; }
    std::optional<double> predicted_ms() const { return predicted_ms_; }

    /// For each frame drawn at `share`: what the rehearsal took, and how much the frame had left for it. The
    /// scenes' pixels will cost at least `least_pixels_ms` at full size.
    void observe(double ms, double room_ms, double least_pixels_ms);
    /// Some frames are about to go by that say nothing.
    void start_over() { frames_ = 0; }

private:
    struct Point {
        double pixels; ///< Over those at full size.
        double ms;
    };

    float share_ = 0.25F;
    std::uint32_t frames_ = 0;
    double least_ms_ = 0;
    std::optional<Point> last_;
    std::optional<double> predicted_ms_;
};

} // namespace ghost::engine
