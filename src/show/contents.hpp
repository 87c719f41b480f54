#pragma once

#include "show/document.hpp"
#include "show/node_table.hpp"

#include <mutex>
#include <vector>

namespace ghost::show {

/// Everything in a show but its nodes.
struct Head {
    std::string text; ///< The show's object, with "nodes" in its place and empty.
    Settings settings;
    std::vector<Problem> problems;
};

/// The problems of the head and of every node, gathered when first asked for so that a patch never walks them.
struct ProblemList {
    std::once_flag gathered;
    std::vector<Problem> problems;
};

struct Contents {
    std::shared_ptr<const Head> head;
    NodeTable nodes;
    std::shared_ptr<const Storage> storage; ///< Behind the nodes that no patch has touched.
    std::shared_ptr<ProblemList> problems = std::make_shared<ProblemList>();
};

} // namespace ghost::show
