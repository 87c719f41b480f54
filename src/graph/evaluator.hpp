#pragma once

#include "graph/context.hpp"
#include "graph/dirty_set.hpp"
#include "graph/marker.hpp"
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

    /// Brings every output up to date. It may be called again after further changes, and advances nothing.
    void evaluate();
    bool up_to_date() const { return dirty_.empty(); }

    void apply(LiteralEdit edit);
    /// Makes the nodes that have a file pin run again.
    void files_changed();
    /// Makes the node with this key run again, if there is one.
    void wake(std::uint64_t key);
    /// Makes the nodes that are failing run again, even while held.
    void retry_failures();

    const Netlist& netlist() const { return netlist_; }
    const Frame& frame() const { return frame_; }
    /// The elements of any value. They last until the next change.
    View read(std::uint32_t value) { return read(value, memory_); }
    /// Keeps a copy of every value, unless it has one, until the next frame starts.
    void remember();
    /// As `read`, from that copy if there is one.
    View recall(std::uint32_t value) { return read(value, remembered_ ? *remembered_ : memory_); }

    /// Calls `visit(entry, message)` for each node whose last run threw.
    void for_each_failure(const std::function<void(std::uint32_t, std::string_view)>& visit) const;
    /// Changes whenever those do.
    std::uint64_t failures_version() const { return failures_version_; }

    /// Of every state and every output that is not a handle.
    std::uint64_t state_hash();
    /// The values that are handles on nodes' outputs, in the order of the netlist.
    std::span<const std::uint32_t> handle_outputs() const { return handle_outputs_; }

    // For a show that must survive its nodes.

    /// From now on, and in evaluators that take over, each node that is not pure is named there while it runs, and
    /// timed.
    void watch(Marker& marker) { marker_ = &marker; }

    /// The nodes with these keys, and no others, do not run. They keep their outputs, except that an image output
    /// passes on the first image input.
    void quarantine(std::span<const std::uint64_t> keys);

    /// Gives so many more bytes to write to.
    using Room = std::function<std::span<std::byte>(std::size_t)>;
    /// Writes records of the states and outputs that have changed since the last call, or of all of them. Call it
    /// after every frame that runs.
    void save(const Room& room, bool whole);
    /// Before anything is evaluated: takes in what was saved, from a whole save on, up to the end of `frame`.
    void restore(std::span<const std::byte> records, const Frame& frame);

    /// A node, or a sweep by its last node, that ran since `advance`. Pure nodes on single elements are not listed.
    struct Cost {
        std::uint32_t node;
        float ms;
    };
    std::span<const Cost> costs() const { return costs_; }
    /// Lets one of those run only on every `period`th frame, with the time of the frames between; 1 undoes it. It
    /// lasts as long as this evaluator. Returns false for a node with a trigger or a delayed pin, which must see them
    /// all.
    bool throttle(std::uint32_t node, std::uint32_t period);

private:
    struct Task {
        Bytes state;      ///< As the frame began.
        Bytes next_state; ///< As the frame that ran left it.
        Local local{nullptr, nullptr};
        std::string failure;
        bool queued = false;
        bool threw = false;    ///< In its last run, its late function aside.
        bool set_back = false; ///< Its last run threw a Setback.
        bool quarantined = false;
        bool unsaved = false;     ///< Its outputs have changed since they were saved.
        std::uint32_t period = 1; ///< See `throttle`.
        double skipped = 0;       ///< Seconds of the frames that it sat out,
        double skipped_beats = 0; ///< and their beats.
    };

    View read(std::uint32_t value, Memory& memory);
    void run_block(const Plan::Step& step);
    void run_task(const Plan::Step& step);
    bool sits_out(std::uint32_t task);
    /// These return a bit for each output that changed.
    std::uint64_t run_guarded(const Plan::Step& step, const Netlist::Node& node, Task& task);
    std::uint64_t pass_through(const Plan::Step& step, const Netlist::Node& node);
    std::uint64_t run_node(const Plan::Step& step, const Netlist::Node& node, Task& task);
    std::uint64_t publish(const Netlist::Node& node, std::span<Spread> drafts);
    /// Returns false if the node is not to be called, because a spread is empty.
    bool gather_inputs(const Netlist::Node& node, bool late);
    void note_failure(std::uint32_t task, const char* message);
    void queue(std::uint32_t task);
    std::uint32_t find_task(std::uint64_t key) const;
    /// Returns false if it left out a long one.
    bool save_outputs(const Room& room, std::uint32_t task, bool long_too);
    std::span<const std::uint32_t> members(const Plan::Step& step) const {
        return std::span(plan_.members).subspan(step.first, step.count);
    }
    std::span<Spread> drafts(const Plan::Step& step);

    Netlist netlist_;
    Plan plan_;
    Memory memory_;
    std::optional<Memory> remembered_;
    DirtySet dirty_;
    nodes::Services* services_;
    std::vector<Task> tasks_;
    std::vector<Spread> drafts_;
    std::vector<std::pair<std::uint64_t, std::uint32_t>>
        keys_; ///< Of the nodes that are not pure, with their task; sorted.
    std::vector<std::uint32_t> timed_steps_;
    std::vector<std::uint32_t> file_steps_;
    std::vector<std::uint32_t> queue_; ///< Tasks for the next frame: their state moves, or they failed.
    std::vector<std::uint32_t> unsaved_;
    std::vector<std::uint32_t> quarantined_;
    std::vector<std::uint32_t> handle_outputs_;
    std::vector<Cost> costs_;
    Marker* marker_ = nullptr;
    std::int64_t advances_ = 0;
    std::int64_t saved_frame_ = 0; ///< As `advances_` was at the last save.
    std::vector<View> inputs_;
    Bytes discarded_state_;
    Frame frame_;
    std::uint64_t failures_version_ = 0;
    bool held_ = true;
};

} // namespace ghost::graph
