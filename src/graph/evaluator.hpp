#pragma once

#include "graph/context.hpp"
#include "graph/dirty_set.hpp"
#include "graph/memory.hpp"

namespace ghost::graph {

/// Runs a netlist, frame after frame, doing only what a change calls for. It is made on any thread and then belongs to
/// the frame thread. It starts held, at a default Frame.
class Evaluator {
public:
    Evaluator(Netlist netlist, nodes::Services* services);

    /// Takes over the moment, and the state and last outputs of the nodes that remain. What the other nodes held is
    /// released, so that `old` can be destroyed on any thread.
    void take_over(Evaluator& old);

    /// Starts a frame that runs: the states that the frame before computed take effect.
    void advance(const Frame& frame);
    /// Ends that frame. Until the next, `evaluate` shows changes and leaves no trace in any state.
    void hold() { held_ = true; }
    /// Sets the moment that is shown before any frame has run.
    void preview(const Frame& frame) { frame_ = frame; }

    /// Brings every output up to date. It may be called again after further changes, and advances nothing.
    void evaluate();
    bool up_to_date() const { return dirty_.empty(); }

    void apply(LiteralEdit edit);
    /// Makes the nodes that have a file pin run again.
    void files_changed();

    const Netlist& netlist() const { return netlist_; }
    const Frame& frame() const { return frame_; }
    /// The elements of any value. They last until the next change.
    View read(std::uint32_t value);

    /// Calls `visit(entry, message)` for each node whose last run threw.
    void for_each_failure(const std::function<void(std::uint32_t, std::string_view)>& visit) const;
    /// Changes whenever those do.
    std::uint64_t failures_version() const { return failures_version_; }

    /// Of every state and every output that is not a handle.
    std::uint64_t state_hash();

private:
    struct Task {
        Bytes state;      ///< As the frame began.
        Bytes next_state; ///< As the frame that ran left it.
        Local local{nullptr, nullptr};
        std::string failure;
        bool queued = false;
        bool threw = false; ///< In its last run, its late function aside.
    };

    void run_block(const Plan::Step& step);
    void run_task(const Plan::Step& step);
    /// These two return a bit for each output that changed.
    std::uint64_t run_node(const Plan::Step& step, const Netlist::Node& node, Task& task);
    std::uint64_t publish(const Netlist::Node& node, std::span<Spread> drafts);
    /// Returns false if the node is not to be called, because a spread is empty.
    bool gather_inputs(const Netlist::Node& node, bool late);
    void queue(std::uint32_t task);
    std::span<const std::uint32_t> members(const Plan::Step& step) const {
        return std::span(plan_.members).subspan(step.first, step.count);
    }
    std::span<Spread> drafts(const Plan::Step& step);

    Netlist netlist_;
    Plan plan_;
    Memory memory_;
    DirtySet dirty_;
    nodes::Services* services_;
    std::vector<Task> tasks_;
    std::vector<Spread> drafts_;
    std::vector<std::pair<std::uint64_t, std::uint32_t>>
        keys_; ///< Of the nodes that are not pure, with their task; sorted.
    std::vector<std::uint32_t> timed_steps_;
    std::vector<std::uint32_t> file_steps_;
    std::vector<std::uint32_t> queue_; ///< Tasks for the next frame: their state moves, or they failed.
    std::vector<View> inputs_;
    Bytes discarded_state_;
    Frame frame_;
    std::uint64_t failures_version_ = 0;
    bool held_ = true;
};

} // namespace ghost::graph
