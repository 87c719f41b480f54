#pragma once

#include "nodes/values/scalar.hpp"
#include "nodes/values/wide.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace ghost::nodes::values {

/// Gradient noise (Ken Perlin, 2002) with hashed gradients, at a run of points at once so that it vectorises. Cells are
/// found in doubles, so it stays smooth however far time has run; within a cell floats are enough. It repeats after
/// 2^32 cells.
template <std::size_t Dimensions, bool WithSlope>
struct NoiseRun {
    static constexpr std::size_t most = 64;
    template <typename T>
    using Lanes = std::array<T, most>;

    std::size_t size;
    std::array<Lanes<double>, Dimensions> point;
    Lanes<std::uint32_t> seed;
    Lanes<float> value;                         ///< Its standard deviation is about 0.2.
    std::array<Lanes<float>, Dimensions> slope; ///< Of the value along each axis, if WithSlope.

    /// Sets the value and slope. Each octave is twice as fine as the last, and `roughness` times as strong. Each
    /// `field` is an unrelated noise.
    void sample(std::uint32_t field, int octaves, double roughness) {
        std::fill_n(value.begin(), size, 0.0F);
        for (Lanes<float>& along : slope) {
            std::fill_n(along.begin(), WithSlope ? size : 0, 0.0F);
        }
        double power = 0;
        for (int octave = 0; octave < octaves; ++octave) {
            power = 1 + (power * roughness * roughness);
        }
        double strength = 1 / std::sqrt(power);
        double frequency = 1;
        for (int octave = 0; octave < octaves; ++octave, strength *= roughness, frequency *= 2) {
            run_wide([=, this] {
                add_octave(scramble((field << 8) + octave + 1), frequency, static_cast<float>(strength));
            });
        }
    }

private:
    static constexpr std::array<std::uint32_t, 4> strides{0x8da6b343, 0xd8163841, 0xcb1ab31f, 0x9e3779b1};

    /// MurmurHash3's finaliser.
    static std::uint32_t scramble(std::uint32_t x) {
        x = (x ^ (x >> 16)) * 0x85ebca6b;
        x = (x ^ (x >> 13)) * 0xc2b2ae35;
        return x ^ (x >> 16);
    }

    void add_octave(std::uint32_t salt, double frequency, float strength) {
        for (std::size_t at = 0; at < size; ++at) {
            cell_[at] = seed[at] + salt;
        }
        for (std::size_t axis = 0; axis < Dimensions; ++axis) {
            // The noise is 0 on the lattice, so that is moved off the whole numbers and off the other octaves'.
            const double offset = 0.25 + (scramble(salt + strides[axis]) * 0x1p-33);
            for (std::size_t at = 0; at < size; ++at) {
                const double x = (point[axis][at] * frequency) + offset;
                const double whole = std::floor(x);
                cell_[at] += static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(whole + rounder)) * strides[axis];
                const auto t = static_cast<float>(saturate(x - whole));
                within_[axis][at] = t;
                fade_[axis][at] = t * t * t * (10 + (t * ((6 * t) - 15)));
            }
        }
        for (std::uint32_t corner = 0; corner < 1U << Dimensions; ++corner) {
            add_corner(corner, strength, strength * static_cast<float>(frequency));
        }
    }

    void add_corner(std::uint32_t corner, float strength, float steepness) {
        std::uint32_t stride = 0;
        std::array<float, Dimensions> far{}; // 1 on the axes along which this corner is the cell's far one.
        for (std::size_t axis = 0; axis < Dimensions; ++axis) {
            far[axis] = static_cast<float>((corner >> axis) & 1);
            stride += ((corner >> axis) & 1) * strides[axis];
        }
        for (std::size_t at = 0; at < size; ++at) {
            const std::uint32_t hash = scramble(cell_[at] + stride);
            std::array<float, Dimensions> gradient{};
            std::array<float, Dimensions> weights{};
            float height = 0;
            float weight = 1;
#pragma GCC unroll 4
            for (std::size_t axis = 0; axis < Dimensions; ++axis) {
                gradient[axis] = static_cast<float>(static_cast<std::int32_t>(hash << (8 * axis))) * 0x1p-31F;
                weights[axis] = std::abs(1 - far[axis] - fade_[axis][at]);
                height += gradient[axis] * (within_[axis][at] - far[axis]);
                weight *= weights[axis];
            }
            value[at] += strength * weight * height;
            if constexpr (WithSlope) {
#pragma GCC unroll 4
                for (std::size_t axis = 0; axis < Dimensions; ++axis) {
                    const float bump = within_[axis][at] * (1 - within_[axis][at]);
                    float weight_slope = ((60 * far[axis]) - 30) * bump * bump;
#pragma GCC unroll 4
                    for (std::size_t other = 0; other < Dimensions; ++other) {
                        weight_slope *= other == axis ? 1 : weights[other];
                    }
                    slope[axis][at] += steepness * ((weight * gradient[axis]) + (weight_slope * height));
                }
            }
        }
    }

    Lanes<std::uint32_t> cell_;
    std::array<Lanes<float>, Dimensions> within_;
    std::array<Lanes<float>, Dimensions> fade_;
};

} // namespace ghost::nodes::values
