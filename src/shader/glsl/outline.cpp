#include "shader/glsl/outline.hpp"

#include <algorithm>

namespace ghost::shader::glsl {
namespace {

bool opens(const Token& token) { return token == "(" || token == "[" || token == "{"; }

/// Takes runs off the front of an item.
class Reader {
public:
    explicit Reader(Run tokens) : tokens_(tokens) {}

    const Token& peek(std::size_t ahead = 0) const { return at(tokens_, next_ + ahead); }
    std::size_t mark() const { return next_; }
    Run since(std::size_t mark) const { return tokens_.subspan(mark, next_ - mark); }
    bool done() const { return next_ >= tokens_.size(); }

    /// A token, or all that is in its brackets.
    Run take() {
        const std::size_t start = next_;
        next_ = std::min(tokens_.size(), (opens(peek()) ? partner(tokens_, next_) : next_) + 1);
        return since(start);
    }

    Run take_sizes() {
        const std::size_t start = next_;
        while (peek() == "[") {
            take();
        }
        return since(start);
    }

private:
    Run tokens_;
    std::size_t next_ = 0;
};

/// False if the rest is not a list of declarators and a semicolon.
bool read_declarators(Reader& reader, Item& item) {
    while (reader.peek().is_name()) {
        const std::size_t start = reader.mark();
        Declarator& declarator = item.declarators.emplace_back(reader.take());
        declarator.sizes = reader.take_sizes();
        if (reader.peek() == "=") {
            reader.take();
            const std::size_t value = reader.mark();
            while (!reader.done() && !among(reader.peek().text, ", ;")) {
                reader.take();
            }
            declarator.value = reader.since(value);
            if (declarator.value.empty()) {
                return false;
            }
        }
        const bool more = reader.peek() == ",";
        if (!more && reader.peek() != ";") {
            return false;
        }
        reader.take();
        for (const Token& token : reader.since(start)) {
            declarator.note = declarator.note.empty() ? token.note : declarator.note;
        }
        if (declarator.note.empty()) {
            declarator.note = item.all.back().note;
        }
        if (!more) {
            return true;
        }
    }
    return item.declarators.empty() && reader.peek() == ";";
}

Item understand(Run tokens) {
    Item item{.all = tokens};
    Reader reader(tokens);
    while (reader.peek() == "layout" ? reader.peek(1) == "("
                                     : is_qualifier(reader.peek().text) && reader.peek(1).is_name()) {
        if (reader.take()[0] == "layout") {
            reader.take();
        }
    }
    item.qualifiers = reader.since(0);
    if (!reader.peek().is_name()) {
        return item;
    }
    const bool is_struct = reader.take()[0] == "struct";
    if (is_struct && reader.peek().is_name()) {
        reader.take();
    }
    const bool has_members = reader.peek() == "{";
    if (has_members) {
        reader.take();
    }
    reader.take_sizes();
    item.type = reader.since(item.qualifiers.size());
    if (reader.peek().is_name() && reader.peek(1) == "(") {
        item.kind = Item::Kind::function;
        item.declarators.emplace_back(reader.take());
        reader.take();
        const Run rest = reader.take();
        item.body = reader.done() && at(rest, 0) == "{" && partner(rest, 0) < rest.size() ? rest : Run();
    } else if (read_declarators(reader, item)) {
        item.kind = has_members && !is_struct ? Item::Kind::block : Item::Kind::variables;
    } else {
        item.declarators.clear();
    }
    return item;
}

} // namespace

bool Item::has(std::string_view qualifier) const { return std::ranges::contains(qualifiers, qualifier, &Token::text); }

std::vector<Item> outline(Run tokens) {
    std::vector<Item> items;
    for (Reader reader(tokens); !reader.done();) {
        const std::size_t start = reader.mark();
        for (bool ended = false; !ended && !reader.done();) {
            const Token& first = reader.take()[0];
            if (first == "(" && reader.peek() == "{") {
                reader.take();
                break;
            }
            ended = first == ";";
        }
        items.push_back(understand(reader.since(start)));
    }
    return items;
}

bool is_qualifier(std::string_view word) {
    return among(word, "const uniform varying attribute in out inout buffer shared centroid flat smooth noperspective "
                       "patch sample invariant precise coherent volatile restrict readonly writeonly subroutine "
                       "precision lowp mediump highp");
}

bool is_basic_type(std::string_view word) {
    return among(word, "float int uint bool vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 bvec2 bvec3 bvec4 mat2 "
                       "mat3 mat4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4");
}

} // namespace ghost::shader::glsl
