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
    explicit Checker(const show::Document& document, graph::Library library = graph::Library());

    const graph::Netlist& netlist() const { return netlist_; }
    const graph::Library& library() const { return library_; }

    // These throw Error, listing the new errors, and then change nothing. A missing file is not one.

    /// A change of values costs only as much as those values. If `undoing`, errors that have been mended may return.
    void follow(const show::Document& document, const show::Change& change, bool undoing = false);
    void follow(const show::Document& document);
    /// The next `follow` reads these subpatch files again, and also refuses what breaks them.
    void reread(std::vector<std::filesystem::path> subpatches) { rereading_ = std::move(subpatches); }
    bool rereading() const { return !rereading_.empty(); }

    /// Takes in what an engine knows of the pins that files declare, whatever errors come of it.
    void declare(const show::Document& document, std::string_view packed);

    /// Changes when the problems or the files that the show names may have.
    std::uint64_t version() const { return version_; }

private:
    enum class Refuse : std::uint8_t { nothing, unseen_errors, errors };
    /// Throws if the problems hold an error that is not to be let in.
    void refuse_new(std::span<const show::Problem> problems, Refuse refuse, bool at_stake) const;
    void link(const show::Document& document, Refuse refuse);

    graph::Library library_;
    std::vector<std::filesystem::path> rereading_;
    graph::Netlist netlist_;
    std::set<std::string> seen_errors_; ///< All that were ever let in.
    std::uint64_t version_ = 0;
};

} // namespace ghost::engine
