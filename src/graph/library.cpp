#include "graph/library.hpp"

#include "base/error.hpp"
#include "base/files.hpp"

#include <utility>

namespace ghost::graph {

const Library::Content& Library::open(const std::filesystem::path& file) {
    const auto [place, added] = files_.try_emplace(real_path(file), std::unexpected(""));
    if (added) {
        place->second.serial = ++serial_;
        try {
            place->second.content = show::Document::read(file);
        } catch (const Error& error) {
            place->second.content = std::unexpected(error.what());
        }
    }
    place->second.opened = true;
    return place->second.content;
}

void Library::put(const std::filesystem::path& file, Content content) {
    files_.insert_or_assign(real_path(file), File{std::move(content), ++serial_});
}

bool Library::forget(const std::filesystem::path& file) { return files_.erase(real_path(file)) != 0; }

void Library::prune() {
    for (auto file = files_.begin(); file != files_.end();) {
        file = std::exchange(file->second.opened, false) ? std::next(file) : files_.erase(file);
    }
}

} // namespace ghost::graph
