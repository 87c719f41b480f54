#pragma once

#include "shader/glsl/cursor.hpp"

namespace ghost::shader::glsl {

/// JSON as people type it. A value that is not there reads as null, so look-ups can be chained.
struct Loose {
    enum class Kind : std::uint8_t { null, word, string, list, object }; ///< A word is a number or a boolean.

    Kind kind = Kind::null;
    std::string key;  ///< In its object.
    std::string text; ///< UTF-8.
    std::vector<Loose> items;
    Place place;

    /// The last member of that name, in any case.
    const Loose& operator[](std::string_view name) const;
    /// The first of the two that is there.
    const Loose& either(std::string_view name, std::string_view other) const;
    explicit operator bool() const { return kind != Kind::null; }

    /// Whether the text is `other`, in any case.
    bool is(std::string_view other) const;
    /// Also from a boolean, or a string that holds either.
    std::optional<double> number() const;
    bool truth() const { return number().value_or(0) > 0; }
};

/// Reads one value. Comments, single quotes, keys without quotes, any number of commas, and numbers as C writes them
/// are taken. Throws Error at the place of what is not.
Loose read_loose(Cursor& cursor, const Sources& sources);

} // namespace ghost::shader::glsl
