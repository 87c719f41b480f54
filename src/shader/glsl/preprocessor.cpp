#include "shader/glsl/preprocessor.hpp"

#include "shader/glsl/condition.hpp"
#include "shader/glsl/lexer.hpp"
#include "shader/glsl/limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace ghost::shader::glsl {
namespace {

std::string spelling(Run tokens) {
    std::string text;
    for (const Token& token : tokens) {
        text += (token.spaced && !text.empty() ? " " : "") + token.text;
    }
    return text;
}

} // namespace

Preprocessor::Preprocessor(Sources& sources, Files& files, bool webgl2)
    : sources_(sources), files_(files), webgl2_(webgl2), macros_(sources) {
    for (const char* line : {"__FILE__ 0", "GL_FRAGMENT_PRECISION_HIGH 1", "GL_OES_standard_derivatives 1"}) {
        define(line);
    }
    define(webgl2 ? "__VERSION__ 300" : "__VERSION__ 120");
    if (webgl2) {
        define("GL_ES 1");
        define("HW_PERFORMANCE 1");
    }
}

void Preprocessor::define(std::string_view line) { macros_.define(lex(line)); }

void Preprocessor::read(std::uint32_t file, std::size_t depth) {
    included_.insert(sources_[file].path);
    Tokens tokens = lex(sources_[file].text, file, webgl2_);
    if (tokens.size() + pending_.size() + unit.tokens.size() > limits::tokens) {
        sources_.refuse({file}, fmt::format("the shader has more than {} tokens", limits::tokens));
    }
    std::vector<Condition> conditions;
    for (auto start = tokens.begin(), end = start; start != tokens.end(); start = end) {
        end = std::find_if(start + 1, tokens.end(), [](const Token& token) { return token.starts_line; });
        const bool active = conditions.empty() || conditions.back().active;
        const Run line(start + 1, end);
        if (*start != "#") {
            if (active) {
                std::move(start, end, std::back_inserter(pending_));
            }
        } else if (among(at(line, 0).text, "if ifdef ifndef elif else endif")) {
            branch(line, conditions);
        } else if (active && !line.empty()) {
            obey(line, depth);
        }
    }
    if (!conditions.empty()) {
        sources_.refuse(conditions.back().place, "this #if has no #endif");
    }
    flush();
}

void Preprocessor::read_host(std::string_view text) {
    append(pending_, text);
    flush();
}

void Preprocessor::flush() { macros_.expand(std::exchange(pending_, {}), unit.tokens); }

void Preprocessor::branch(Run line, std::vector<Condition>& conditions) {
    const Token& directive = line[0];
    for (const Token& token : line.subspan(1)) {
        unit.tested.insert(token.text);
    }
    if (directive.text.starts_with("if")) {
        conditions.push_back({.place = directive.place, .settled = !conditions.empty() && !conditions.back().active});
    } else if (conditions.empty()) {
        sources_.refuse(directive.place, fmt::format("this #{} has no #if", directive.text));
    }
    if (directive == "endif") {
        conditions.pop_back();
        return;
    }
    Condition& condition = conditions.back();
    condition.active = !condition.settled && (directive == "else" || test(line));
    condition.settled |= condition.active;
}

bool Preprocessor::test(Run line) {
    if (line[0].text.ends_with("def")) {
        return defined(at(line, 1).text) == (line[0] == "ifdef");
    }
    Tokens expression;
    for (std::size_t index = 1; index < line.size(); ++index) {
        if (line[index] == "defined") {
            const bool bracketed = at(line, index + 1) == "(";
            append(expression, defined(at(line, index + (bracketed ? 2 : 1)).text) ? "1" : "0");
            index += bracketed ? 3 : 1;
        } else {
            expression.push_back(line[index]);
        }
    }
    Tokens expanded;
    macros_.expand(std::move(expression), expanded);
    return holds(expanded, sources_, line[0].place);
}

void Preprocessor::obey(Run line, std::size_t depth) {
    const Token& directive = line[0];
    const Token& subject = at(line, 1);
    if (directive == "define" || directive == "undef") {
        if (!subject.is_name()) {
            sources_.refuse(directive.place, fmt::format("#{} needs a name", directive.text));
        }
        flush();
        directive == "define" ? macros_.define(line.subspan(1)) : macros_.undefine(subject.text);
    } else if (directive == "version") {
        unit.has_version = true;
        define("__VERSION__ " + subject.text);
        if (subject == "100" || at(line, 2) == "es") {
            define("GL_ES 1");
        }
    } else if (directive == "extension") {
        unit.extensions.insert(subject.text);
    } else if (directive == "include") {
        include(line, depth);
    } else if (directive == "pragma" && subject == "include") {
        include(line.subspan(1), depth);
    } else if (directive == "error") {
        sources_.refuse(directive.place, "#" + spelling(line));
    } else if (!among(directive.text, "pragma line")) {
        sources_.refuse(directive.place, fmt::format("there is no directive #{}", directive.text));
    }
}

void Preprocessor::include(Run line, std::size_t depth) {
    const Place place = line[0].place;
    std::string wanted = at(line, 1).kind == Token::Kind::string ? line[1].text : spelling(line.subspan(1));
    if (wanted.size() < 3 || !among(std::string{wanted.front(), wanted.back()}, "\"\" <>")) {
        sources_.refuse(place, "#include needs a file's name in quotes");
    }
    if (depth >= limits::nesting) {
        sources_.refuse(place, fmt::format("includes are nested more than {} deep", limits::nesting));
    }
    wanted = wanted.substr(1, wanted.size() - 2);
    std::ranges::replace(wanted, '\\', '/');
    // Beside the file that asks, or else beside the shader.
    for (const std::uint32_t from : {place.file, 1U}) {
        File file = beside(sources_[from], wanted);
        if (included_.contains(file.path)) {
            return;
        }
        if (auto text = files_.read(file.path)) {
            file.text = std::move(*text);
            read(sources_.add(std::move(file)), depth + 1);
            return;
        }
    }
    sources_.refuse(place, fmt::format("there is no file {} to include", beside(sources_[place.file], wanted).name));
}

} // namespace ghost::shader::glsl
