#include "base/nearest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace ghost {
namespace {

constexpr std::size_t longest_name = 95;

char fold(char letter) { return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter; }

/// Edits (insert, delete, replace, swap two neighbours) from one name to the other, case aside; `limit` if more.
std::size_t edit_distance(std::string_view from, std::string_view to, std::size_t limit) {
    if (std::max(from.size(), to.size()) > longest_name ||
        std::max(from.size(), to.size()) - std::min(from.size(), to.size()) >= limit) {
        return limit;
    }
    std::array<std::array<std::size_t, longest_name + 1>, 3> rows; // NOLINT: written before read
    for (std::size_t i = 0; i <= from.size(); ++i) {
        auto& row = rows[i % 3];
        const auto& above = rows[(i + 2) % 3];
        const auto& two_above = rows[(i + 1) % 3];
        for (std::size_t j = 0; j <= to.size(); ++j) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            const std::size_t replace = fold(from[i - 1]) == fold(to[j - 1]) ? 0 : 1;
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + replace});
            if (i > 1 && j > 1 && fold(from[i - 1]) == fold(to[j - 2]) && fold(from[i - 2]) == fold(to[j - 1])) {
                row[j] = std::min(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return std::min(rows[from.size() % 3][to.size()], limit);
}

} // namespace

Nearest::Nearest(std::string_view typed) : typed_(typed), distance_(2 + (typed.size() / 4)) {}

void Nearest::offer(std::string_view name) {
    std::size_t distance = edit_distance(typed_, name, distance_);
    // "blur" for "image.blur", or "freq" for "frequency".
    if (typed_.size() >= 3 && (name.starts_with(typed_) || name.ends_with(typed_))) {
        distance = std::min<std::size_t>(distance, 1);
    }
    if (distance < distance_) {
        distance_ = distance;
        best_ = name;
    }
}

std::string Nearest::hint() const { return best_.empty() ? "" : fmt::format("; did you mean \"{}\"?", best_); }

} // namespace ghost
