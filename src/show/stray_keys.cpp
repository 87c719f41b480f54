#include "show/stray_keys.hpp"

#include "base/nearest.hpp"
#include "show/json_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace ghost::show {
namespace {

/// What people and editors attach to a node.
constexpr auto annotations = std::to_array<std::string_view>(
    {"position", "pos", "label", "name", "title", "comment", "note", "notes", "description", "group", "tags", "id"});

bool is_wire(std::string_view value) {
    if (!value.contains("\"from\"")) {
        return false;
    }
    const auto members = json::members(value);
    return json::is_array(value) ? is_wire(members[0].value) : json::is_string(json::find(members, "from"));
}

bool could_name_a_pin(std::string_view key) {
    return !key.empty() && key[0] >= 'a' && key[0] <= 'z' && !key.starts_with("x_") &&
           key.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string_view::npos;
}

} // namespace

std::string near_miss(std::string_view key, const std::vector<std::string_view>& known) {
    if (std::ranges::contains(known, key)) {
        return "";
    }
    Nearest nearest(key);
    for (const std::string_view name : known) {
        nearest.offer(name);
    }
    const std::string hint = nearest.hint();
    return hint.empty() ? "" : fmt::format("unknown key \"{}\"{}", key, hint);
}

std::string stray_node_key(std::string_view key, std::string_view value) {
    const bool wire = is_wire(value);
    if (!wire && std::ranges::contains(annotations, key)) {
        return "";
    }
    static const std::vector<std::string_view> known{"type", "inputs"};
    // "time" is near "type", but only a string can be a mistyped type, and only an object can be the inputs.
    if (!wire && (json::is_string(value) || json::is_object(value))) {
        if (std::string warning = near_miss(key, known); !warning.empty()) {
            return warning;
        }
    }
    const bool literal = value != "null" && (json::is_string(value) || !value.contains('{'));
    if (wire || (literal && could_name_a_pin(key))) {
        return fmt::format(R"("{}" has no effect beside "type"; if it is a pin, it belongs under "inputs")", key);
    }
    return "";
}

} // namespace ghost::show
