#include "shader/wgsl/outline.hpp"

#include "base/error.hpp"
#include "shader/wgsl/lexer.hpp"
#include "show/reader.hpp"

#include <algorithm>
#include <ranges>
#include <span>

namespace ghost::shader::wgsl {
namespace {

using Tokens = std::span<const Token>;

/// How many tokens there are up to and with the first of `ends` that is outside all `opening` brackets, or closes them.
std::size_t length_to(Tokens tokens, std::string_view ends, std::string_view opening, std::string_view closing) {
    int depth = 0;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const char first = tokens[at].text[0];
        depth += static_cast<int>(opening.contains(first)) - static_cast<int>(closing.contains(first));
        if (depth <= 0 && ends.contains(first)) {
            return at + 1;
        }
    }
    return tokens.size();
}

Tokens take(Tokens& rest, std::size_t count) {
    const Tokens taken = rest.first(std::min(count, rest.size()));
    rest = rest.subspan(taken.size());
    return taken;
}

/// The name follows the attributes, and the keyword with its template if there is one.
const Token& name_in(Tokens tokens, bool has_keyword) {
    Tokens rest = tokens;
    const auto next_is = [&](std::string_view text) { return !rest.empty() && rest[0].text == text; };
    while (next_is("@")) {
        take(rest, 2);
        take(rest, next_is("(") ? length_to(rest, ")", "(", ")") : 0);
    }
    take(rest, has_keyword ? 1 : 0);
    take(rest, next_is("<") ? length_to(rest, ">", "<", ">") : 0);
    return rest.empty() ? tokens.back() : rest[0];
}

class Reader {
public:
    explicit Reader(const Lexed& lexed) : lexed_(lexed) {}

    Declaration top_level(Tokens tokens) const {
        Tokens body = tokens;
        const Tokens head = take(body, length_to(tokens, "{", "", ""));
        Declaration made = describe(head, true);
        const bool function = made.has("fn");
        made.comments = comments(function ? head : tokens, function);
        while (made.has("struct") && body.size() > 1) {
            const Tokens member = take(body, std::min(length_to(body, ",", "(<", ")>"), body.size() - 1));
            made.members.push_back(describe(member, false));
            made.members.back().comments = comments(member, false);
        }
        return made;
    }

private:
    static Declaration describe(Tokens tokens, bool has_keyword) {
        const Token& name = name_in(tokens, has_keyword);
        Declaration made{name.text, name.place};
        for (const Token& token : tokens) {
            if (&token != &name) {
                made.words.push_back(token.text);
            }
        }
        return made;
    }

    /// Where several declarations share a line, its comment is the last one's.
    std::vector<std::string> comments(Tokens tokens, bool function) const {
        const Tokens all = lexed_.tokens;
        const std::size_t first = tokens.data() - all.data();
        const Tokens after = all.subspan(first + tokens.size());
        std::uint32_t from = tokens.front().place.line;
        std::uint32_t to = tokens.back().place.line;
        if (function) {
            from -= first == 0 || all[first - 1].place.line + 1 < from ? 1 : 0;
        } else if (!after.empty() && after[0].place.line == to && after[0].text != "}") {
            --to;
        }
        const auto found = std::ranges::subrange(lexed_.comments.lower_bound(from), lexed_.comments.upper_bound(to));
        return {std::from_range, found | std::views::values};
    }

    const Lexed& lexed_;
};

} // namespace

bool Declaration::has(std::string_view word) const { return std::ranges::contains(words, word); }

Outline::Outline(const File& file) : file_name(file.name) {
    Lexed lexed = lex(file.text);
    for (const Token& token : lexed.tokens) {
        if (token.text == "/*") {
            fail_at(token.place, "this comment never ends");
        }
        if (token.text[0] == '\0' || !show::is_utf8(token.text)) {
            fail_at(token.place, "this is not UTF-8 text");
        }
    }
    const Reader reader(lexed);
    for (Tokens rest = lexed.tokens; !rest.empty();) {
        declarations.push_back(reader.top_level(take(rest, length_to(rest, ";}", "{", "}"))));
        if (!declarations.back().has("enable") && !declarations.back().has("const_assert")) {
            places_.try_emplace(declarations.back().name, declarations.size() - 1);
        }
    }
    text = std::move(lexed.text);
}

const Declaration* Outline::find(std::string_view name) const {
    const auto found = places_.find(name);
    return found == places_.end() ? nullptr : &declarations[found->second];
}

const Declaration* Outline::struct_of(const Declaration& typed) const {
    for (const std::string& word :
         std::ranges::find_last_if(typed.words, [](auto& each) { return each == ":" || each == "="; })) {
        const Declaration* type = find(word);
        type = type != nullptr && type->has("alias") ? struct_of(*type) : type;
        if (type != nullptr && type->has("struct")) {
            return type;
        }
    }
    return nullptr;
}

const Declaration* Outline::follow(std::string_view path) const {
    const Declaration* reached = nullptr;
    for (const auto part : std::views::split(path, '.')) {
        const std::string_view name = std::string_view(part).substr(0, std::string_view(part).find('['));
        if (reached == nullptr) {
            reached = find(name);
        } else if (const Declaration* type = struct_of(*reached)) {
            const auto member = std::ranges::find(type->members, name, &Declaration::name);
            reached = member == type->members.end() ? nullptr : &*member;
        }
        if (reached == nullptr) {
            break;
        }
    }
    return reached;
}

void Outline::fail_at(Place place, std::string_view message) const {
    fail("{}:{}:{}: {}", file_name, place.line, place.column, message);
}

} // namespace ghost::shader::wgsl
