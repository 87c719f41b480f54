#include "io/osc/packet.hpp"

#include <algorithm>
#include <bitset>
#include <ranges>

/// liblo's own matcher backtracks, so one short pattern can take it hours, and it lets `*` pass over a slash.
namespace ghost::io {
namespace {

/// Each place in the address up to which the pattern so far can match.
using Places = std::bitset<most_osc_address_bytes + 1>;

/// `set` is what stands between the brackets.
bool in_set(std::string_view set, char letter) {
    const bool negated = set.starts_with('!');
    bool found = false;
    for (std::size_t at = negated ? 1 : 0; at < set.size(); ++at) {
        const bool range = at + 2 < set.size() && set[at + 1] == '-';
        found = found || (letter >= set[at] && letter <= set[range ? at + 2 : at]);
        at += range ? 2 : 0;
    }
    return found != negated;
}

/// One wildcard, set, list or run of plain letters. Empty if a bracket is not closed.
std::string_view first_token(std::string_view pattern) {
    if (pattern[0] == '[' || pattern[0] == '{') {
        return pattern.substr(0, pattern.find(pattern[0] == '[' ? ']' : '}') + 1);
    }
    if (pattern.starts_with("//")) {
        return pattern.substr(0, 2);
    }
    return pattern.substr(0, pattern[0] == '*' || pattern[0] == '?' ? 1 : pattern.find_first_of("*?[{/", 1));
}

Places follow(const Places& places, std::string_view token, std::string_view address) {
    const std::string_view inside = token.substr(1, token.size() - 2);
    Places next;
    bool open = false; // A wildcard that began earlier is still running.
    for (std::size_t at = 0; at <= address.size(); ++at) {
        const std::string_view rest = address.substr(at);
        const auto take = [&](std::string_view text) {
            if (rest.starts_with(text)) {
                next.set(at + text.size());
            }
        };
        if (token == "*") {
            next[at] = open = places[at] || (open && address[at - 1] != '/');
        } else if (token == "//") {
            open = open || (places[at] && rest.starts_with('/'));
            if (open) {
                take("/");
            }
        } else if (!places[at]) {
            continue;
        } else if (token[0] == '{') {
            for (const auto choice : std::views::split(inside, ',')) {
                take(std::string_view(choice));
            }
        } else if (token[0] != '?' && token[0] != '[') {
            take(token);
        } else if (!rest.empty() && rest[0] != '/' && (token[0] == '?' || in_set(inside, rest[0]))) {
            next.set(at + 1);
        }
    }
    return next;
}

} // namespace

bool is_osc_pattern(std::string_view address) {
    return address.find_first_of("*?[{") != std::string_view::npos || address.contains("//");
}

bool osc_matches(std::string_view pattern, std::string_view address) {
    if (address.size() > most_osc_address_bytes) {
        return false;
    }
    Places places = 1;
    while (!pattern.empty() && places.any()) {
        const std::string_view token = first_token(pattern);
        places = token.empty() ? Places() : follow(places, token, address);
        pattern.remove_prefix(token.size());
    }
    return places[address.size()];
}

} // namespace ghost::io
