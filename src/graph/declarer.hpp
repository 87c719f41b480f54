#pragma once

#include "graph/node_type.hpp"

#include <filesystem>
#include <memory>
#include <string>

/// Pins that a file declares, such as a shader's uniforms. nodes/follower.hpp is the node's side of this.
namespace ghost::graph {

/// A Pin that owns its texts. Its type is never `any`.
struct DeclaredPin {
    std::string name;
    Type type = Type::number;
    std::array<double, 4> value{}; ///< The default. A matrix's is the identity.
    std::string text;              ///< The default of a string.
    std::string note;
    std::vector<std::string> choices;
    double low = -Pin::unbounded; ///< The span of a slider.
    double high = Pin::unbounded;
    bool single = true; ///< Otherwise it carries a spread, and the node also runs when that is empty.
};

/// What a file adds to the type of the nodes that name it. Its pins come after the type's own, in this order. Of two
/// pins with one name, the show can reach only the first.
struct Declaration {
    static constexpr std::size_t most_inputs = 4096;
    static constexpr std::size_t most_outputs = 60;

    std::vector<DeclaredPin> inputs;
    std::vector<DeclaredPin> outputs;
    bool timed = false; ///< As in NodeType. What the type itself has set stays set.
    bool paced = false;
    std::vector<std::string> needs; ///< The further files that it reads, as absolute paths, for `pack` and `query`.

    // Set by `seal`.
    std::string file;
    std::uint64_t id = 0; ///< The same for declarations that link alike.
};

using SealedDeclaration = std::shared_ptr<const Declaration>;

/// Finishes what `file` declares. Throws Error if it is past the limits, or has a choice of nothing.
SealedDeclaration seal(const std::filesystem::path& file, Declaration declaration);

/// For NodeType::declarer, on a type whose first input is a single file.
struct Declarer {
    /// For the tools, which run no nodes. It needs no GPU, may block, and is called from many threads at once.
    /// Throws Error if the file is broken.
    SealedDeclaration (*read)(const std::filesystem::path& file);
    bool has_outputs = false; ///< Whether the file may declare outputs.
};

/// What a linked node's type really is, if it has a declarer.
struct DeclaredType : NodeType {
    SealedDeclaration declaration; ///< Null until one is known.
    std::vector<bool> set;         ///< For each input: whether the show sets or wires it, and soundly.
    std::vector<bool> wired;       ///< And whether that is by a wire.
    std::shared_ptr<const std::vector<std::string_view>> choices; ///< What the pins' choices point into.
};

} // namespace ghost::graph
