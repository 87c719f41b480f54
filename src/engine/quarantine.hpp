#pragma once

#include "graph/netlist.hpp"

#include <map>

namespace ghost::engine {

/// The nodes that are kept from running, because they brought an engine or a device down.
class Quarantine {
public:
    struct Case {
        std::string node;
        std::string reason;
    };

    /// By key.
    const std::map<std::uint64_t, Case>& cases() const { return cases_; }

    /// Null if the show no longer has such a node, or it is here already.
    const Case* add(const graph::Netlist& netlist, std::uint64_t key, std::string_view reason);

    // These return the names of the nodes that they release.

    /// A node, with all inside it if it is a subpatch; or every node, for "".
    std::vector<std::string> release(std::string_view node);
    /// The nodes that a patch changes or removes.
    std::vector<std::string> release_edited(std::string_view patch);
    /// The nodes that name this file, or are inside a subpatch that does.
    std::vector<std::string> release_users(const graph::Netlist& netlist, std::string_view file);

private:
    std::map<std::uint64_t, Case> cases_;
};

} // namespace ghost::engine
