#pragma once

#include <atomic>
#include <cstdint>

namespace ghost::graph {

/// Names the node that is running, for another process to read after a crash or during a hang.
struct Marker {
    std::atomic<std::uint64_t> node;  ///< Its key, or 0 between nodes.
    std::atomic<std::uint64_t> calls; ///< Tells one long call from many short ones.

    void enter(std::uint64_t key) {
        calls.store(calls.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
        node.store(key, std::memory_order_release);
    }
    void leave() { node.store(0, std::memory_order_release); }
};

} // namespace ghost::graph
