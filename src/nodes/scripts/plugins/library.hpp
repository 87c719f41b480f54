#pragma once

#include "graph/declarer.hpp"

struct GhostlightNode;

namespace ghost::nodes::plugins {

/// A plug-in's node type, as plain data.
struct Description {
    std::string name;
    std::string doc;
    graph::SealedDeclaration pins;          ///< Its `file` is the library.
    const GhostlightNode* native = nullptr; ///< Only in a process that has opened the library.
};

/// Loads a library into this process, for good, and checks what it declares. Throws Error. It may crash or hang.
std::vector<Description> open_library(const std::string& file);

std::string pack(std::span<const Description> descriptions);
std::vector<Description> unpack(std::string_view bytes);

} // namespace ghost::nodes::plugins
