#include "editor/model/highlight.hpp"

#include <algorithm>
#include <charconv>
#include <ranges>

namespace ghost::editor {
namespace {

constexpr std::string_view shader_keywords =
    " alias break case const continue continuing default discard do else enable false fn for highp if in inout layout "
    "let loop lowp mediump out override precision return struct switch true uniform var varying while ";
constexpr std::string_view lua_keywords =
    " and break do else elseif end false for function goto if in local nil not or repeat return then true until while ";
constexpr std::string_view shader_types = " array atomic bool f16 f32 float i32 int ptr u32 uint void ";

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_word(char letter) {
    return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter & 0x80) != 0;
}

Ink ink_of(std::string_view word, bool is_called, bool is_lua) {
    const std::string spaced = ' ' + std::string(word) + ' ';
    if ((is_lua ? lua_keywords : shader_keywords).contains(spaced)) {
        return Ink::keyword;
    }
    const std::string_view shape = word.substr(word.size() > 4 && std::string_view("iubd").contains(word[0]) ? 1 : 0);
    if (!is_lua &&
        (shader_types.contains(spaced) || word.starts_with("sampler") || word.starts_with("texture_") ||
         ((shape.starts_with("vec") || shape.starts_with("mat")) && shape.size() > 3 && is_digit(shape[3])))) {
        return Ink::type;
    }
    return is_called ? Ink::call : Ink::plain;
}

/// The length and the ink of the token that `rest` starts with.
std::pair<std::size_t, Ink> next_token(std::string_view rest, bool is_lua) {
    const auto through = [&](std::string_view closer, std::size_t from) {
        const std::size_t at = rest.find(closer, from);
        return at == std::string_view::npos ? rest.size() : at + closer.size();
    };
    const auto run = [&](std::size_t from, auto&& belongs) {
        return static_cast<std::size_t>(std::find_if_not(rest.begin() + from, rest.end(), belongs) - rest.begin());
    };
    if (rest.starts_with(is_lua ? "--[[" : "/*")) {
        return {through(is_lua ? "]]" : "*/", 2), Ink::comment};
    }
    if (rest.starts_with(is_lua ? "--" : "//")) {
        return {std::min(rest.find('\n'), rest.size()), Ink::comment};
    }
    if (rest[0] == '"' || (is_lua && rest[0] == '\'')) {
        return {std::min(through(rest.substr(0, 1), 1), rest.find('\n')), Ink::string};
    }
    if (!is_lua && (rest[0] == '#' || rest[0] == '@')) {
        return {run(1, is_word), Ink::directive};
    }
    if (is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1]))) {
        return {run(1, [](char letter) { return is_word(letter) || letter == '.'; }), Ink::number};
    }
    if (is_word(rest[0])) {
        const std::size_t length = run(1, is_word);
        return {length, ink_of(rest.substr(0, length), rest.substr(length).starts_with('('), is_lua)};
    }
    return {1, Ink::punctuation};
}

} // namespace

std::vector<std::vector<Span>> highlight(std::string_view text, bool is_lua) {
    std::vector<std::vector<Span>> lines(1);
    for (std::uint32_t at = 0; at < text.size();) {
        const auto [length, ink] = next_token(text.substr(at), is_lua);
        for (const std::size_t end = at + length; at < end; ++at) {
            std::vector<Span>& line = lines.back();
            if (text[at] == '\n') {
                lines.emplace_back();
            } else if (!line.empty() && line.back().ink == ink) {
                ++line.back().end;
            } else {
                line.push_back({at, at + 1, ink});
            }
        }
    }
    return lines;
}

std::vector<Diagnostic> find_diagnostics(std::string_view error, std::string_view file_name) {
    std::vector<Diagnostic> found;
    for (const auto part : error | std::views::split('\n')) {
        std::string_view line(part);
        Diagnostic diagnostic;
        if (const std::size_t at = line.find(std::string(file_name) + ':');
            at != std::string_view::npos && (at == 0 || line[at - 1] == '/' || line[at - 1] == ' ')) {
            const char* next = line.data() + at + file_name.size();
            for (std::size_t* number : {&diagnostic.line, &diagnostic.column}) {
                if (line.end() - next > 1 && *next == ':' && is_digit(next[1])) {
                    next = std::from_chars(next + 1, line.end(), *number).ptr;
                }
            }
            line = {next, line.end()};
            line.remove_prefix(std::min(line.find_first_not_of(": "), line.size()));
        }
        if (diagnostic.line != 0 || found.empty()) {
            diagnostic.message = line;
            found.push_back(std::move(diagnostic));
        }
    }
    return found;
}

} // namespace ghost::editor
