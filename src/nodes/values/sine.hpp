#pragma once

#include "nodes/values/scalar.hpp"

#include <array>
#include <bit>
#include <cstdint>
#include <numbers>

/// Sine and cosine without branches or tables: they vectorise, and give the same bits on every machine.
namespace ghost::nodes::values {

struct Direction {
    double cos;
    double sin;
};

/// The direction at some quarter turns, which are in the low bits of `quarters`, plus `rest` radians of up to π/4.
inline Direction direction_from(double quarters, double rest) {
    // Reducing a huge angle leaves any rest at all. A constant limit would be compiled to branches.
    const double limit = 0.8 + (0 * rest);
    const double x = clamp(rest, -limit, limit);
    const double x2 = x * x;
    const double x4 = x2 * x2;
    const double x8 = x4 * x4;
    // Taylor series, whose next terms are below 1e-16. The terms are paired to shorten the chain of dependencies.
    const double sin_tail = (-1.0 / 6 + x2 * (1.0 / 120)) + x4 * (-1.0 / 5040 + x2 * (1.0 / 362880)) +
                            x8 * (-1.0 / 39916800 + x2 * (1.0 / 6227020800) - x4 * (1.0 / 1307674368000));
    const double cos_tail = (1.0 / 24 - x2 * (1.0 / 720)) + x4 * (1.0 / 40320 - x2 * (1.0 / 3628800)) +
                            x8 * (1.0 / 479001600 - x2 * (1.0 / 87178291200) + x4 * (1.0 / 20922789888000));
    const double sin = x + (x * x2 * sin_tail);
    const double cos = 1 + ((x4 * cos_tail) - (0.5 * x2));

    // Each quarter turn swaps the two, and every second one flips a sign.
    const auto quadrant = std::bit_cast<std::uint64_t>(quarters);
    const auto flip = [](double value, std::uint64_t sign) {
        return std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) ^ (sign << 63));
    };
    const bool swap = flip(1, quadrant) < 0; // A test of the bit itself does not vectorise.
    return {flip(swap ? sin : cos, (quadrant + 1) >> 1), flip(swap ? cos : sin, quadrant >> 1)};
}

/// Within 3e-16 up to 6e9 radians. Beyond, the error is about the spacing of doubles at that angle.
inline Direction of_radians(double angle) {
    // Cody and Waite's reduction. The first two parts of π/2 have 21 bits, so their products with 32 bits are exact.
    constexpr std::array parts{0x1.921fb0p+0, 0x1.5110a0p-22, 0x1.4611a62633146p-42};
    const double quarters = (angle * (2 / std::numbers::pi)) + rounder;
    const double whole = quarters - rounder;
    return direction_from(quarters, angle - (whole * parts[0]) - (whole * parts[1]) - (whole * parts[2]));
}

/// Exact at every quarter turn.
inline Direction of_turns(double angle) {
    const double quarters = (angle * 4) + rounder;
    const Direction direction = direction_from(quarters, ((angle * 4) - (quarters - rounder)) * (std::numbers::pi / 2));
    return {direction.cos + 0.0, direction.sin + 0.0}; // Turns -0 into 0.
}

/// The angle of a point, from 0 to 1.
inline double turns_of(double x, double y) { return fract(std::atan2(y, x) / (2 * std::numbers::pi)); }

} // namespace ghost::nodes::values
