#include "shader/glsl/cursor.hpp"

#include <bit>

namespace ghost::shader::glsl {

Cursor::Cursor(std::string_view text, std::uint32_t file)
    : text_(text), offset_(text.starts_with("\xef\xbb\xbf") ? 3 : 0), place_{file} {
    decode();
}

void Cursor::advance() {
    if (character_ == '\n') {
        ++place_.line;
        place_.column = 0;
    }
    ++place_.column;
    offset_ += bytes_;
    decode();
}

void Cursor::take(std::string& text) {
    append_utf8(text, character_);
    advance();
}

bool Cursor::at_blank() const {
    const char32_t c = character_;
    return !done() && (c <= ' ' || (c >= 0x7f && c <= 0xa0) || (c >= 0x2000 && c <= 0x200f) ||
                       (c >= 0x2028 && c <= 0x202f) || c == 0x2060 || c == 0x3000 || c == 0xfeff);
}

std::string_view Cursor::take_comment(bool backslash_continues) {
    const bool block = at("/*");
    advance();
    advance();
    const std::size_t start = offset_;
    for (;; advance()) {
        if (backslash_continues) {
            join_lines();
        }
        if (done() || (block ? at("*/") : character_ == '\n')) {
            break;
        }
    }
    const std::string_view comment = text_.substr(start, offset_ - start);
    if (block) {
        advance();
        advance();
    }
    return comment;
}

void Cursor::join_lines() {
    while (character_ == '\\' && (at("\\\n") || at("\\\r"))) {
        advance();
        advance();
    }
}

void Cursor::decode() {
    const auto first = static_cast<unsigned char>(done() ? 0 : text_[offset_]);
    character_ = first;
    bytes_ = done() ? 0 : 1;
    if (first == '\r') {
        character_ = '\n';
        bytes_ = at("\r\n") ? 2 : 1;
    }
    const auto length = static_cast<std::size_t>(std::countl_one(first));
    if (length < 2 || length > 4 || length > text_.size() - offset_) {
        return;
    }
    char32_t whole = first & (0x7fU >> length);
    for (const char next : text_.substr(offset_ + 1, length - 1)) {
        if ((next & 0xc0) != 0x80) {
            return;
        }
        whole = whole << 6 | (next & 0x3f);
    }
    if (whole > 0x10ffff || (whole >= 0xd800 && whole < 0xe000)) {
        return;
    }
    character_ = whole;
    bytes_ = length;
}

void append_utf8(std::string& text, char32_t character) {
    if (character < 0x80) {
        text += static_cast<char>(character);
        return;
    }
    int more = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    text += static_cast<char>(0xff80 >> more | character >> (6 * more));
    while (more-- > 0) {
        text += static_cast<char>(0x80 | (character >> (6 * more) & 0x3f));
    }
}

} // namespace ghost::shader::glsl
