#pragma once

#include "graph/declarer.hpp"

#include <map>
#include <set>
#include <utility>

namespace ghost::graph {

/// A node whose type has a declarer, as the linker finds it.
struct DeclaredNode {
    std::uint32_t item;
    std::uint32_t file_item; ///< Whose first input holds the file: the node, or a subpatch.input that feeds it.
    std::uint64_t key;
    const NodeType* base;
    std::string file; ///< Empty if it has none, or that is wired.
    bool wired = false;
    SealedDeclaration declaration; ///< What it is linked with, or null.
};

/// Those of a netlist, and the types that were made for them.
struct DeclaredNodes {
    std::vector<DeclaredNode> nodes; ///< In the order of their items.
    std::vector<std::unique_ptr<DeclaredType>> types;
};

/// A running node says which declaration it goes by.
struct PinRequest {
    std::uint64_t node;
    std::string_view type;
    SealedDeclaration declaration;
};

/// Gathers those on the frame thread.
class PinRequests {
public:
    /// `linked` is whether the node has those pins already.
    void add(PinRequest request, bool linked);
    std::vector<PinRequest> take() { return std::exchange(untaken_, {}); }
    bool untaken() const { return !untaken_.empty(); }

    /// Whether some node lacks the pins that it has asked for.
    bool waiting() const { return !waiting_.empty(); }
    /// Every node of a new program runs, and asks again if it has to.
    void new_program() { waiting_.clear(); }

private:
    std::vector<PinRequest> untaken_;
    std::map<std::uint64_t, SealedDeclaration> waiting_;
};

/// What is known of the pins that files declare. Copies are cheap.
class Declarations {
public:
    /// Which declaration a node is linked with.
    enum class Rule : std::uint8_t {
        by_file, ///< Its file's, as far as running nodes have told; its own if the file is wired. For checking edits.
        by_node, ///< The one that it last asked for or was linked with, else its file's. For running.
        reading, ///< Its file's, which is read if need be. For the tools.
    };
    using File = std::pair<const NodeType*, std::string>;

    explicit Declarations(Rule rule = Rule::by_file) : rule_(rule) {}

    void grant(const PinRequest& request);
    /// Gives each node its declaration. Under `by_node`, all that these nodes have no use for is then forgotten.
    void resolve(std::span<DeclaredNode> nodes);
    /// Whether one of the nodes would now get other pins.
    bool outdate(const DeclaredNodes* linked) const;
    /// From now on these nodes' pins are unknown.
    void overlook(std::set<std::uint64_t> nodes) { overlooked_ = std::move(nodes); }

    /// Reads those of the files that it has not tried yet, side by side.
    void read(std::span<const File> files);
    /// Null if it is not known.
    SealedDeclaration of(const File& file) const;
    /// Why `read` failed, or nothing.
    std::string_view error(const File& file) const;

    /// Empty if nothing is known.
    std::string pack() const;
    /// Replaces all that is known.
    void unpack(std::string_view bytes);

private:
    using FileKey = std::pair<std::string, std::string>; ///< The type's name, and the path in its normal form.

    static FileKey key_of(std::string_view type, const std::string& file);
    SealedDeclaration find(const DeclaredNode& node) const;

    Rule rule_;
    std::map<std::uint64_t, SealedDeclaration> nodes_;
    std::map<FileKey, SealedDeclaration> files_;
    std::map<FileKey, std::string> errors_;
    std::set<std::uint64_t> overlooked_;
};

/// The type with the declaration's pins after its own; with its own alone if that is null.
std::unique_ptr<DeclaredType> make_type(const NodeType& base, SealedDeclaration declaration);

} // namespace ghost::graph
