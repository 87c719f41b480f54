#include "cli/scenario/fields.hpp"

#include "base/nearest.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace ghost::cli::scenario {
namespace {

namespace text = show::json;

bool is_whole(std::string_view value, std::int64_t least, std::int64_t most) {
    const auto number = text::number(value);
    return number && *number == std::floor(*number) && *number >= static_cast<double>(least) &&
           *number <= static_cast<double>(most);
}

} // namespace

Fields::Fields(show::Source& source, std::string_view object, std::string name)
    : source_(source), object_(object), name_(std::move(name)), members_(text::members(object)) {
    if (!text::is_object(object)) {
        refuse("", "expected an object, not " + text::excerpt(object));
    }
}

void Fields::allow(std::span<const std::string_view> keys) const {
    for (const text::Member& member : members_) {
        const std::string key = text::unquote(member.key);
        if (key != "comment" && !key.starts_with("x-") && !std::ranges::contains(keys, key)) {
            Nearest nearest(key);
            std::ranges::for_each(keys, [&](std::string_view known) { nearest.offer(known); });
            nearest.offer("comment");
            const std::string hint = nearest.hint();
            refuse(key, fmt::format("unknown key {}{}", text::excerpt(member.key),
                                    hint.empty() ? fmt::format("; it takes {}", fmt::join(keys, ", ")) : hint));
        }
    }
}

std::string_view Fields::required(std::string_view key) const {
    if (!has(key)) {
        refuse(key, fmt::format("\"{}\" is missing", key));
    }
    return json(key);
}

std::optional<std::string> Fields::string(std::string_view key) const {
    if (has(key) && (!text::is_string(json(key)) || json(key).size() == 2)) {
        mistyped(key, "a string that is not empty");
    }
    return has(key) ? std::optional(text::unquote(json(key))) : std::nullopt;
}

std::optional<double> Fields::number(std::string_view key, double least, double most) const {
    const auto value = text::number(json(key));
    if (has(key) && (!value || *value < least || *value > most)) {
        mistyped(key, fmt::format("a number from {} to {}", least, most));
    }
    return value;
}

std::optional<std::int64_t> Fields::integer(std::string_view key, std::int64_t least, std::int64_t most) const {
    if (has(key) && !is_whole(json(key), least, most)) {
        mistyped(key, fmt::format("a whole number from {} to {}", least, most));
    }
    return text::number(json(key));
}

bool Fields::flag(std::string_view key) const {
    if (has(key) && json(key) != "true" && json(key) != "false") {
        mistyped(key, "true or false");
    }
    return json(key) == "true";
}

std::vector<text::Member> Fields::list(std::string_view key) const {
    if (has(key) && !text::is_array(json(key))) {
        mistyped(key, "a list");
    }
    return text::members(json(key));
}

std::vector<std::uint32_t> Fields::integers(std::string_view key, std::size_t fewest, std::size_t longest,
                                            std::uint32_t least, std::uint32_t most) const {
    const auto elements = text::members(json(key));
    std::vector<std::uint32_t> numbers;
    for (const text::Member& element : elements) {
        if (element.key.empty() && is_whole(element.value, least, most)) {
            numbers.push_back(static_cast<std::uint32_t>(text::number(element.value).value_or(0)));
        }
    }
    if (numbers.size() != elements.size() || numbers.size() < fewest || numbers.size() > longest) {
        mistyped(key, fmt::format("a list of {}{} whole numbers from {} to {}", fewest,
                                  fewest == longest ? "" : fmt::format(" or {}", longest), least, most));
    }
    return numbers;
}

void Fields::mistyped(std::string_view key, std::string_view expected) const {
    refuse(key, fmt::format("\"{}\" must be {}, not {}", key, expected, text::excerpt(json(key))));
}

void Fields::refuse(std::string_view key, std::string_view message) const {
    source_.refuse(has(key) ? json(key) : object_, fmt::format("{}{}{}", name_, name_.empty() ? "" : ": ", message));
}

} // namespace ghost::cli::scenario
