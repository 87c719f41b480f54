#include "nodes/scripts/lua/pattern_cost.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace ghost::nodes::lua {
namespace {

constexpr std::size_t failed = std::string_view::npos;

bool in_class(unsigned char letter, unsigned char name) {
    constexpr std::string_view names = "acdglpsuwx";
    static constexpr std::array tests{isalpha, iscntrl, isdigit, isgraph, islower,
                                      ispunct, isspace, isupper, isalnum, isxdigit};
    const std::size_t found = names.find(static_cast<char>(std::tolower(name)));
    return found == failed ? letter == name : (tests[found](letter) != 0) == (std::islower(name) != 0);
}

/// `set` is what stands between the brackets.
bool in_set(unsigned char letter, std::string_view set) {
    const bool negated = set.starts_with('^');
    for (std::size_t at = negated ? 1 : 0; at < set.size(); ++at) {
        const auto first = static_cast<unsigned char>(set[at]);
        bool found = first == letter;
        if (first == '%' && at + 1 < set.size()) {
            found = in_class(letter, set[++at]);
        } else if (at + 2 < set.size() && set[at + 1] == '-') {
            at += 2;
            found = first <= letter && letter <= static_cast<unsigned char>(set[at]);
        }
        if (found) {
            return !negated;
        }
    }
    return negated;
}

/// The first character class of a pattern. Empty if it is malformed.
std::string_view first_class(std::string_view pattern) {
    if (!pattern.starts_with('[')) {
        return pattern == "%" ? "" : pattern.substr(0, pattern.starts_with('%') ? 2 : 1);
    }
    const std::size_t first = pattern.starts_with("[^") ? 2 : 1;
    for (std::size_t at = first; at < pattern.size(); at += pattern[at] == '%' ? 2 : 1) {
        if (pattern[at] == ']' && at != first) {
            return pattern.substr(0, at + 1);
        }
    }
    return "";
}

/// Takes the paths that Lua's matcher takes, and only counts. Where Lua would raise an error, it finds a match.
class Rehearsal {
public:
    Rehearsal(std::string_view text, double most) : text_(text), most_(most) {}

    double steps() const { return steps_; }
    bool ended() const { return malformed_ || steps_ > most_; }

    /// Where a match that starts here ends.
    std::size_t match(std::size_t at, std::string_view pattern, int depth = 0) {
        constexpr int deepest = 200;
        malformed_ = malformed_ || depth > deepest;
        while (at != failed && !pattern.empty() && !ended()) {
            ++steps_;
            if (pattern[0] == '(' || pattern[0] == ')') {
                return capture(at, pattern, depth + 1);
            }
            if (pattern == "$") {
                return at == text_.size() ? at : failed;
            }
            if (special(at, pattern)) {
                continue;
            }
            const std::string_view item = take_class(pattern);
            if (!pattern.empty() && std::string_view("?+*-").contains(pattern[0])) {
                if (fits(at, item)) {
                    return repeat(at, item, pattern, depth + 1);
                }
                at = pattern[0] == '+' ? failed : at;
                pattern.remove_prefix(1);
            } else {
                at = fits(at, item) ? at + 1 : failed;
            }
        }
        return ended() ? text_.size() : at;
    }

    void forget_captures() { opened_ = 0; }

private:
    struct Capture {
        std::size_t begin;
        std::size_t end;
        bool position; ///< It is "()", which no back reference matches.
    };

    std::string_view take_class(std::string_view& pattern) {
        const std::string_view item = first_class(pattern);
        malformed_ = malformed_ || item.empty();
        pattern.remove_prefix(item.size());
        return item;
    }

    bool holds(std::string_view item, char letter) {
        steps_ += static_cast<double>(item.size()) / 2;
        if (item.size() > 2) {
            return in_set(letter, item.substr(1, item.size() - 2));
        }
        return item.size() == 2 ? in_class(letter, item[1]) : item == "." || item.starts_with(letter);
    }
    bool fits(std::size_t at, std::string_view item) { return at < text_.size() && !ended() && holds(item, text_[at]); }

