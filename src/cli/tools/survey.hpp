#pragma once

#include "cli/tools/named_files.hpp"
#include "cli/tools/output.hpp"

namespace ghost::cli::tools {

/// A show file as `validate`, `inspect` and `pack` see it: linked, with its files looked for, and linted.
struct Survey {
    /// Throws show::Unreadable, or Error if the show is over the limit on nodes. The wires' sources in `shown` are
    /// in use, as its output is.
    explicit Survey(const std::filesystem::path& file, const std::vector<std::string>& shown = {});
    Survey(const Survey&) = delete;

    Findings findings() const;

    show::Document document;
    graph::Library library{graph::Declarations::Rule::reading};
    std::unique_ptr<graph::Outline> outline;
    graph::Netlist netlist;
    NamedFiles named;
    std::vector<show::Problem> problems; ///< The linker's and the lint's.
};

} // namespace ghost::cli::tools
