#pragma once

#include "nodes/values/scalar.hpp"

#include <bit>
#include <cstddef>
#include <cstdint>

namespace ghost::nodes::values {

/// A stream of random numbers that depends only on a seed and an index, and is the same on every machine. It is
/// SplitMix64 (Steele, Lea and Flood, 2014), started from a hash of the two.
class Dice {
public:
    Dice(double seed, double index) : state_(scramble(scramble(bits_of(seed) + step) + bits_of(index))) {}

    std::uint64_t bits() { return scramble(state_ += step); }

    /// From 0 up to, but not including, 1.
    double unit() { return std::bit_cast<double>((bits() >> 12) | std::bit_cast<std::uint64_t>(1.0)) - 1; }

    /// One of 0 to `count` - 1, for a count that fits 32 bits.
    std::size_t below(std::size_t count) { return ((bits() >> 32) * count) >> 32; }

private:
    static constexpr std::uint64_t step = 0x9e3779b97f4a7c15;

    /// Zeros and NaNs have more than one pattern of bits, which must not matter.
    static std::uint64_t bits_of(double x) { return std::bit_cast<std::uint64_t>(std::abs(x) > 0 ? x : 0.0); }

    static std::uint64_t scramble(std::uint64_t x) {
        x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
        x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
        return x ^ (x >> 31);
    }

    std::uint64_t state_;
};

} // namespace ghost::nodes::values
