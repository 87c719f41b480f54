#include "show/diagnose.hpp"

#include "base/limits.hpp"
#include "show/json_text.hpp"
#include "show/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <unordered_map>

namespace ghost::show {
namespace {

constexpr std::string_view digits = "0123456789";
constexpr std::string_view word_letters = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_.+-";

/// Removes the longest prefix made of `letters`, and returns it.
std::string_view take(std::string_view& text, std::string_view letters) {
    const std::string_view taken = text.substr(0, text.find_first_not_of(letters));
    text.remove_prefix(taken.size());
    return taken;
}

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

/// The bytes of the first character; nothing if they are not UTF-8.
std::string_view first_character(std::string_view text) {
    for (std::size_t length = 1; length <= 4; ++length) {
        if (is_utf8(text.substr(0, length))) {
            return text.substr(0, length);
        }
    }
    return "";
}

/// What is wrong with a bare word as a value, or nothing.
std::string word_fault(std::string_view word) {
    if (word == "true" || word == "false" || word == "null") {
        return "";
    }
    const std::string_view shown = word.substr(0, 40);
    std::string_view rest = word;
    const std::string_view sign = take(rest, "+-");
    if (std::ranges::contains(std::array<std::string_view, 4>{"NaN", "nan", "Infinity", "inf"}, rest)) {
        return fmt::format("{} is not allowed: a number must be finite", shown);
    }
    if (std::ranges::contains(std::array<std::string_view, 6>{"True", "False", "None", "TRUE", "FALSE", "NULL"},
                              word)) {
        return fmt::format("{} is not JSON: write true, false or null, in lower case", shown);
    }
    const std::string_view whole = take(rest, digits);
    const std::string_view point = take(rest, ".");
    const std::string_view fraction = take(rest, digits);
    if (whole.empty() && fraction.empty()) {
        return fmt::format(R"(text needs double quotes: write "{}")", shown);
    }
    const std::string_view e = take(rest, "eE");
    const std::string_view exponent_sign = e.empty() ? "" : take(rest, "+-");
    const bool exponent_right = e.empty() || (e.size() == 1 && exponent_sign.size() < 2 && !take(rest, digits).empty());
    if (!rest.empty() || !exponent_right || point.size() > 1 || sign.size() > 1) {
        return fmt::format("{} is not a number", shown);
    }
    if (sign == "+") {
        return fmt::format("a number cannot start with +: write {}", shown.substr(1));
    }
    if (whole.empty()) {
        return fmt::format("a number needs a digit before its point: write {}0{}", sign, shown.substr(sign.size()));
    }
    if (!point.empty() && fraction.empty()) {
        return fmt::format("{} needs a digit after its point", shown);
    }
    if (whole.size() > 1 && whole[0] == '0') {
        return fmt::format("{} has a leading zero, which a number cannot have", shown);
    }
    double value = 0;
    const bool fits = std::from_chars(word.data(), word.data() + word.size(), value).ec == std::errc{};
    const bool tiny = exponent_sign == "-" || (e.empty() && whole == "0");
    return fits || tiny ? "" : fmt::format("{} is too large for a number", shown);
}

class Diagnosis {
public:
    Diagnosis(Source& source, std::uint32_t depth) : source_(source), rest_(source.text()), depth_(depth) {}

    void run() {
        if (starts_with_any(rest_, {"\xFF\xFE", "\xFE\xFF"}) ||
            (rest_.size() > 1 && (rest_[0] == 0) != (rest_[1] == 0))) {
            refuse("the file is in UTF-16; save it as UTF-8");
        }
        if (rest_.find_first_not_of(json::spaces) == std::string_view::npos) {
            refuse("the file is empty");
        }
        value();
        if (!at_end()) {
            unexpected("the end of the file, since every bracket is closed");
        }
    }

private:
    /// An object or array that has not been closed yet.
    struct Open {
        std::string_view at;
        std::string key; ///< Of the member being read.
    };

    [[noreturn]] void refuse(std::string message) { refuse(std::move(message), rest_); }

    [[noreturn]] void refuse(std::string message, std::string_view at) {
        const bool in_node = open_.size() > 1 && open_[0].key == "nodes";
        const bool in_pin = in_node && open_.size() > 3 && open_[2].key == "inputs";
        source_.refuse(at, std::move(message), in_node ? open_[1].key : "", in_pin ? open_[3].key : "");
    }

    bool at_end() {
        take(rest_, json::spaces);
        return rest_.empty();
    }

    bool next_is(char letter) { return !at_end() && rest_[0] == letter; }

    bool accept(char letter) {
        const bool found = next_is(letter);
        rest_.remove_prefix(found ? 1 : 0);
        return found;
    }

    std::string_view next_word() const {
        std::string_view ahead = rest_;
        return take(ahead, word_letters);
    }

    std::string_view character() {
        const std::string_view bytes = first_character(rest_);
        if (bytes.empty()) {
            refuse(fmt::format("byte 0x{:02X} is not valid UTF-8; save the file as UTF-8", rest_[0] & 0xFF));
        }
        return bytes;
    }

    std::string innermost() {
        return fmt::format("the {} on line {}", open_.back().at[0], source_.line(open_.back().at));
    }

