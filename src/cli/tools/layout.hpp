#pragma once

#include "cli/tools/survey.hpp"

namespace ghost::cli::tools {

/// Where the files of a pack go, and how its shows must then name them. Places are relative to the pack's folder.
struct Layout {
    struct File {
        std::filesystem::path source;
        std::optional<show::Document> rewritten; ///< To save in place of a copy.
    };

    std::map<std::filesystem::path, File> files; ///< By place.
    std::size_t rewritten_paths = 0;
    std::vector<show::Problem> problems; ///< Paths that would have to change, and cannot.
};

/// The survey must have found no errors.
Layout lay_out(const Survey& survey);

} // namespace ghost::cli::tools
