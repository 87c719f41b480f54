#pragma once

#include "shader/glsl/token.hpp"

namespace ghost::shader::glsl {

/// Walks a text by characters and knows their places. The text is UTF-8, but a byte that is not counts as Latin-1.
/// Every kind of line end reads as '\n'.
class Cursor {
public:
    Cursor(std::string_view text, std::uint32_t file);

    bool done() const { return offset_ >= text_.size(); }
    char32_t peek() const { return character_; }
    void advance();
    /// Appends the character as UTF-8, and advances.
    void take(std::string& text);

    /// Whether the character is a space of any kind, a line end or a control character.
    bool at_blank() const;
    bool at_comment() const { return at("//") || at("/*"); }
    /// Passes the comment that starts here, but not the end of its line, and returns it without its marks.
    std::string_view take_comment(bool backslash_continues = false);
    /// Passes any backslashes that end their lines.
    void join_lines();
    bool at(std::string_view text) const { return rest().starts_with(text); }
    std::string_view rest() const { return text_.substr(offset_); }
    Place place() const { return place_; }

private:
    void decode();

    std::string_view text_;
    std::size_t offset_ = 0;
    std::size_t bytes_ = 0;
    char32_t character_ = 0;
    Place place_;
};

void append_utf8(std::string& text, char32_t character);

} // namespace ghost::shader::glsl