    [[noreturn]] void unexpected(std::string_view expected) {
        if (at_end()) {
            refuse(fmt::format("the file ends too soon: {} is never closed", innermost()));
        }
        if (starts_with_any(rest_, {"//", "/*", "# "})) {
            refuse("comments are not allowed in JSON");
        }
        if (starts_with_any(rest_, {"<<<<<<<", "=======", ">>>>>>>"})) {
            refuse("a merge conflict is still marked here");
        }
        if (rest_[0] == '\'') {
            refuse("single quotes are not allowed in JSON; use double quotes (\")");
        }
        if (starts_with_any(rest_, {"“", "”", "„", "‘", "’"})) {
            refuse("curly quotes are not allowed in JSON; use straight double quotes (\")");
        }
        if (starts_with_any(rest_, {"\u00A0", "\u202F", "\u200B", "\u3000", "\uFEFF"})) {
            refuse("an invisible character, such as a no-break space, is here; use a plain space");
        }
        const bool control = static_cast<unsigned char>(rest_[0]) < ' ';
        refuse(fmt::format("expected {}, but found {}", expected,
                           control ? fmt::format("byte 0x{:02X}", +rest_[0]) : fmt::format("'{}'", character())));
    }

    void value() {
        if (next_is('{') || next_is('[')) {
            return container();
        }
        if (next_is('"')) {
            string();
            return;
        }
        const std::string_view word = next_word();
        if (word.empty() || (word.size() == rest_.size() && !open_.empty())) {
            rest_.remove_prefix(word.size());
            unexpected("a value");
        }
        if (std::string fault = word_fault(word); !fault.empty()) {
            refuse(std::move(fault));
        }
        rest_.remove_prefix(word.size());
    }

    void container() {
        if (open_.size() == depth_) {
            refuse(fmt::format("brackets are nested deeper than the limit of {}", limits::json_depth));
        }
        const char close = rest_[0] == '{' ? '}' : ']';
        open_.push_back({rest_});
        rest_.remove_prefix(1);
        std::unordered_map<std::string, std::string_view> keys;
        while (!accept(close)) {
            if (close == '}') {
                key(keys);
            }
            value();
            separator(close);
        }
        open_.pop_back();
    }

    void key(std::unordered_map<std::string, std::string_view>& keys) {
        open_.back().key.clear();
        if (!next_is('"')) {
            if (const std::string_view word = next_word(); !word.empty()) {
                refuse(fmt::format(R"(a key needs double quotes: write "{}")", word.substr(0, 40)));
            }
            unexpected("a key in double quotes");
        }
        const std::string_view written = string();
        open_.back().key = json::unquote(written);
        if (const auto [first, added] = keys.emplace(open_.back().key, written); !added) {
            const std::uint32_t first_line = source_.line(first->second);
            refuse(fmt::format("duplicate key {}, on line {} and again on line {}", json::excerpt(written), first_line,
                               source_.line(written)),
                   written);
        }
        if (!accept(':')) {
            unexpected("a colon after the key");
        }
    }

    void separator(char close) {
        const std::string_view after_value = rest_;
        if (accept(',')) {
            const std::string_view comma = after_value.substr(after_value.find(','));
            if (next_is(close)) {
                refuse(fmt::format("trailing comma: remove the comma before the {}", close), comma);
            }
        } else if (next_is('"') || next_is('{') || next_is('[') || !next_word().empty()) {
            refuse("missing comma after this value", after_value);
        } else if (!next_is(close)) {
            unexpected(at_end() ? "" : fmt::format("a comma, or a {} to close {}", close, innermost()));
        }
    }

    std::string_view string() {
        const std::string_view start = rest_;
        for (rest_.remove_prefix(1); !rest_.starts_with('"');) {
            if (rest_.empty() || rest_ == "\\") {
                refuse("unterminated string: the file ends before its closing quote", start);
            }
            if (rest_[0] == '\n' || rest_[0] == '\r') {
                unterminated(start.substr(0, start.size() - rest_.size()));
            }
            if (static_cast<unsigned char>(rest_[0]) < ' ') {
                refuse(
                    fmt::format("a string cannot hold a tab or other control character; write \\u{:04x}", +rest_[0]));
            }
            rest_.remove_prefix(rest_[0] == '\\' ? escape() : (rest_[0] & 0x80) == 0 ? 1 : character().size());
        }
        rest_.remove_prefix(1);
        const std::string_view string = start.substr(0, start.size() - rest_.size());
        // A quote that was left out pairs this string's with the one that opens the next.
        if (!next_word().empty() && string.find_first_of(",:") != std::string_view::npos) {
            unterminated(string);
        }
        return string;
    }

    [[noreturn]] void unterminated(std::string_view string) {
        refuse(string.contains("”")      ? "unterminated string: it ends in a curly quote; use a straight one (\")"
               : string.contains("\\\"") ? R"(unterminated string: \" does not close it; a backslash is written \\)"
                                         : "unterminated string: its closing quote is missing",
               string);
    }

    /// The code of the \u escape at `offset`, or -1.
    int code_at(std::size_t offset) const {
        const std::string_view text = rest_.substr(offset, 6);
        const char* end = text.data() + text.size();
        std::uint16_t code = 0;
        return text.size() == 6 && text.starts_with("\\u") && std::from_chars(&text[2], end, code, 16).ptr == end ? code
                                                                                                                  : -1;
    }

    /// The length of the escape that comes next.
    std::size_t escape() {
        if (std::string_view(R"("\/bfnrt)").contains(rest_[1])) {
            return 2;
        }
        const int code = code_at(0);
        if (code < 0) {
            refuse(std::string(bare_backslash));
        }
        if (code < 0xD800 || code > 0xDFFF) {
            return 6;
        }
        if (code >= 0xDC00 || code_at(6) < 0xDC00 || code_at(6) > 0xDFFF) {
            refuse(fmt::format("{} is half of a surrogate pair, and no character by itself", rest_.substr(0, 6)));
        }
        return 12;
    }

    Source& source_;
    std::string_view rest_;
    std::uint32_t depth_;
    std::vector<Open> open_;
};

} // namespace

void diagnose(Source& source, std::uint32_t depth) { Diagnosis(source, depth).run(); }

} // namespace ghost::show
