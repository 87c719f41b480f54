#pragma once

#include <cmath>

/// Small functions of numbers, written so that loops over them vectorise.
namespace ghost::nodes::values {

/// Unlike std::clamp it is defined for any bounds. A NaN in `x` passes through.
inline double clamp(double x, double low, double high) {
    const double raised = x < low ? low : x;
    return raised > high ? high : raised;
}

/// NaN gives 0.
inline double at_least_zero(double x) { return x > 0 ? x : 0; }

/// To 0..1. NaN gives 0.
inline double saturate(double x) { return x > 1 ? 1 : at_least_zero(x); }

/// Always below 1, which x - floor(x) is not for a tiny negative x.
inline double fract(double x) { return clamp(x - std::floor(x), 0, 1 - 0x1p-53); }

/// Halves go away from zero.
inline double nearest_whole(double x) { return std::trunc(x + std::copysign(0.5 - 0x1p-54, x)); }

/// Exactly `a` at 0, `b` at 1, and still when the two are equal.
inline double mix(double a, double b, double t) { return t == 1 ? b : a + ((b - a) * t); }

inline double divide(double a, double b) { return b == 0 ? 0 : a / b; }

/// Has the sign of `b` and is smaller than it.
inline double modulo(double a, double b) {
    const double rest = a - (b * std::floor(divide(a, b)));
    const double along = b < 0 ? -rest : rest;
    const double kept = along < 0 ? 0 : rest; // Only rounding, or a `b` of 0, puts it outside.
    return along >= std::abs(b) ? 0 : kept;
}

/// Rises from 0 to `length` and falls back, over and over.
inline double ping_pong(double x, double length) {
    const double along = modulo(x, 2 * length);
    return std::abs(along) > std::abs(length) ? (2 * length) - along : along;
}

/// An S-curve over 0..1.
inline double smooth(double t) { return t * t * (3 - (2 * t)); }

/// Sums of frame times fall a hair short of round numbers. This much, in seconds or cycles, counts as having arrived.
constexpr double time_slack = 1e-9;

/// Adding this to a number below 2^51 rounds it to a whole one, and leaves that in the low bits of the sum.
constexpr double rounder = 0x1.8p52;

} // namespace ghost::nodes::values
