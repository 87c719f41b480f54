#include "shader/glsl/rewriter.hpp"

#include "shader/glsl/lexer.hpp"
#include "shader/glsl/names.hpp"
#include "shader/glsl/notes.hpp"
#include "shader/glsl/outline.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ghost::shader::glsl {
namespace {

/// What a varying holds when no vertex shader writes it.
std::string stand_in(const std::string& name) {
    static const std::map<std::string, std::string> known{
        {"surfacePosition", "vec4((ghost_uv - 0.5) * vec2(ghost_size.x / ghost_size.y, 1), 0, 1)"},
        {"v_position", "vec4(ghost_uv * 2.0 - 1.0, 0, 1)"},
        {"v_normal", "vec4(0, 0, 1, 0)"},
        {"v_color", "vec4(1)"},
    };
    const auto found = known.find(name);
    return found == known.end() ? "vec4(ghost_uv, 0, 1)" : found->second;
}

/// Finds, in a function's body, the ends of variables of basic types that are given no value. SPIR-V declares them all
/// at the function's start, so one in a loop would keep its value from the round before.
class Unset {
public:
    /// For each token in turn: the type of such a variable that it ends, if it does.
    std::string_view ended_by(Run body, std::size_t index) {
        const Token& token = body[index];
        in_struct_ = token == "struct" || (in_struct_ && token != "}");
        if (type_.empty() && !in_struct_ && is_basic_type(token.text) && at(body, index + 1).is_name()) {
            type_ = token.text;
            depth_ = 0;
        }
        depth_ += (among(token.text, "( [ {") ? 1 : 0) - (among(token.text, ") ] }") ? 1 : 0);
        const bool ends = !type_.empty() && depth_ == 0 && among(token.text, ", ;") && at(body, index - 1).is_name() &&
                          (at(body, index - 2).text == type_ || at(body, index - 2) == ",");
        const std::string_view type = ends ? type_ : std::string_view();
        type_ = token == ";" || depth_ < 0 ? std::string_view() : type_;
        return type;
    }

private:
    std::string_view type_;
    int depth_ = 0;
    bool in_struct_ = false;
};

class Rewriter {
public:
    explicit Rewriter(const Host& host) : host_(host) {}

    Rewritten run(Run tokens) {
        for (const Item& item : outline(tokens)) {
            place_ = item.all[0].place;
            const bool plain = item.kind == Item::Kind::variables && !item.declarators.empty();
            if (item.kind == Item::Kind::block || at(item.type, 0) == "in") {
                const Token& name = item.declarators.empty() ? item.type[0] : item.declarators[0].name[0];
                result_.declared.push_back({without_prefixes(name.text), false, item.all.back().note, place_});
            }
            if (!item.body.empty()) {
                function(item);
            } else if (item.kind == Item::Kind::block && item.has("uniform")) {
                put("uniform", item.all.subspan(item.qualifiers.size())); // Its layout is the host's business.
            } else if (plain && (item.has("uniform") || item.has("varying") || item.has("attribute") ||
                                 item.has("in") || item.has("out"))) {
                variables(item);
            } else {
                put(item.all);
            }
        }
        place_ = {};
        put("void main() {", prefixed(prefix::function, host_.entry), "();");
        if (host_.stage == Stage::vertex) {
            put("gl_Position.z = (gl_Position.z + gl_Position.w) / 2.0;"); // OpenGL's depths start at -w.
        }
        put(host_.stage == Stage::fragment ? "ghost_color = " + color_ + "; }" : "}");
        if (host_.stage == Stage::fragment) {
            Tokens output;
            append(output, "layout(location = 0) out vec4 ghost_color;");
            result_.tokens.insert_range(result_.tokens.begin(), output);
        }
        return std::move(result_);
    }

private:
    static std::string prefixed(std::string_view prefix, std::string_view name) {
        return std::string(prefix).append(name);
    }

    void put_one(Run tokens) { result_.tokens.append_range(tokens); }
    void put_one(std::string_view text) { append(result_.tokens, text, place_); }
    void put(const auto&... parts) { (put_one(parts), ...); }

    /// Old GLSL gives a body a scope apart from the parameters' and a loop's variables, and lets a function end
    /// without returning.
    void function(const Item& item) {
        put(item.all.first(item.all.size() - item.body.size()), "{");
        std::vector<bool> doubled;
        std::vector<bool> of_loop;
        bool after_loop = false;
        Unset unset;
        for (std::size_t index = 0; index < item.body.size(); ++index) {
            const Token& token = item.body[index];
            if (const std::string_view type = unset.ended_by(item.body, index); !type.empty()) {
                place_ = token.place;
                put("=", type, "(0)");
            }
            result_.tokens.push_back(token);
            if (token == "{") {
                doubled.push_back(after_loop);
            }
            if ((token == "{" || token == "}") && doubled.back()) {
                result_.tokens.push_back(token);
            }
            if (token == "}") {
                doubled.pop_back();
            } else if (token == "(") {
                of_loop.push_back(among(at(item.body, index - 1).text, "for while"));
            }
            after_loop = token == ")" && !of_loop.empty() && of_loop.back();
            if (token == ")" && !of_loop.empty()) {
                of_loop.pop_back();
            }
        }
        place_ = item.body.back().place;
        if (item.type[0] != "void" && !ends_in_return(item.body)) {
            put(item.type, "ghost_zero; return ghost_zero;");
        }
        put("}");
    }

