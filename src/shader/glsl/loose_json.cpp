#include "shader/glsl/loose_json.hpp"

#include "shader/glsl/limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ranges>

namespace ghost::shader::glsl {
namespace {

bool same_letters(std::string_view a, std::string_view b) {
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; };
    return std::ranges::equal(a, b, {}, lower, lower);
}

class Parser {
public:
    Parser(Cursor& cursor, const Sources& sources) : cursor_(cursor), sources_(sources) {}

    Loose value(std::size_t depth) {
        skip(U"");
        Loose result{.place = cursor_.place()};
        if (depth > limits::nesting) {
            sources_.refuse(result.place, fmt::format("the JSON is nested more than {} deep", limits::nesting));
        }
        if (next_in(U"[{")) {
            container(result, depth);
        } else if (next_in(U"\"'\u201c\u201d")) {
            result.kind = Loose::Kind::string;
            result.text = quoted();
        } else {
            while (!cursor_.done() && !cursor_.at_blank() && !next_in(U",:[]{}\"/*;")) {
                cursor_.take(result.text);
            }
            if (result.text.empty()) {
                sources_.refuse(result.place, "the JSON lacks a value or a closing bracket here");
            }
            result.kind = result.is("null") ? Loose::Kind::null : Loose::Kind::word;
        }
        return result;
    }

private:
    bool next_in(std::u32string_view characters) const { return characters.contains(cursor_.peek()); }

    void skip(std::u32string_view also) {
        while (cursor_.at_blank() || next_in(also) || cursor_.at_comment()) {
            cursor_.at_comment() ? void(cursor_.take_comment()) : cursor_.advance();
        }
    }

    void container(Loose& result, std::size_t depth) {
        const bool object = cursor_.peek() == '{';
        result.kind = object ? Loose::Kind::object : Loose::Kind::list;
        cursor_.advance();
        for (skip(U",;"); cursor_.peek() != (object ? U'}' : U']'); skip(U",;")) {
            std::string key;
            if (object) {
                key = value(depth + 1).text;
                skip(U"");
                if (cursor_.peek() != ':') {
                    sources_.refuse(cursor_.place(), "the JSON lacks a ':' here");
                }
                cursor_.advance();
            }
            result.items.push_back(value(depth + 1));
            result.items.back().key = std::move(key);
        }
        cursor_.advance();
    }

    std::string quoted() {
        const Place start = cursor_.place();
        const std::u32string_view ends = next_in(U"\"") ? U"\"" : next_in(U"'") ? U"'" : U"\"\u201c\u201d";
        std::string text;
        for (cursor_.advance(); !next_in(ends);) {
            if (cursor_.done()) {
                sources_.refuse(start, "this string has no end");
            }
            cursor_.peek() == '\\' ? escape(text) : cursor_.take(text);
        }
        cursor_.advance();
        return text;
    }

    void escape(std::string& text) {
        char32_t character = code_unit();
        if (character >= 0xd800 && character < 0xdc00 && cursor_.at("\\u")) {
            character = 0x10000 + ((character & 0x3ff) << 10 | (code_unit() & 0x3ff));
        }
        append_utf8(text, character >= 0xd800 && character < 0xe000 ? U'\ufffd' : character);
    }

    char32_t code_unit() {
        cursor_.advance();
        const char32_t letter = cursor_.peek();
        cursor_.advance();
        if (const std::size_t which = std::u32string_view(U"bfnrt").find(letter); which != std::string::npos) {
            return U"\b\f\n\r\t"[which];
        }
        const std::string_view digits = cursor_.rest().substr(0, 4);
        std::uint32_t unit = 0;
        if (letter != 'u' || std::from_chars(digits.begin(), digits.end(), unit, 16).ptr - digits.begin() != 4) {
            return letter;
        }
        for (int digit = 0; digit < 4; ++digit) {
            cursor_.advance();
        }
        return unit;
    }

    Cursor& cursor_;
    const Sources& sources_;
};

} // namespace

const Loose& Loose::operator[](std::string_view name) const {
    static const Loose none;
    for (const Loose& item : items | std::views::reverse) {
        if (same_letters(item.key, name)) {
            return item;
        }
    }
    return none;
}

const Loose& Loose::either(std::string_view name, std::string_view other) const {
    return (*this)[name] ? (*this)[name] : (*this)[other];
}

bool Loose::is(std::string_view other) const { return same_letters(text, other); }

std::optional<double> Loose::number() const {
    if (is("true") || is("yes") || is("false") || is("no")) {
        return is("true") || is("yes");
    }
    const std::string_view digits = std::string_view(text).substr(std::min(text.size(), text.find_first_not_of(" +")));
    double value = 0;
    const bool read = std::from_chars(digits.begin(), digits.end(), value).ec == std::errc();
    return read && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

Loose read_loose(Cursor& cursor, const Sources& sources) { return Parser(cursor, sources).value(0); }

} // namespace ghost::shader::glsl
