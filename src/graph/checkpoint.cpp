#include "graph/evaluator.hpp"
#include "graph/output_id.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

/// How an Evaluator saves itself as records, and restores itself from them.
namespace ghost::graph {
namespace {

constexpr std::uint32_t state_part = UINT32_MAX;
constexpr std::int64_t no_frame = -1;

// An output is only needed if its node fails, so a long one is not worth copying on every frame.
constexpr std::size_t most_prompt_bytes = 16 << 10;
constexpr std::size_t most_saved_bytes = 16 << 20;
constexpr std::int64_t frames_between_long_saves = 60;

/// The bytes of a state or an output follow it.
struct Record {
    std::uint64_t key;
    std::int64_t frame; ///< The frame that computed the state.
    std::uint64_t bytes;
    std::uint32_t part; ///< An `output_id`, or `state_part`.
    std::uint32_t unused = 0;
};

/// Writes the record, and returns the room for its bytes.
std::span<std::byte> append(const Evaluator::Room& room, const Record& record) {
    const std::span<std::byte> bytes = room(sizeof record + record.bytes);
    std::memcpy(bytes.data(), &record, sizeof record);
    return bytes.subspan(sizeof record);
}

} // namespace

void Evaluator::save(const Room& room, bool whole) {
    const auto save_state = [&](std::uint64_t key, const Bytes& state, std::int64_t frame) {
        std::ranges::copy(state, append(room, {key, frame, state.size(), state_part}).begin());
    };
    if (whole) {
        for (const auto& [key, index] : keys_) {
            Task& task = tasks_[index];
            if (!task.state.empty()) {
                save_state(key, task.state, no_frame);
            }
            save_outputs(room, index, true);
        }
    }
    if (whole || saved_frame_ != advances_) {
        for (const std::uint32_t index : queue_) {
            if (const Task& task = tasks_[index]; task.next_state != task.state) {
                save_state(netlist_.nodes[plan_.tasks[index].node].key, task.next_state, frame_.index);
            }
        }
    }
    const bool resting = std::exchange(saved_frame_, advances_) == advances_;
    std::erase_if(unsaved_, [&](std::uint32_t index) {
        // The nodes take turns with their long outputs.
        const bool long_too = resting || (advances_ + index) % frames_between_long_saves == 0;
        tasks_[index].unsaved = !whole && !save_outputs(room, index, long_too);
        return !tasks_[index].unsaved;
    });
}

bool Evaluator::save_outputs(const Room& room, std::uint32_t task, bool long_too) {
    const Netlist::Node& node = netlist_.nodes[plan_.tasks[task].node];
    bool all = true;
    for (std::uint32_t output = 0; output < node.type->outputs.size(); ++output) {
        if (is_handle(netlist_.values[node.first_output + output].type)) {
            continue;
        }
        View view = memory_.view(node.first_output + output);
        view.count = view.saved_bytes() > most_saved_bytes ? 0 : view.count;
        if (long_too || view.saved_bytes() <= most_prompt_bytes) {
            view.save(append(room, {node.key, no_frame, view.saved_bytes(), output_id(*node.type, output)}));
        } else {
            all = false;
        }
    }
    return all;
}

void Evaluator::restore(std::span<const std::byte> records, const Frame& frame) {
    frame_ = frame;
    for (Record record{}; !records.empty(); records = records.subspan(sizeof record + record.bytes)) {
        std::memcpy(&record, records.data(), sizeof record);
        const auto bytes = records.subspan(sizeof record, record.bytes);
        const std::uint32_t index = find_task(record.key);
        if (index == none) {
            continue;
        }
        Task& task = tasks_[index];
        if (record.part == state_part) {
            task.next_state.assign_range(bytes);
            if (record.frame == frame.index) { // It takes effect when the next frame starts.
                queue(index);
            } else {
                task.state = task.next_state;
            }
            continue;
        }
        const Netlist::Node& node = netlist_.nodes[plan_.tasks[index].node];
        const std::uint32_t output = graph::find_output(*node.type, record.part);
        if (output == none) {
            continue;
        }
        const std::uint32_t value = node.first_output + output;
        Spread& draft = drafts_[plan_.tasks[index].first_draft + output];
        draft.load(bytes);
        if (!netlist_.values[value].single || draft.view().count == 1) {
            memory_.update(value, draft);
        }
    }
}

} // namespace ghost::graph
