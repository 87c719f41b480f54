#include "shader/glsl/lexer.hpp"

#include "shader/glsl/cursor.hpp"
#include "shader/glsl/limits.hpp"

#include <utility>

namespace ghost::shader::glsl {
namespace {

bool is_digit(char32_t c) { return c >= '0' && c <= '9'; }
bool is_letter(char32_t c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

class Lexer {
public:
    Lexer(std::string_view text, std::uint32_t file, bool long_comments)
        : cursor_(text, file), long_comments_(long_comments) {}

    Tokens run() {
        for (cursor_.join_lines(); !cursor_.done() && tokens_.size() <= limits::tokens; cursor_.join_lines()) {
            if (cursor_.at_blank()) {
                next_.starts_line |= cursor_.peek() == '\n';
                next_.spaced = true;
                cursor_.advance();
            } else if (cursor_.at_comment()) {
                comment();
            } else {
                next_.place = cursor_.place();
                next_.kind = token();
                tokens_.push_back(std::exchange(next_, {}));
            }
        }
        return std::move(tokens_);
    }

private:
    void comment() {
        const std::string_view note = cursor_.take_comment(long_comments_);
        if (!next_.starts_line && tokens_.back().note.empty()) {
            tokens_.back().note = note;
        }
        next_.spaced = true;
    }

    void take() {
        cursor_.take(next_.text);
        cursor_.join_lines();
    }

    bool take_one_of(std::u32string_view characters) {
        const bool found = !cursor_.done() && characters.contains(cursor_.peek());
        if (found) {
            take();
        }
        return found;
    }

    void take_digits() {
        while (is_digit(cursor_.peek())) {
            take();
        }
    }

    void take_word() {
        while (is_letter(cursor_.peek()) || is_digit(cursor_.peek())) {
            take();
        }
    }

    Token::Kind token() {
        const char32_t first = cursor_.peek();
        take();
        if (is_letter(first)) {
            take_word();
            return Token::Kind::name;
        }
        if (is_digit(first) || (first == '.' && is_digit(cursor_.peek()))) {
            take_digits();
            if (first != '.' && take_one_of(U".")) {
                take_digits();
            }
            if (take_one_of(U"eE")) {
                take_one_of(U"+-");
            }
            take_word();
            return Token::Kind::number;
        }
        if (first == '"') {
            while (!cursor_.done() && cursor_.peek() != '\n' && !take_one_of(U"\"")) {
                take();
            }
            return Token::Kind::string;
        }
        const bool doubled = std::u32string_view(U"+-<>&|^#").contains(first) && take_one_of({&first, 1});
        if (doubled ? first == '<' || first == '>' : std::u32string_view(U"+-*/%<>&|^=!").contains(first)) {
            take_one_of(U"=");
        }
        return std::u32string_view(U"+-*/%<>&|^=!~?:;,.()[]{}#").contains(first) ? Token::Kind::symbol
                                                                                 : Token::Kind::stray;
    }

    Cursor cursor_;
    bool long_comments_;
    Token next_{.starts_line = true};
    Tokens tokens_;
};

} // namespace

Tokens lex(std::string_view text, std::uint32_t file, bool long_comments) {
    return Lexer(text, file, long_comments).run();
}

void append(Tokens& tokens, std::string_view text, Place place) {
    for (Token& token : lex(text)) {
        tokens.push_back({.text = std::move(token.text), .kind = token.kind, .place = place});
    }
}

} // namespace ghost::shader::glsl
