#include "output/dmx/universes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace ghost::output::dmx {

const Universes::Curve& Universes::curve(float gamma) {
    const float rounded = std::round(gamma * 100) / 100;
    const auto [entry, first] = curves_.try_emplace(rounded);
    for (std::size_t step = 0; first && step < steps; ++step) {
        entry->second[step] = 255 * std::pow(static_cast<float>(step) / (steps - 1), rounded);
    }
    return entry->second;
}

std::string Universes::add(const Fixture& fixture) {
    constexpr std::size_t most_universes = 8192;
    if (addresses_.insert(fixture.address); addresses_.size() > most::addresses) {
        return fmt::format("the fixtures are over the limit of {} addresses", most::addresses);
    }
    Run run{
        .fixture = fixture.name, .width = fixture.order.size(), .gain = fixture.gain, .curve = &curve(fixture.gamma)};
    std::ranges::transform(fixture.order, run.order.begin(), [](char letter) {
        return static_cast<std::uint8_t>(std::string_view("rgbw").find(letter));
    });
    Route route{fixture.address, fixture.port, fixture.protocol, fixture.universe};
    for (std::size_t left = fixture.lamps.size(), first = fixture.channel - 1; left > 0; ++route.number, first = 0) {
        if (route.number > last_universe(fixture.protocol)) {
            return fmt::format("its pixels run past the last universe, {}", last_universe(fixture.protocol));
        }
        const std::size_t count =
            std::min({left, std::size_t{fixture.pixels_per_universe}, (slots - first) / run.width});
        Universe& universe = universes_[route];
        if (universes_.size() > most_universes) {
            return fmt::format("the fixtures are over the limit of {} universes", most_universes);
        }
        for (std::size_t slot = first; slot < first + (count * run.width); ++slot) {
            if (universe.taken[slot]) {
                const auto holds = [&](const Run& other) {
                    return other.universe == &universe && &other.levels.front() <= &universe.levels[slot] &&
                           &universe.levels[slot] <= &other.levels.back();
                };
                return fmt::format("\"{}\" has channel {} of universe {} at that address",
                                   std::ranges::find_if(runs_, holds)->fixture, slot + 1, route.number);
            }
            universe.taken[slot] = true;
        }
        universe.priority = std::max(universe.priority, fixture.priority);
        universe.sync |= fixture.sync;
        run.universe = &universe;
        run.levels = std::span(universe.levels).subspan(first, count * run.width);
        run.first_lamp = std::exchange(lamps_, lamps_ + count);
        runs_.push_back(run);
        left -= count;
    }
    return "";
}

void Universes::fill(std::span<const Color> colors, double level) {
    const auto scale = static_cast<std::uint32_t>(std::lround(level * (steps - 1) * 16));
    for (const Run& run : runs_) {
        if (colors.empty()) {
            std::ranges::fill(run.levels, 0);
            continue;
        }
        const Curve& curve = *run.curve;
        const auto light_of = [&](std::uint32_t code) { return curve[((code * scale) + (1U << 19)) >> 20]; };
        const Color* color = &colors[run.first_lamp];
        for (std::size_t slot = 0; slot < run.levels.size(); slot += run.width, ++color) {
            std::array<float, 4> light{light_of(color->red) * run.gain.x, light_of(color->green) * run.gain.y,
                                       light_of(color->blue) * run.gain.z, 0};
            if (run.width == 1) {
                light[3] = (0.2126F * light[0]) + (0.7152F * light[1]) + (0.0722F * light[2]);
            } else if (run.width == 4) { // The white LED takes over what the three have in common.
                light[3] = std::min({light[0], light[1], light[2]});
                light = {light[0] - light[3], light[1] - light[3], light[2] - light[3], light[3]};
            }
            for (std::size_t channel = 0; channel < run.width; ++channel) {
                // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative
                run.levels[slot + channel] = static_cast<std::uint8_t>(light[run.order[channel]] + 0.5F);
            }
        }
    }
}

} // namespace ghost::output::dmx
