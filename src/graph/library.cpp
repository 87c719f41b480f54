#include "graph/library.hpp"

#include "base/error.hpp"

namespace ghost::graph {
namespace {

std::filesystem::path identity(const std::filesystem::path& file) {
    std::error_code unresolved;
    auto resolved = std::filesystem::weakly_canonical(file, unresolved);
    return unresolved ? file : resolved;
}

} // namespace

const std::expected<show::Document, std::string>& Library::open(const std::filesystem::path& file) {
    const auto [place, added] = files_.try_emplace(identity(file), std::unexpected(""));
    if (added) {
        try {
            place->second = show::Document::read(file);
        } catch (const Error& error) {
            place->second = std::unexpected(error.what());
        }
    }
    return place->second;
}

void Library::forget(const std::filesystem::path& file) { files_.erase(identity(file)); }

} // namespace ghost::graph
