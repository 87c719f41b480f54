#pragma once

#include "shader/files.hpp"

#include <cstdint>
#include <map>
#include <vector>

namespace ghost::shader::wgsl {

/// Both count from 1, and columns in characters.
struct Place {
    std::uint32_t line = 1;
    std::uint32_t column = 1;
};

/// Something that the module or a struct declares.
struct Declaration {
    std::string name;
    Place place;
    /// Its other words, those of attributes included, as far as its body.
    std::vector<std::string> words;
    std::vector<std::string> comments; ///< On its own lines. For a function, also on the line above.
    std::vector<Declaration> members;

    bool has(std::string_view word) const;
};

/// What can be told of a module without compiling it. Of one that is not valid, that may be nonsense.
struct Outline {
    /// Throws Error for bytes that are not UTF-8, outside comments.
    explicit Outline(const File& file);

    const Declaration* find(std::string_view name) const;
    /// The member that a path such as `u.lights[1].color` names, or the variable for a path without dots.
    const Declaration* follow(std::string_view path) const;
    /// Throws Error as "file:line:column: message".
    [[noreturn]] void fail_at(Place place, std::string_view message) const;

    std::string file_name;
    /// For naga: UTF-8 with plain line ends and blanks for comments, and each word where it was.
    std::string text;
    std::vector<Declaration> declarations;

private:
    const Declaration* struct_of(const Declaration& typed) const;

    std::map<std::string, std::size_t, std::less<>> places_; ///< In `declarations`.
};

} // namespace ghost::shader::wgsl
