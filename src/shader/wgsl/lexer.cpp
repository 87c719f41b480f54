#include "shader/wgsl/lexer.hpp"

#include "show/reader.hpp"

#include <algorithm>

namespace ghost::shader::wgsl {
namespace {

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

bool is_in_word(char byte) {
    const auto code = static_cast<unsigned char>(byte);
    return code >= 0x80 || std::isalnum(code) != 0 || byte == '_';
}

/// Block comments nest. One that never ends is left for the compiler to find, and has no length.
std::size_t comment_length(std::string_view rest) {
    if (rest.starts_with("//")) {
        return std::min(rest.find_first_of("\r\n"), rest.size());
    }
    std::size_t depth = 0;
    for (std::size_t at = 0; at < rest.size() && rest.starts_with("/*"); ++at) {
        if (const std::string_view mark = rest.substr(at, 2); mark == "/*" || mark == "*/") {
            depth = mark == "/*" ? depth + 1 : depth - 1;
            ++at;
        }
        if (depth == 0) {
            return at + 1;
        }
    }
    return 0;
}

class Lexer {
public:
    Lexed run(std::string_view rest) {
        while (!rest.empty()) {
            std::size_t length = comment_length(rest);
            if (length > 0) {
                lexed_.comments[place_.line] = rest.substr(2, length - (rest[1] == '*' ? 4 : 2));
                blank(rest.substr(0, length));
            } else if (rest.starts_with("/*")) {
                length = rest.size();
                word("/*");
            } else if (std::isspace(static_cast<unsigned char>(rest[0])) != 0) {
                length = rest.starts_with("\r\n") ? 2 : 1;
                blank(rest.substr(0, length));
            } else {
                length = std::max<std::size_t>(std::ranges::find_if_not(rest, is_in_word) - rest.begin(), 1);
                word(rest.substr(0, length));
            }
            rest.remove_prefix(length);
        }
        return std::move(lexed_);
    }

private:
    void word(std::string_view text) {
        lexed_.tokens.emplace_back(std::string(text), place_);
        // A shader sees the channels in one order, whatever their order in memory.
        lexed_.text += text == "bgra8unorm" ? "rgba8unorm" : text;
        place_.column += static_cast<std::uint32_t>(text.size() - std::ranges::count_if(text, continues_character));
    }

    void blank(std::string_view text) {
        const bool wide = text.size() > 2 && show::is_utf8(text); // Otherwise each byte is a character.
        for (std::size_t at = 0; at < text.size(); ++at) {
            if (text[at] == '\n' || (text[at] == '\r' && text.substr(at, 2) != "\r\n")) {
                lexed_.text += '\n';
                place_ = {place_.line + 1, 1};
            } else if (text[at] != '\r' && (!wide || !continues_character(text[at]))) {
                lexed_.text += ' ';
                ++place_.column;
            }
        }
    }

    Lexed lexed_;
    Place place_;
};

} // namespace

Lexed lex(std::string_view source) {
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    return Lexer().run(source.substr(source.starts_with(byte_order_mark) ? byte_order_mark.size() : 0));
}

} // namespace ghost::shader::wgsl
