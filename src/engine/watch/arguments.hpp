#pragma once

#include "base/error.hpp"
#include "engine/command.hpp"
#include "show/json_text.hpp"

#include <fmt/format.h>

#include <cmath>

namespace ghost::engine {

/// A list argument's strings. Throws Error if there are too many, or it holds anything else.
inline std::vector<std::string> strings_of(const Call& call, std::string_view name, std::size_t most) {
    std::vector<std::string> strings;
    for (const show::json::Member& member : show::json::members(call.json(name))) {
        if (!show::json::is_string(member.value) || strings.size() == most) {
            fail("\"{}\" must be a list of at most {} strings", name, most);
        }
        strings.push_back(show::json::unquote(member.value));
    }
    return strings;
}

/// Empty if the argument is absent. Throws Error unless it is so many numbers.
inline std::vector<double> numbers_of(const Call& call, std::string_view name, std::size_t count) {
    std::vector<double> numbers;
    const auto members = show::json::members(call.json(name));
    for (const show::json::Member& member : members) {
        if (const auto number = show::json::number(member.value); number && std::abs(*number) < 1e9) {
            numbers.push_back(*number);
        }
    }
    if (!call.json(name).empty() && (numbers.size() != count || members.size() != count)) {
        fail("\"{}\" must be a list of {} numbers", name, count);
    }
    return numbers;
}

inline std::string json_string(std::string_view text) {
    std::string json;
    show::json::write_string(json, text);
    return json;
}

} // namespace ghost::engine
