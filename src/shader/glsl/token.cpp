#include "shader/glsl/token.hpp"

#include "base/error.hpp"

#include <fmt/format.h>

namespace ghost::shader::glsl {

const Token& at(Run tokens, std::size_t index) {
    static const Token none;
    return index < tokens.size() ? tokens[index] : none;
}

std::size_t partner(Run tokens, std::size_t index) {
    constexpr std::string_view brackets = "()[]{}";
    const std::string& first = at(tokens, index).text;
    const std::size_t which = first.size() == 1 ? brackets.find(first[0]) : std::string_view::npos;
    if (which == std::string_view::npos) {
        return tokens.size();
    }
    const std::string_view other = brackets.substr(which ^ 1, 1);
    for (std::size_t depth = 0; index < tokens.size(); index = which % 2 == 0 ? index + 1 : index - 1) {
        if (tokens[index].text == first) {
            ++depth;
        } else if (tokens[index] == other && --depth == 0) {
            return index;
        }
    }
    return tokens.size();
}

bool among(std::string_view word, std::string_view words) {
    for (auto start = words.find(word); !word.empty() && start != std::string_view::npos;
         start = words.find(word, start + 1)) {
        const std::size_t end = start + word.size();
        if ((start == 0 || words[start - 1] == ' ') && (end == words.size() || words[end] == ' ')) {
            return true;
        }
    }
    return false;
}

std::uint32_t Sources::add(File file) {
    if (file.text.starts_with("\xff\xfe") || file.text.starts_with("\xfe\xff")) {
        fail("{}: the file is UTF-16; save it as UTF-8", file.name);
    }
    files_.push_back(std::move(file));
    return static_cast<std::uint32_t>(files_.size() - 1);
}

std::string Sources::describe(Place place, std::string_view message) const {
    return fmt::format("{}:{}:{}: {}", files_.at(std::max(place.file, 1U)).name, place.line, place.column, message);
}

void Sources::refuse(Place place, std::string_view message) const { throw Error(describe(place, message)); }

} // namespace ghost::shader::glsl