    /// The item fits at least once, and `pattern` starts with its quantifier.
    std::size_t repeat(std::size_t at, std::string_view item, std::string_view pattern, int depth) {
        const std::string_view rest = pattern.substr(1);
        std::size_t end = failed;
        if (pattern[0] == '-') {
            while ((end = match(at, rest, depth)) == failed && fits(at, item)) {
                ++at;
            }
            return end;
        }
        std::size_t count = 1;
        while (pattern[0] != '?' && fits(at + count, item)) {
            ++count;
        }
        for (const std::size_t least = pattern[0] == '+' ? 1 : 0; end == failed && count + 1 > least; --count) {
            end = match(at + count, rest, count == 0 && pattern[0] == '?' ? depth - 1 : depth);
        }
        return end;
    }

    std::size_t capture(std::size_t at, std::string_view pattern, int depth) {
        const bool opening = pattern[0] == '(';
        std::size_t index = opened_;
        while (!opening && index != failed && (index == opened_ || captures_[index].end != failed)) {
            --index;
        }
        if (index >= captures_.size()) {
            malformed_ = true;
            return text_.size();
        }
        captures_[index] = opening ? Capture{at, failed, pattern.starts_with("()")} : captures_[index];
        captures_[index].end = opening ? failed : at;
        opened_ += opening ? 1 : 0;
        const std::size_t end = match(at, pattern.substr(1), pattern.starts_with("()") ? depth - 1 : depth);
        if (end == failed) {
            captures_[index].end = failed;
            opened_ -= opening ? 1 : 0;
        }
        return end;
    }

    /// Takes a balance, a frontier or a back reference, if the pattern starts with one.
    bool special(std::size_t& at, std::string_view& pattern) {
        const char kind = pattern.size() > 1 && pattern[0] == '%' ? pattern[1] : ' ';
        if (kind != 'b' && kind != 'f' && (kind < '0' || kind > '9')) {
            return false;
        }
        pattern.remove_prefix(2);
        if (const std::size_t index = kind - '1'; kind == 'f' && pattern.starts_with('[')) {
            const std::string_view set = take_class(pattern);
            at = !holds(set, at == 0 ? '\0' : text_[at - 1]) && holds(set, at < text_.size() ? text_[at] : '\0')
                     ? at
                     : failed;
        } else if (kind == 'b' && pattern.size() >= 2) {
            at = balance(at, pattern[0], pattern[1]);
            pattern.remove_prefix(2);
        } else if (kind <= '9' && index < opened_ && captures_[index].end != failed) {
            const auto captured = text_.substr(captures_[index].begin, captures_[index].end - captures_[index].begin);
            steps_ += static_cast<double>(captured.size()) / 16;
            at = !captures_[index].position && text_.substr(at).starts_with(captured) ? at + captured.size() : failed;
        } else {
            malformed_ = true;
        }
        return true;
    }

    std::size_t balance(std::size_t at, char open, char close) {
        for (std::size_t level = text_.substr(at).starts_with(open) ? 1 : 0; level != 0 && ++at < text_.size();) {
            ++steps_;
            if (text_[at] == close && --level == 0) {
                return at + 1;
            }
            level += text_[at] == open ? 1 : 0;
        }
        return failed;
    }

    std::string_view text_;
    double most_;
    double steps_ = 0;
    std::array<Capture, 32> captures_{};
    std::size_t opened_ = 0;
    bool malformed_ = false;
};

} // namespace

double pattern_cost(std::string_view text, std::string_view pattern, bool all, double most) {
    constexpr double weight = 2; // It is matched twice.
    const bool anchored = pattern.starts_with('^');
    Rehearsal rehearsal(text, most / weight);
    for (std::size_t at = 0; at <= text.size() && !rehearsal.ended();) {
        rehearsal.forget_captures();
        const std::size_t end = rehearsal.match(at, pattern.substr(anchored ? 1 : 0));
        if (anchored || (end != failed && !all)) {
            break;
        }
        at = end == failed ? at + 1 : std::max(end, at + 1);
    }
    return (rehearsal.steps() + (all ? static_cast<double>(text.size()) : 0)) * weight;
}

} // namespace ghost::nodes::lua
