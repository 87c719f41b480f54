#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ghost::show {

/// One element of a JSON Patch.
struct Operation {
    enum class Kind : std::uint8_t { add, remove, replace, move, copy, test };

    Kind kind = Kind::add;
    std::string path;
    std::string from;
    std::string value; ///< JSON, as json::write spells it.

    // Members of our own, which other programs ignore.
    std::optional<std::string> before; ///< The key in front of which a new member of an object goes.
    std::string expect;                ///< In an inverse: the fingerprint of what was at `path` when it was made.

    std::string_view name() const;
    bool has_from() const { return kind == Kind::move || kind == Kind::copy; }
    bool has_value() const { return kind != Kind::remove && !has_from(); }
};

/// A short stand-in for a value spelled by json::write.
std::string fingerprint(std::string_view value);

/// Throws Unreadable.
std::vector<Operation> read_operations(std::string_view patch, std::string_view file);

enum class Layout : std::uint8_t { one_line, line_each };
std::string write_operations(std::span<const Operation> operations, Layout layout = Layout::one_line);

/// The keys and indices of a JSON Pointer. Throws Error.
using Pointer = std::vector<std::string>;
Pointer read_pointer(std::string_view path);

/// The pointer to `token` inside `path`.
std::string path_to(std::string_view path, std::string_view token);

} // namespace ghost::show
