#include "video/sequence.hpp"

#include <fmt/format.h>

#include <charconv>
#include <map>
#include <optional>
#include <ranges>

namespace ghost::video {
namespace {

namespace fs = std::filesystem;

struct Pattern {
    std::string before;
    std::string after;
    int digits = 0;

    std::string name(std::uint64_t number) const { return fmt::format("{}{:0{}}{}", before, number, digits, after); }
};

std::optional<Pattern> parse(const std::string& name) {
    for (std::size_t at = name.find('%'); at != std::string::npos; at = name.find('%', at + 1)) {
        if (const std::size_t end = name.find_first_not_of("0123456789", at + 1); end - at <= 3 && name[end] == 'd') {
            Pattern pattern{name.substr(0, at), name.substr(end + 1)};
            std::from_chars(&name[at + 1], &name[end], pattern.digits);
            return pattern;
        }
    }
    return std::nullopt;
}

} // namespace

bool Sequence::is_pattern(const fs::path& path) {
    std::error_code unknown;
    return parse(path.filename()) && !fs::exists(path, unknown);
}

Sequence::Sequence(const fs::path& pattern) {
    const Pattern form = parse(pattern.filename()).value_or(Pattern{});
    const fs::path folder = pattern.parent_path();
    std::map<std::uint64_t, std::string> found;
    std::error_code none_then;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder / ".", none_then)) {
        const std::string name = entry.path().filename();
        std::uint64_t number = 0;
        std::from_chars(name.data() + std::min(form.before.size(), name.size()), name.data() + name.size(), number);
        if (name == form.name(number)) {
            found.emplace(number, folder / name);
        }
    }
    next = folder / form.name(found.empty() ? 1 : found.rbegin()->first + 1);
    files.assign_range(found | std::views::values);
}

} // namespace ghost::video
