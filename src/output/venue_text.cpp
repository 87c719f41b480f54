#include "output/venue_text.hpp"

#include "base/error.hpp"
#include "show/json_text.hpp"
#include "show/operation.hpp"

#include <map>
#include <utility>

namespace ghost::output {
namespace {

namespace json = show::json;

void write_indented(std::string& out, std::string_view value, std::size_t depth) {
    constexpr std::size_t deepest = 3;
    const std::vector<json::Member> members = json::members(value);
    if (!json::is_object(value) || members.empty() || depth == deepest) {
        return json::write(out, value);
    }
    for (const char* before = "{\n"; const json::Member& member : members) {
        out.append(std::exchange(before, ",\n")).append(2 * (depth + 1), ' ');
        json::write_string(out, json::unquote(member.key));
        write_indented(out.append(": "), member.value, depth + 1);
    }
    out.append("\n").append(2 * depth, ' ').append("}");
}

/// An empty value is one that is absent.
bool same(std::string_view a, std::string_view b) { return a.empty() || b.empty() ? a == b : json::equal(a, b); }

} // namespace

std::string one_line(std::string_view file_text) {
    const std::size_t first = file_text.find('{');
    std::string out;
    json::write(out, file_text.substr(first, file_text.rfind('}') + 1 - first));
    return out;
}

std::string saved_form(std::string_view value) {
    std::string out;
    write_indented(out, value, 0);
    return out + '\n';
}

std::string merge(std::string_view base, std::string_view ours, std::string_view theirs, const std::string& path) {
    if (same(base, ours) || same(ours, theirs)) {
        return std::string(theirs);
    }
    if (same(base, theirs)) {
        return std::string(ours);
    }
    if (!json::is_object(ours) || !json::is_object(theirs)) {
        throw Error(path);
    }
    const std::array sides{theirs, ours, json::is_object(base) ? base : "{}"};
    std::vector<std::string> keys;
    std::map<std::string, std::array<std::string_view, 3>> values;
    for (std::size_t side = 0; side < sides.size(); ++side) {
        for (const json::Member& member : json::members(sides[side])) {
            const auto [entry, first] = values.try_emplace(json::unquote(member.key));
            entry->second[side] = member.value;
            if (first) {
                keys.push_back(entry->first);
            }
        }
    }
    std::string out = "{";
    for (const std::string& key : keys) {
        const auto& [their, our, old] = values[key];
        if (const std::string value = merge(old, our, their, show::path_to(path, key)); !value.empty()) {
            json::write_member(out.append(out.size() > 1 ? ", " : ""), key, value);
        }
    }
    return out + '}';
}

} // namespace ghost::output
