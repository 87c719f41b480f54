#pragma once

#include "output/venue.hpp"

#include <bitset>
#include <map>
#include <set>
#include <span>

namespace ghost::output::dmx {

constexpr std::uint32_t slots = 512;

constexpr std::uint32_t last_universe(Protocol protocol) { return protocol == Protocol::sacn ? 63999 : 32767; }

/// An LED's colour as the picture has it: encoded, in 16 bits.
struct Color {
    std::uint16_t red, green, blue, spare;
};

/// Where a universe goes.
struct Route {
    std::uint32_t address;
    std::uint16_t port;
    Protocol protocol;
    std::uint32_t number;

    auto operator<=>(const Route&) const = default;
};

struct Universe {
    std::array<std::uint8_t, slots> levels{};
    std::bitset<slots> taken;
    std::uint32_t priority = 0;
    bool sync = false;
};

/// The channels that fixtures take, and their levels. A pixel is never split between two universes.
class Universes {
public:
    Universes() = default;
    Universes(Universes&&) = default;
    Universes& operator=(Universes&&) = default;

    /// Returns why it does not fit, or nothing.
    std::string add(const Fixture& fixture);

    /// `colors` has one for each lamp that has been added, or none for black.
    void fill(std::span<const Color> colors, double level);

    const std::map<Route, Universe>& all() const { return universes_; }

private:
    static constexpr std::size_t steps = 4096;
    using Curve = std::array<float, steps>; ///< From encoded values to light, which runs to 255.

    /// The part of a fixture that is in one universe.
    struct Run {
        std::string fixture;
        const Universe* universe;
        std::span<std::uint8_t> levels;
        std::size_t first_lamp;
        std::array<std::uint8_t, 4> order; ///< For each channel of a pixel, its place in "rgbw".
        std::size_t width;
        glm::vec3 gain;
        const Curve* curve;
    };

    const Curve& curve(float gamma);

    std::map<Route, Universe> universes_;
    std::map<float, Curve> curves_;
    std::set<std::uint32_t> addresses_;
    std::vector<Run> runs_;
    std::size_t lamps_ = 0;
};

} // namespace ghost::output::dmx
