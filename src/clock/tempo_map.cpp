#include "clock/tempo_map.hpp"

#include <algorithm>
#include <cmath>

namespace ghost::clock {

using show::TempoPoint;

const TempoPoint& TempoMap::find(double TempoPoint::* axis, double place) const {
    const auto next = std::ranges::upper_bound(points_, place, {}, axis);
    return next == points_.begin() ? start_ : next[-1];
}

double TempoMap::beat_at(double seconds) const {
    const TempoPoint& point = find(&TempoPoint::seconds, seconds);
    const double since = seconds - point.seconds;
    return point.beat + (since * ((point.tempo + (point.slope * since / 2)) / 60));
}

double TempoMap::tempo_at(double seconds) const {
    const TempoPoint& point = find(&TempoPoint::seconds, seconds);
    return point.tempo + (point.slope * (seconds - point.seconds));
}

double TempoMap::seconds_at(double beat) const {
    const TempoPoint& point = find(&TempoPoint::beat, beat);
    const double beats = beat - point.beat;
    const double tempo = std::sqrt((point.tempo * point.tempo) + (120 * point.slope * beats));
    return point.seconds + (120 * beats / (point.tempo + tempo));
}

} // namespace ghost::clock
