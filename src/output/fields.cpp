#include "output/fields.hpp"

#include "base/nearest.hpp"
#include "show/operation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace ghost::output {
namespace {

namespace json = show::json;

/// How far outside its picture a place may lie.
constexpr double farthest = 16;

bool read_numbers(std::string_view value, std::span<float> target, double low, double high) {
    const std::vector<json::Member> elements = json::members(value);
    if (!json::is_array(value) || elements.size() != target.size()) {
        return false;
    }
    for (std::size_t index = 0; index < target.size(); ++index) {
        const std::optional<double> number = json::number(elements[index].value);
        if (!number || *number < low || *number > high) {
            return false;
        }
        target[index] = static_cast<float>(*number);
    }
    return true;
}

} // namespace

Fields::Fields(show::Source& source, std::string_view value, std::string path, Keys known)
    : source_(&source), value_(value), path_(std::move(path)), members_(json::members(value)) {
    if (!json::is_object(value)) {
        refuse("", fmt::format("{}must be an object, not {}", path_.empty() ? "a venue " : "", json::excerpt(value)));
    }
    for (const json::Member& member : members_) {
        const std::string key = json::unquote(member.key);
        if (known.size() != 0 && !std::ranges::contains(known, key) && key != "about" && !key.starts_with("x-")) {
            Nearest nearest(key);
            std::ranges::for_each(known, [&](std::string_view name) { nearest.offer(name); });
            const std::string hint = nearest.hint();
            source.refuse(member.key,
                          fmt::format("{}{}unknown key {}{}", path_, path_.empty() ? "" : ": ",
                                      json::excerpt(member.key),
                                      hint.empty() ? fmt::format("; there are {}", fmt::join(known, ", ")) : hint));
        }
    }
}

void Fields::refuse(std::string_view key, std::string_view message) const {
    const bool named = !key.empty() && has(key);
    const std::string path = named ? show::path_to(path_, key) : path_;
    source_->refuse(named ? (*this)[key] : value_, fmt::format("{}{}{}", path, path.empty() ? "" : ": ", message));
}

void Fields::expect(std::string_view key, std::string_view wanted) const {
    refuse(key, has(key) ? fmt::format("must be {}, not {}", wanted, json::excerpt((*this)[key]))
                         : fmt::format("\"{}\" is missing; it must be {}", key, wanted));
}

Fields Fields::object(std::string_view key, Keys known) const {
    Fields inner(*source_, has(key) ? (*this)[key] : "{}", show::path_to(path_, key), known);
    inner.value_ = has(key) ? inner.value_ : value_;
    return inner;
}

Fields Fields::member(const json::Member& member, Keys known) const {
    return {*source_, member.value, show::path_to(path_, json::unquote(member.key)), known};
}

std::vector<Fields> Fields::list(std::string_view key, Keys known) const {
    if (has(key) && !json::is_array((*this)[key])) {
        expect(key, "a list");
    }
    std::vector<Fields> objects;
    for (const json::Member& element : json::members((*this)[key])) {
        objects.emplace_back(*source_, element.value, fmt::format("{}/{}/{}", path_, key, objects.size()), known);
    }
    return objects;
}

void Fields::flag(std::string_view key, bool& target) const {
    if (const std::string_view value = (*this)[key]; value == "true" || value == "false") {
        target = value == "true";
    } else if (has(key)) {
        expect(key, "true or false");
    }
}

void Fields::text(std::string_view key, std::string& target) const {
    if (json::is_string((*this)[key])) {
        target = json::unquote((*this)[key]);
    } else if (has(key)) {
        expect(key, "a string");
    }
}

void Fields::number(std::string_view key, float& target, double low, double high) const {
    if (has(key)) {
        const std::optional<double> found = json::number((*this)[key]);
        if (!found || *found < low || *found > high) {
            expect(key, fmt::format("a number from {} to {}", low, high));
        }
        target = static_cast<float>(*found);
    }
}

void Fields::whole(std::string_view key, std::uint32_t& target, std::uint32_t low, std::uint32_t high) const {
    if (has(key)) {
        const double found = json::number((*this)[key]).value_or(-1);
        if (found < low || found > high || found != std::floor(found)) {
            expect(key, fmt::format("a whole number from {} to {}", low, high));
        }
        target = static_cast<std::uint32_t>(found);
    }
}

bool Fields::numbers(std::string_view key, std::span<float> target, double low, double high,
                     std::string_view shape) const {
    if (has(key) && !read_numbers((*this)[key], target, low, high)) {
        expect(key, fmt::format("{}, each from {} to {}", shape, low, high));
    }
    return has(key);
}

std::optional<glm::ivec2> Fields::pair(std::string_view key, int low, int high, std::string_view shape) const {
    std::array<float, 2> both{};
    if (!numbers(key, both, low, high, shape)) {
        return std::nullopt;
    }
    if (both[0] != std::floor(both[0]) || both[1] != std::floor(both[1])) {
        expect(key, fmt::format("{} in whole numbers", shape));
    }
    return glm::ivec2(both[0], both[1]);
}

std::vector<Point> Fields::points(std::string_view key, std::size_t least, std::size_t most) const {
    const std::vector<json::Member> elements = json::members((*this)[key]);
    const std::string count = least == most ? fmt::to_string(least) : fmt::format("{} to {}", least, most);
    if (!json::is_array((*this)[key])) {
        expect(key, fmt::format("a list of {} points, each [x, y]", count));
    }
    if (elements.size() < least || elements.size() > most) {
        refuse(key, fmt::format("must hold {} points, each [x, y], and holds {}", count, elements.size()));
    }
    std::vector<Point> found;
    found.reserve(elements.size());
    for (const json::Member& element : elements) {
        std::array<float, 2> place{};
        if (!read_numbers(element.value, place, -farthest, farthest)) {
            source_->refuse(element.value,
                            fmt::format("{}/{}/{}: a point must be [x, y], from [0, 0] at the top left to [1, 1] at "
                                        "the bottom right and never beyond {}, not {}",
                                        path_, key, found.size(), farthest, json::excerpt(element.value)));
        }
        found.emplace_back(place[0], place[1]);
    }
    return found;
}

void Fields::quad(std::string_view key, Quad& target) const {
    if (!has(key)) {
        return;
    }
    std::ranges::copy(points(key, 4, 4), target.begin());
    int turns = 0;
    for (std::size_t corner = 0; corner < 4; ++corner) {
        const Point in = target[(corner + 1) % 4] - target[corner];
        const Point out = target[(corner + 2) % 4] - target[(corner + 1) % 4];
        const float turn = (in.x * out.y) - (in.y * out.x);
        turns += std::abs(turn) < 1e-7F ? 0 : (turn > 0 ? 1 : -1);
    }
    if (std::abs(turns) != 4) {
        refuse(key, "the top left, top right, bottom right and bottom left must go round a convex shape, with no "
                    "three in a line");
    }
}

} // namespace ghost::output
