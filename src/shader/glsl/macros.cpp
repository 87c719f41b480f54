#include "shader/glsl/macros.hpp"

#include "shader/glsl/lexer.hpp"
#include "shader/glsl/limits.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ghost::shader::glsl {

/// What is left to read, last token first. A macro is active until a token from beyond its replacement is taken.
class Macros::Input {
public:
    explicit Input(Tokens text) : tokens_(std::move(text)) { std::ranges::reverse(tokens_); }
    ~Input() { end_replacements(0); }

    bool empty() const { return tokens_.empty(); }
    bool next_is(std::string_view text) const { return !empty() && tokens_.back() == text; }

    Token take() {
        end_replacements(tokens_.size());
        Token token = std::move(tokens_.back());
        tokens_.pop_back();
        return token;
    }

    void push(Macro& macro, Tokens replacement) {
        macro.active = true;
        active_.emplace_back(&macro, tokens_.size());
        std::ranges::reverse(replacement);
        std::ranges::move(replacement, std::back_inserter(tokens_));
    }

private:
    void end_replacements(std::size_t left) {
        for (; !active_.empty() && active_.back().second >= left; active_.pop_back()) {
            active_.back().first->active = false;
        }
    }

    Tokens tokens_;
    std::vector<std::pair<Macro*, std::size_t>> active_;
};

void Macros::define(Run line) {
    Macro macro;
    std::size_t body = 1;
    if (at(line, 1) == "(" && !line[1].spaced) {
        body = partner(line, 1) + 1;
        if (body > line.size()) {
            sources_.refuse(line[1].place, "the macro's parameters have no ')'");
        }
        macro.parameters.emplace();
        for (const Token& token : line.subspan(2, body - 3)) {
            if (token.is_name()) {
                macro.parameters->push_back(token.text);
            }
        }
    }
    macro.body.assign(line.begin() + static_cast<std::ptrdiff_t>(body), line.end());
    macros_[line[0].text] = std::move(macro);
}

void Macros::expand(Tokens text, Tokens& out, std::size_t depth) {
    for (Input input(std::move(text)); !input.empty();) {
        Token token = input.take();
        const auto found = token.is_name() && !token.expanded ? macros_.find(token.text) : macros_.end();
        if (token == "__LINE__") {
            append(out, std::to_string(token.place.line), token.place);
        } else if (found == macros_.end()) {
            out.push_back(std::move(token));
        } else if (Macro& macro = found->second; macro.active || (macro.parameters && !input.next_is("("))) {
            token.expanded = macro.active;
            out.push_back(std::move(token));
        } else {
            input.push(macro, substitute(token, macro, arguments(input, token, macro), depth));
        }
    }
}

std::vector<Tokens> Macros::arguments(Input& input, const Token& name, const Macro& macro) {
    if (!macro.parameters) {
        return {};
    }
    std::vector<Tokens> given(1);
    input.take();
    for (int depth = 0; depth > 0 || !input.next_is(")");) {
        if (input.empty()) {
            sources_.refuse(name.place, fmt::format("the call of macro '{}' has no ')'", name.text));
        }
        Token token = input.take();
        spend(1, name.place);
        depth += static_cast<int>(token == "(") - static_cast<int>(token == ")");
        if (depth == 0 && token == ",") {
            given.emplace_back();
        } else {
            given.back().push_back(std::move(token));
        }
    }
    input.take();
    const std::size_t wanted = macro.parameters->size();
    if (given.size() != std::max<std::size_t>(wanted, 1) || (wanted == 0 && !given[0].empty())) {
        sources_.refuse(name.place,
                        fmt::format("macro '{}' takes {} arguments, not {}", name.text, wanted, given.size()));
    }
    return given;
}

Tokens Macros::substitute(const Token& name, const Macro& macro, const std::vector<Tokens>& given, std::size_t depth) {
    if (depth > limits::nesting) {
        sources_.refuse(name.place, fmt::format("macros' arguments are nested more than {} deep", limits::nesting));
    }
    static const std::vector<std::string> none;
    const std::vector<std::string>& parameters = macro.parameters ? *macro.parameters : none;
    Tokens result;
    spend(1, name.place);
    for (std::size_t index = 0, operand = 0; index < macro.body.size(); ++index) {
        const Token& token = macro.body[index];
        if (token == "##") {
            continue;
        }
        const bool pasted = at(macro.body, index - 1) == "##";
        const std::size_t start = result.size();
        const auto parameter = static_cast<std::size_t>(std::ranges::find(parameters, token.text) - parameters.begin());
        if (parameter == parameters.size()) {
            result.push_back(token);
            result.back().place = name.place;
        } else if (pasted || at(macro.body, index + 1) == "##") {
            result.append_range(given[parameter]);
        } else {
            expand(given[parameter], result, depth + 1);
        }
        spend(result.size() - start, name.place);
        if (!pasted) {
            operand = start;
        } else if (operand < start && start < result.size()) {
            Tokens joined;
            append(joined, result[start - 1].text + result[start].text, name.place);
            if (joined.size() == 1) {
                spend(joined[0].text.size(), name.place);
                result[start - 1] = joined[0];
                result.erase(result.begin() + static_cast<std::ptrdiff_t>(start));
            }
        }
    }
    return result;
}

void Macros::spend(std::size_t tokens, Place place) {
    spent_ += tokens;
    if (spent_ > limits::tokens) {
        sources_.refuse(place, fmt::format("macros make more than {} tokens", limits::tokens));
    }
}

} // namespace ghost::shader::glsl
