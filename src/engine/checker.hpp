#pragma once

#include "graph/library.hpp"
#include "graph/netlist.hpp"
#include "show/patch.hpp"

#include <set>

namespace ghost::engine {

/// Keeps a netlist in step with a document, and refuses changes that would add an error to it.
class Checker {
public:
    /// The show may have errors to begin with.
    explicit Checker(const show::Document& document);

    const graph::Netlist& netlist() const { return netlist_; }
    const graph::Library& library() const { return library_; }

    // These throw Error, listing the new errors, and then change nothing. A missing file is not one.

    /// A change of values costs only as much as those values. If `undoing`, errors that have been mended may return.
    void follow(const show::Document& document, const show::Change& change, bool undoing = false);
    void follow(const show::Document& document);
    /// Reads a subpatch file again, and refuses it if that breaks anything. False if the show does not use it.
    bool reread(const show::Document& document, const std::filesystem::path& subpatch);

    /// Changes when the problems or the files that the show names may have.
    std::uint64_t version() const { return version_; }

private:
    enum class Refuse : std::uint8_t { nothing, unseen_errors, errors, file_errors_too };
    void link(const show::Document& document, graph::Library library, Refuse refuse);

    graph::Library library_;
    graph::Netlist netlist_;
    std::set<std::string> seen_errors_; ///< All that were ever let in.
    std::uint64_t version_ = 0;
};

} // namespace ghost::engine
