#pragma once

#include "engine/guard/guard_board.hpp"

#include <functional>

namespace ghost::graph {
struct Netlist;
} // namespace ghost::graph

namespace ghost::engine {

/// Makes PerfGuard's decisions known: on the board, and as events for what has changed.
class Herald {
public:
    /// `send` takes packed messages for the keeper.
    Herald(GuardBoard& board, std::function<void(std::string)> send);

    void tell(const Decisions& decisions, double budget_ms, const graph::Netlist& netlist, std::int64_t frame);

private:
    std::vector<CutNode> name_nodes(const Decisions& decisions, const graph::Netlist& netlist) const;
    void tell_nodes(std::span<const CutNode> nodes);
    void event(std::string_view kind, Json details) const;

    GuardBoard& board_;
    std::function<void(std::string)> send_;
    // As last told, by this engine or the one before.
    GuardStatus status_;
    std::optional<std::vector<CutNode>> nodes_;
    std::array<bool, 2> at_ceiling_{};
    std::int64_t frame_ = 0;
};

} // namespace ghost::engine
