#include "shader/glsl/repairs.hpp"

#include "shader/glsl/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <ranges>

namespace ghost::shader::glsl {
namespace {

constexpr std::size_t most_messages = 8;
constexpr std::string_view no_overload = "no matching overloaded function";

struct Complaint {
    std::size_t token = 0;
    std::string message;
};

/// Those that reach nothing outside the shader's own descriptors. Others are built in by now, or are left out.
bool is_passed_on(std::string_view extension) {
    return extension.starts_with("GL_KHR_shader_subgroup_") ||
           among(extension, "GL_EXT_control_flow_attributes GL_EXT_scalar_block_layout "
                            "GL_EXT_samplerless_texture_functions");
}

/// Each token has a line to itself, so a line's number is a token's index.
std::string spell(Run tokens, const std::set<std::string>& extensions) {
    std::string text = "#version 460\n";
    for (const std::string& extension : extensions | std::views::filter(is_passed_on)) {
        text += fmt::format("#extension {} : enable\n", extension);
    }
    text += "#line 0\n";
    for (const Token& token : tokens) {
        text.append(token == any_sampler ? "sampler2D" : std::string_view(token.text)) += '\n';
    }
    return text;
}

/// From lines such as "ERROR: t:12: 'x' : undeclared identifier". The linker's have no place, and get the last token.
std::vector<Complaint> complaints_in(std::string_view log, Run tokens) {
    std::vector<Complaint> complaints;
    for (const auto part : log | std::views::split('\n')) {
        std::string_view line(part);
        Complaint complaint{tokens.size() - 1};
        if (constexpr std::string_view start = "ERROR: t:"; line.starts_with(start)) {
            std::from_chars(&line[start.size()], line.data() + line.size(), complaint.token);
            line.remove_prefix(std::min(line.size(), line.find(' ', start.size()) + 1));
        } else if (constexpr std::string_view linking = "ERROR: Linking"; line.contains(linking)) {
            line.remove_prefix(line.find(": ", line.find(linking) + linking.size()) + 2);
        } else {
            continue;
        }
        complaint.token = std::min(complaint.token, tokens.size() - 1);
        if (line.contains(no_overload) && tokens[complaint.token] == ")") {
            complaint.token = partner(tokens, complaint.token) - 1;
        }
        complaint.message = line.substr(0, line.find_last_not_of(' ') + 1);
        if (!line.contains("compilation terminated")) {
            complaints.push_back(std::move(complaint));
        }
    }
    return complaints;
}

class Mender {
public:
    explicit Mender(Tokens& tokens) : tokens_(tokens) {}

    /// Whether anything changed. A repair is never undone, so they come to an end.
    bool mend(const std::vector<Complaint>& complaints) {
        bool changed = false;
        for (std::size_t index = 0; index < complaints.size(); ++index) {
            const auto& [token, message] = complaints[index];
            if (tokens_[token].optional) {
                changed |= drop_optional(token);
            } else if (message.contains("const initializer")) {
                changed |= drop_const(token);
            } else if (message.contains(no_overload) &&
                       (index == 0 || !is_within(complaints[index - 1].token, token))) {
                changed |= call_built_in(tokens_[token]);
            }
        }
        return changed;
    }

    bool reshape_samplers(const std::vector<Complaint>& complaints) {
        for (const auto& [token, message] : complaints) {
            if (!message.contains(no_overload)) {
                continue;
            }
            for (const Token& argument : Run(tokens_).subspan(token, partner(tokens_, token + 1) - token)) {
                if (argument.text.starts_with("iChannel") && reshape(argument.text)) {
                    return true;
                }
            }
        }
        return false;
    }

private:
    /// An argument that failed has no type, so its call's complaint means nothing yet.
    bool is_within(std::size_t inner, std::size_t call) const {
        return inner > call && inner < partner(tokens_, call + 1);
    }

    static bool call_built_in(Token& call) {
        const bool renamed = call.text.starts_with(prefix::function);
        call.text = modern_name(without_prefixes(call.text));
        return renamed;
    }

    bool drop_optional(std::size_t index) {
        while (at(tokens_, index - 1).optional) {
            --index;
        }
        for (; at(tokens_, index).optional; ++index) {
            tokens_[index] = {.place = tokens_[index].place};
        }
        return true;
    }

    bool drop_const(std::size_t index) {
        while (index-- > 0 && tokens_[index] != ";") {
            if (tokens_[index] == "const") {
                tokens_[index].text.clear();
                return true;
            }
        }
        return false;
    }

    bool reshape(const std::string& name) {
        const auto index =
            static_cast<std::size_t>(std::ranges::find(tokens_, name, &Token::text) - tokens_.begin()) - 1;
        const bool first = at(tokens_, index) == any_sampler;
        if (!first && reshaped_.erase(index) == 0) {
            return false;
        }
        if (first) {
            reshaped_.insert(index);
        }
        tokens_[index].text = first ? "samplerCube" : "sampler3D";
        return true;
    }

    Tokens& tokens_;
    std::set<std::size_t> reshaped_;
};

std::string explain(const std::vector<Complaint>& complaints, Run tokens, const Sources& sources) {
    std::string text;
    std::set<std::pair<std::uint32_t, std::uint32_t>> lines;
    for (const auto& [index, message] : complaints) {
        // What the host adds at the end is blamed on the last thing that the user wrote.
        std::size_t blamed = index;
        while (blamed > 0 && tokens[blamed].place.file == 0) {
            --blamed;
        }
        const Place place = tokens[blamed].place;
        if (lines.size() == most_messages || !lines.emplace(place.file, place.line).second) {
            continue;
        }
        std::string said = message;
        if (const std::size_t start = said.find("syntax error"); start != std::string::npos) {
            const std::size_t expected = said.find(", expecting");
            said = (blamed == index ? fmt::format("syntax error at '{}'", tokens[index].text)
                                    : "syntax error at the end of the file") +
                   (expected == std::string::npos ? "" : said.substr(expected));
        }
        text += (text.empty() ? "" : "\n") + sources.describe(place, without_prefixes(said));
    }
    for (std::size_t start = 0; (start = text.find("ghost_gl_")) != std::string::npos;) {
        text.erase(start, std::string_view("ghost_").size());
    }
    return text;
}

} // namespace

Spirv compile_with_repairs(Tokens tokens, Stage stage, const std::set<std::string>& extensions,
                           const Sources& sources) {
    Mender mender(tokens);
    std::vector<Complaint> fewest;
    while (true) {
        Compiled compiled = run_glslang(spell(tokens, extensions), "t", stage, true);
        if (!compiled.words.empty()) {
            return std::move(compiled.words);
        }
        const std::vector<Complaint> complaints = complaints_in(compiled.log, tokens);
        if (complaints.empty()) {
            fail("{}: {}", sources[1].name, without_prefixes(compiled.log));
        }
        if (mender.mend(complaints)) {
            continue;
        }
        // A wrong guess at a sampler's shape only adds complaints.
        if (fewest.empty() || complaints.size() < fewest.size()) {
            fewest = complaints;
        }
        if (!mender.reshape_samplers(complaints)) {
            throw Error(explain(fewest, tokens, sources));
        }
    }
}

} // namespace ghost::shader::glsl
