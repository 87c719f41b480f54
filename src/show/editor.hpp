#pragma once

#include "show/contents.hpp"
#include "show/draft.hpp"
#include "show/operation.hpp"

#include <deque>
#include <map>

namespace ghost::show {

/// Where a node is. Throws Error, with the nearest name.
std::size_t index_of(const NodeTable& nodes, std::string_view name);

/// Runs operations on drafts of the parts of a show that they touch, and notes how to take each back.
/// Nodes enter and leave the table at once, since that keeps their order; all else waits in the drafts.
class Editor {
public:
    struct Touched {
        std::optional<Entry> before; ///< Nothing if the node is new.
        std::optional<Draft> draft;  ///< Nothing if it is gone.
        std::size_t writer = 0;      ///< The number of the last operation that changed it, from 1.
    };

    /// `root` is the head's text, or else (`whole`) all the show's, and then the table is left alone.
    Editor(NodeTable& nodes, std::string_view root, bool whole)
        : nodes_(nodes), root_{.draft = Draft(root)}, whole_(whole) {}

    /// The operation must outlive the editor. With `guarded`, its "expect" has to hold. Throws Error.
    void run(const Operation& operation, std::size_t number, bool guarded);

    /// Gives the table, or a copy of it, back the nodes that it had.
    void roll_back(NodeTable& nodes);

    const Touched& root() const { return root_; }
    const std::map<std::string, Touched, std::less<>>& touched() const { return touched_; }
    bool moved_nodes() const { return !moves_.empty(); }
    const std::vector<Operation>& done() const { return done_; }
    /// In the order in which they were made, so the last is the first to apply.
    std::vector<Operation>& inverses() { return inverses_; }

private:
    using Path = std::span<const std::string>;

    bool in_table(Path path) const { return !whole_ && path.size() >= 2 && path[0] == "nodes"; }
    bool is_node(Path path) const { return in_table(path) && path.size() == 2; }
    Touched& touch(const std::string& name);
    Draft& at(Path path);
    Draft* parent(Path path);
    Draft* member(Path path);
    void written(Path path);
    bool still_needed(const Operation& operation, Path path);
    void provide_inputs(Path path);
    void transfer(const Operation& operation, Path path);

    void add(Path path, std::string_view value, const std::optional<std::string>& before);
    void remove(Path path);
    void replace(Path path, std::string_view value);

    NodeTable& nodes_;
    Touched root_;
    bool whole_;
    std::size_t number_ = 0;
    std::map<std::string, Touched, std::less<>> touched_;
    std::vector<std::pair<std::size_t, std::optional<Entry>>> moves_; ///< Where a node left, or (no entry) came in.
    std::deque<std::string> copies_;
    std::size_t copied_bytes_ = 0;
    std::vector<Operation> done_;
    std::vector<Operation> inverses_;
};

} // namespace ghost::show
