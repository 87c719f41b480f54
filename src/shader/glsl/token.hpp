#pragma once

#include "shader/files.hpp"

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

namespace ghost::shader::glsl {

struct Place {
    std::uint32_t file = 0; ///< Of Sources. 0 is for what the host adds.
    std::uint32_t line = 1;
    std::uint32_t column = 1; ///< In characters.
};

struct Token {
    enum class Kind : std::uint8_t { name, number, symbol, string, stray };

    std::string text;
    Kind kind = Kind::symbol;
    bool starts_line = false;
    bool spaced = false;   ///< Space or a comment comes before it.
    bool expanded = false; ///< Names a macro, but came out of that macro.
    bool optional = false; ///< Part of a statement that is left out if it does not compile.
    Place place;
    std::string_view note; ///< The comment that follows on its line, without its marks.

    bool is_name() const { return kind == Kind::name; }
    bool operator==(std::string_view other) const { return text == other; }
};

using Tokens = std::vector<Token>;
using Run = std::span<const Token>;

/// The token at `index`, or an empty one if that is out of range.
const Token& at(Run tokens, std::size_t index);

/// The index of the bracket that matches the one at `index`, in either direction. The size if there is none.
std::size_t partner(Run tokens, std::size_t index);

/// Whether `word` is one of `words`, which are separated by single spaces.
bool among(std::string_view word, std::string_view words);

/// The files of one effect. Their texts stay where they are for as long as this does.
class Sources {
public:
    /// Returns its Place::file. Throws Error if it is UTF-16.
    std::uint32_t add(File file);
    const File& operator[](std::uint32_t file) const { return files_[file]; }

    /// "name:line:column: message".
    std::string describe(Place place, std::string_view message) const;
    [[noreturn]] void refuse(Place place, std::string_view message) const;

private:
    std::deque<File> files_{1};
};

} // namespace ghost::shader::glsl