    static bool ends_in_return(Run body) {
        std::size_t start = body.size() - 2;
        while (start > 0 && !among(body[start - 1].text, "; { }")) {
            --start;
        }
        return body[start] == "return";
    }

    void variables(const Item& item) {
        Run type = item.type;
        if (type[0] == "struct") {
            const bool named = at(type, 1).is_name();
            unnamed_ = {};
            append(unnamed_, fmt::format("ghost_struct{}", result_.tokens.size()), place_);
            const Run members = type.subspan(named ? 2 : 1);
            type = named ? type.subspan(1, 1) : Run(unnamed_);
            put("struct", type, members, ";");
        }
        for (const Declarator& declarator : item.declarators) {
            place_ = declarator.name[0].place;
            const std::string name = without_prefixes(declarator.name[0].text);
            const bool vertex = host_.stage == Stage::vertex;
            if (item.has("uniform")) {
                uniform(item, type, declarator);
            } else if (vertex && (item.has("varying") || item.has("out"))) {
                put(item.has("flat") ? "flat out" : "out", type, declarator.name, declarator.sizes, ";");
            } else if (item.has("out")) {
                output(item, type, declarator);
                continue;
            } else {
                varying(item, type, declarator);
            }
            result_.declared.push_back({name, type[0] == "bool", declarator.note, place_});
        }
    }

    void uniform(const Item& item, Run type, const Declarator& declarator) {
        const std::string& name = declarator.name[0].text;
        const bool single = type.size() == 1 && is_basic_type(type[0].text) && declarator.sizes.empty();
        const std::string initial = prefixed(prefix::initial, name);
        const Tokens noted = single ? default_in(declarator.note, place_) : Tokens();
        if (const Run value = declarator.value.empty() ? Run(noted) : declarator.value; !value.empty()) {
            const std::size_t start = result_.tokens.size();
            put(type, initial, declarator.sizes, "=");
            single ? put(type, "(", value, ");") : put(value, ";");
            for (Token& token : std::span(result_.tokens).subspan(start)) {
                token.optional = declarator.value.empty();
            }
        }
        if (single && name == "surfaceSize") {
            put(type, name, "=", type, "(vec4(ghost_size.x / ghost_size.y, 1, 0, 0));");
        } else if (single) {
            const std::string real = prefixed(prefix::uniform, name);
            put("uniform", type, real, ";", type, name, "=", real, ";");
        } else if (type[0].text.contains("image")) {
            const bool has_format = std::ranges::any_of(item.qualifiers, [](const Token& token) {
                return token.text.starts_with('r') && token.text.find_first_of("1368") != std::string::npos;
            });
            put(has_format ? "" : "layout(rgba16f)", item.qualifiers, type, name, declarator.sizes, ";");
        } else if (declarator.sizes.size() == 2 && !declarator.value.empty()) {
            put("uniform", type, name, "[", initial, ".length()];");
        } else {
            put("uniform", type, name, declarator.sizes, ";");
        }
    }

    /// The shader gets a copy, which it may write.
    void varying(const Item& item, Run type, const Declarator& declarator) {
        const std::string& name = declarator.name[0].text;
        std::optional<std::uint32_t> location;
        if (host_.stage == Stage::fragment && !host_.varyings && name == "ghost_uv") {
            location = 0;
        } else if (host_.varyings && host_.varyings->contains(without_prefixes(name))) {
            location = host_.varyings->at(without_prefixes(name));
        }
        if (location) {
            const std::string real = prefixed(prefix::uniform, name);
            put(fmt::format("layout(location = {}) {} in", *location, item.has("flat") ? "flat" : ""), type, real,
                declarator.sizes, ";", type, name, declarator.sizes, "=", real, ";");
        } else if (host_.stage == Stage::fragment && among(type[0].text, "vec2 vec3 vec4") && type.size() == 1 &&
                   declarator.sizes.empty()) {
            put(type, name, "=", type, "(", stand_in(name), ");");
        } else {
            put(type, name, declarator.sizes, ";");
        }
    }

    /// The colour is the output at location 0, or else the first.
    void output(const Item& item, Run type, const Declarator& declarator) {
        put(type, declarator.name, declarator.sizes, ";");
        const bool at_zero =
            std::ranges::contains_subrange(item.qualifiers, std::array{"location", "=", "0"}, {}, &Token::text);
        if (at_zero || !has_output_) {
            const std::string value = declarator.name[0].text + (declarator.sizes.empty() ? "" : "[0]");
            const char last = type[0].text.back();
            color_ = fmt::format("vec4({}{})", value,
                                 last == '4'   ? ""
                                 : last == '3' ? ", 1"
                                 : last == '2' ? ", 0, 1"
                                               : ", 0, 0, 1");
        }
        has_output_ = true;
    }

    const Host& host_;
    Rewritten result_;
    Place place_;
    Tokens unnamed_;
    std::string color_ = "vec4(0)";
    bool has_output_ = false;
};

} // namespace

Rewritten rewrite(Tokens tokens, const Host& host) {
    rename_functions(tokens);
    add_supplies(tokens, host);
    rename_variables(tokens);
    return Rewriter(host).run(tokens);
}

} // namespace ghost::shader::glsl
