#include "show/json_text.hpp"

#include "show/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <unordered_map>

namespace ghost::show::json {
namespace {

const char* past_string(const char* at) {
    for (++at; *at != '"'; ++at) {
        at += *at == '\\' ? 1 : 0;
    }
    return at + 1;
}

const char* past_spaces(const char* at, const char* end) { return std::find_if_not(at, end, is_space); }

/// For a value inside an object or array.
const char* past_value(const char* at) {
    for (int depth = 0;;) {
        const char letter = *at;
        if (depth == 0 && (letter == ',' || letter == ']' || letter == '}' || is_space(letter))) {
            return at;
        }
        depth += letter == '[' || letter == '{' ? 1 : 0;
        depth -= letter == ']' || letter == '}' ? 1 : 0;
        at = letter == '"' ? past_string(at) : at + 1;
    }
}

bool equal_objects(const std::vector<Member>& a, const std::vector<Member>& b) {
    std::unordered_map<std::string, std::string_view> values;
    for (const Member& member : b) {
        values.emplace(unquote(member.key), member.value);
    }
    return std::ranges::all_of(a, [&](const Member& member) {
        const auto found = values.find(unquote(member.key));
        return found != values.end() && equal(member.value, found->second);
    });
}

} // namespace

std::vector<Member> members(std::string_view value) {
    std::vector<Member> found;
    if (!is_object(value) && !is_array(value)) {
        return found;
    }
    const char* end = &value.back();
    for (const char* at = past_spaces(&value[1], end); at != end;) {
        Member& member = found.emplace_back();
        if (is_object(value)) {
            member.key = {at, past_string(at)};
            at = past_spaces(past_spaces(at + member.key.size(), end) + 1, end);
        }
        member.value = {at, past_value(at)};
        at = past_spaces(at + member.value.size(), end);
        at = at == end ? end : past_spaces(at + 1, end);
    }
    return found;
}

std::string_view find(const std::vector<Member>& members, std::string_view key) {
    const auto found = std::ranges::find_if(
        members, [&](const Member& member) { return !member.key.empty() && unquote(member.key) == key; });
    return found == members.end() ? "" : found->value;
}

std::optional<double> number(std::string_view value) {
    double parsed = 0; // Stays so for a number too small to tell from it.
    const auto result = std::from_chars(value.data(), value.data() + value.size(), parsed);
    return result.ec == std::errc::invalid_argument ? std::nullopt : std::optional(parsed);
}

std::string unquote(std::string_view string) {
    return string.contains('\\') ? unescape(string) : std::string(string.substr(1, string.size() - 2));
}

bool equal(std::string_view a, std::string_view b) {
    if (a == b) {
        return true;
    }
    if (const auto value = number(a)) {
        // Whole numbers can differ in digits that a double does not hold.
        const bool whole =
            a.find_first_of(".eE") == std::string_view::npos && b.find_first_of(".eE") == std::string_view::npos;
        return value == number(b) && (!whole || value == 0);
    }
    if (a.empty() || b.empty() || a[0] != b[0]) {
        return false;
    }
    if (is_string(a)) {
        return unquote(a) == unquote(b);
    }
    const auto in_a = members(a);
    const auto in_b = members(b);
    return is_array(a) ? std::ranges::equal(in_a, in_b, equal, &Member::value, &Member::value)
                       : in_a.size() == in_b.size() && equal_objects(in_a, in_b);
}

void write(std::string& out, std::string_view value) {
    const char* end = value.data() + value.size();
    const char* run = value.data(); // Text that is already as it should be is copied in one piece.
    for (const char* at = run; at != end;) {
        if (*at == '"') {
            const std::string_view string(at, past_string(at));
            const char* after = past_spaces(at + string.size(), end);
            if (after != end && *after == ':' && string.contains('\\')) {
                out.append(run, at);
                write_string(out, unescape(string));
                run = at + string.size();
            }
            at += string.size();
        } else if (*at == ',' || *at == ':') {
            if (*++at == ' ') {
                ++at;
            } else {
                out.append(run, at) += ' ';
                run = at;
            }
        } else if (is_space(*at)) {
            out.append(run, at);
            run = at = past_spaces(at, end);
        } else {
            ++at;
        }
    }
    out.append(run, end);
}

void write_string(std::string& out, std::string_view text) {
    constexpr std::string_view special = "\"\\\n\r\t";
    out += '"';
    for (const char letter : text) {
        if (letter != '"' && letter != '\\' && static_cast<unsigned char>(letter) >= ' ') {
            out += letter;
        } else if (const std::size_t which = special.find(letter); which != std::string_view::npos) {
            out += {'\\', R"("\nrt)"[which]};
        } else {
            out += fmt::format("\\u{:04x}", static_cast<int>(letter));
        }
    }
    out += '"';
}

void write_member(std::string& out, std::string_view key, std::string_view value) {
    write_string(out, key);
    out += ": ";
    write(out, value);
}

std::string excerpt(std::string_view value) {
    std::string out;
    write(out, value);
    std::size_t length = 60;
    if (out.size() <= length) {
        return out;
    }
    while ((out[length] & 0xC0) == 0x80) { // Not in the middle of a character.
        --length;
    }
    return out.substr(0, length) + "...";
}

} // namespace ghost::show::json
