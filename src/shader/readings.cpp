#include "shader/readings.hpp"

#include "base/files.hpp"
#include "base/hash.hpp"

#include <ranges>

namespace ghost::shader {

std::string Readings::read_first(const std::string& path, const std::optional<std::string>& known) {
    all_.push_back({{path}});
    std::string text = known ? *known : read_file(path, most_file_bytes);
    all_.back().hash = hash(text);
    return text;
}

protocol::Found Readings::look(const protocol::Look& look) {
    std::error_code unreachable;
    protocol::Found found{.exists = std::filesystem::is_regular_file(look.path, unreachable)};
    try {
        if (found.exists && look.contents) {
            found.text = read_file(look.path, most_file_bytes);
        }
    } catch (const Error& error) {
        found.trouble = error.what();
    }
    all_.push_back({look, found.exists ? std::optional(hash(found.text, found.trouble.size())) : std::nullopt});
    return found;
}

bool Readings::confirm(const std::vector<protocol::Reading>& earlier) {
    for (const protocol::Reading& reading : earlier | std::views::drop(1)) {
        look(reading.look);
        if (all_.back().hash != reading.hash) {
            all_.resize(1);
            return false;
        }
    }
    return true;
}

} // namespace ghost::shader
