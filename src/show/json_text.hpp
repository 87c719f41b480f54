#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Work on JSON that has been checked already, as text, so that spellings and order survive. A value has no space
/// around it.
namespace ghost::show::json {

constexpr std::string_view spaces = " \t\r\n";

constexpr bool is_space(char letter) { return letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t'; }
constexpr bool is_object(std::string_view value) { return value.starts_with('{'); }
constexpr bool is_array(std::string_view value) { return value.starts_with('['); }
constexpr bool is_string(std::string_view value) { return value.starts_with('"'); }

struct Member {
    std::string_view key; ///< As written, quotes included. Empty in an array.
    std::string_view value;
};

/// The members of an object or the elements of an array; nothing for any other value.
std::vector<Member> members(std::string_view value);

/// The value under `key`, or empty.
std::string_view find(const std::vector<Member>& members, std::string_view key);

std::optional<double> number(std::string_view value);
std::string unquote(std::string_view string);

/// As RFC 6902 compares: spelling and the order of members do not count.
bool equal(std::string_view a, std::string_view b);

/// Appends a value on one line, with a space after each comma and colon. Keys take their plainest spelling, which is
/// the one that a JSON Pointer can restore; all else keeps its own.
void write(std::string& out, std::string_view value);
void write_string(std::string& out, std::string_view text);
void write_member(std::string& out, std::string_view key, std::string_view value);

/// The start of a value, for a message.
std::string excerpt(std::string_view value);

} // namespace ghost::show::json
