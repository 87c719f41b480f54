#pragma once

#include "show/clock_settings.hpp"

#include <span>

namespace ghost::clock {

/// The show's beats as a function of its position. It points into the settings.
class TempoMap {
public:
    /// `tempo` holds before the first point, and throughout if there is none.
    TempoMap(double tempo, std::span<const show::TempoPoint> points) : start_{0, 0, tempo}, points_(points) {}

    double beat_at(double seconds) const;
    double tempo_at(double seconds) const;
    double seconds_at(double beat) const;

private:
    /// The last point at or before `place`.
    const show::TempoPoint& find(double show::TempoPoint::* axis, double place) const;

    show::TempoPoint start_;
    std::span<const show::TempoPoint> points_;
};

} // namespace ghost::clock
