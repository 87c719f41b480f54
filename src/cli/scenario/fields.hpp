#pragma once

#include "show/json_text.hpp"
#include "show/source.hpp"

#include <cstdint>
#include <span>

namespace ghost::cli::scenario {

/// The members of one checked JSON object. What is wrong throws show::Unreadable, with the line and column.
class Fields {
public:
    /// `name` starts each message, as in "step 3".
    Fields(show::Source& source, std::string_view object, std::string name);

    const std::string& name() const { return name_; }
    std::uint32_t line() const { return source_.line(object_); }

    /// Refuses any key but these, "comment" and those that start with "x-".
    void allow(std::span<const std::string_view> keys) const;

    /// Empty if absent.
    std::string_view json(std::string_view key) const { return show::json::find(members_, key); }
    bool has(std::string_view key) const { return !json(key).empty(); }
    std::string_view required(std::string_view key) const;

    std::optional<std::string> string(std::string_view key) const;
    std::optional<double> number(std::string_view key, double least, double most) const;
    std::optional<std::int64_t> integer(std::string_view key, std::int64_t least, std::int64_t most) const;
    bool flag(std::string_view key) const;
    std::vector<show::json::Member> list(std::string_view key) const;
    /// A list of `fewest` to `longest` whole numbers.
    std::vector<std::uint32_t> integers(std::string_view key, std::size_t fewest, std::size_t longest,
                                        std::uint32_t least, std::uint32_t most) const;

    /// `"key" must be EXPECTED, not VALUE`
    [[noreturn]] void mistyped(std::string_view key, std::string_view expected) const;
    /// Points at the key's value, or at the object if it has none.
    [[noreturn]] void refuse(std::string_view key, std::string_view message) const;

private:
    show::Source& source_;
    std::string_view object_;
    std::string name_;
    std::vector<show::json::Member> members_;
};

} // namespace ghost::cli::scenario
