#pragma once

#include "graph/declarations.hpp"
#include "show/document.hpp"

#include <expected>
#include <filesystem>
#include <map>

namespace ghost::graph {

/// The subpatch files that a show uses, each read once however often and by whatever path it is named, and the pins
/// that its other files declare. Copies are cheap.
class Library {
public:
    /// A document, or why it cannot be read.
    using Content = std::expected<show::Document, std::string>;

    struct File {
        Content content;
        std::uint64_t serial = 0; ///< Higher for a file that was read later.
        bool opened = true;       ///< Since the last `prune`.
    };

    explicit Library(Declarations::Rule rule = Declarations::Rule::by_file) : declarations_(rule) {}

    /// The reference lasts until the file is forgotten.
    const Content& open(const std::filesystem::path& file);
    /// Gives a file this content, as if it had been read.
    void put(const std::filesystem::path& file, Content content);

    /// Makes the next `open` read the file again. Returns whether it was here.
    bool forget(const std::filesystem::path& file);
    /// Forgets the files that have not been opened since the last call.
    void prune();

    /// By canonical path.
    const std::map<std::filesystem::path, File>& files() const { return files_; }

    Declarations& declarations() { return declarations_; }
    const Declarations& declarations() const { return declarations_; }

private:
    Declarations declarations_;
    std::map<std::filesystem::path, File> files_;
    std::uint64_t serial_ = 0;
};

} // namespace ghost::graph
