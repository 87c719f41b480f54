#include "engine/overlap.hpp"

#include "show/json_text.hpp"

#include <array>
#include <set>

namespace ghost::engine {
namespace {

namespace text = show::json;

/// What a patch changes, each with a slash at its end, so that a prefix is an ancestor.
std::set<std::string> targets(std::string_view patch) {
    std::set<std::string> found;
    patch = patch.substr(0, patch.rfind(']') + 1);
    for (const text::Member& operation : text::members(patch)) {
        const std::string path = text::unquote(text::find(text::members(operation.value), "path")) + '/';
        const auto end_of = [&](int segments) {
            std::size_t end = 0;
            for (; segments > 0 && end + 1 < path.size(); --segments) {
                end = path.find('/', end + 1);
            }
            return end + 1;
        };
        const bool in_inputs = std::string_view(path).substr(end_of(2)).starts_with("inputs/");
        found.insert(path.substr(0, end_of(!path.starts_with("/nodes/") ? 1 : (in_inputs ? 4 : 3))));
    }
    return found;
}

} // namespace

std::optional<std::string> overlap(std::string_view ours, std::string_view theirs) {
    const std::array sides{targets(ours), targets(theirs)};
    for (std::size_t side = 0; side < 2; ++side) {
        for (const std::string& target : sides[side]) {
            const auto below = sides[1 - side].lower_bound(target);
            if (below != sides[1 - side].end() && below->starts_with(target)) {
                return target.substr(0, target.size() - 1);
            }
        }
    }
    return std::nullopt;
}

} // namespace ghost::engine
