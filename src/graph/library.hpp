#pragma once

#include "show/document.hpp"

#include <expected>
#include <filesystem>
#include <map>

namespace ghost::graph {

/// The subpatch files that a show uses, each read once however often and by whatever path it is named.
class Library {
public:
    /// The document, or why it cannot be read. The reference lasts until the file is forgotten.
    const std::expected<show::Document, std::string>& open(const std::filesystem::path& file);

    /// Makes the next `open` read the file again.
    void forget(const std::filesystem::path& file);

private:
    std::map<std::filesystem::path, std::expected<show::Document, std::string>> files_;
};

} // namespace ghost::graph
