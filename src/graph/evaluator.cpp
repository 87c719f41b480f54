#include "graph/evaluator.hpp"

#include "base/hash.hpp"
#include "base/time.hpp"
#include "graph/literal.hpp"
#include "graph/output_id.hpp"
#include "graph/setback.hpp"
#include "graph/sweep.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace ghost::graph {

using Kind = Plan::Step::Kind;

Evaluator::Evaluator(Netlist netlist, nodes::Services* services)
    : netlist_(std::move(netlist)), plan_(netlist_), memory_(netlist_, plan_), dirty_(plan_.steps.size()),
      services_(services), tasks_(plan_.tasks.size()) {
    netlist_.index_paths();
    netlist_.spreads = {}; // The memory has them now.
    queue_.reserve(tasks_.size());
    unsaved_.reserve(tasks_.size());
    costs_.reserve(tasks_.size());
    for (std::uint32_t index = 0; index < tasks_.size(); ++index) {
        const Netlist::Node& node = netlist_.nodes[plan_.tasks[index].node];
        for (std::uint32_t output = 0; output < node.type->outputs.size(); ++output) {
            drafts_.push_back(spread_of(netlist_.values[node.first_output + output].type));
            if (is_handle(netlist_.values[node.first_output + output].type)) {
                handle_outputs_.push_back(node.first_output + output);
            }
        }
        inputs_.resize(std::max<std::size_t>(inputs_.size(), node.input_count));
        if (!node.type->is_pure()) {
            keys_.emplace_back(node.key, index);
        }
        if (node.type->timed) {
            timed_steps_.push_back(plan_.tasks[index].step);
        }
        if (std::ranges::any_of(node.type->inputs, &Pin::is_file)) {
            file_steps_.push_back(plan_.tasks[index].step);
        }
    }
    std::ranges::sort(keys_);
    std::ranges::sort(handle_outputs_);
    for (std::uint32_t step = 0; step < plan_.steps.size(); ++step) {
        dirty_.add(step);
    }
}

void Evaluator::take_over(Evaluator& old) {
    auto ours = keys_.begin();
    for (const auto& [key, old_index] : old.keys_) {
        while (ours != keys_.end() && ours->first < key) {
            ++ours;
        }
        Task& was = old.tasks_[old_index];
        if (ours == keys_.end() || ours->first != key) {
            was.local.reset();
            continue;
        }
        const std::uint32_t index = ours++->second;
        tasks_[index] = {std::move(was.state), std::move(was.next_state), std::move(was.local), std::move(was.failure)};
        if (was.queued) {
            queue(index);
        }
        const Netlist::Node& node = netlist_.nodes[plan_.tasks[index].node];
        const Netlist::Node& old_node = old.netlist_.nodes[old.plan_.tasks[old_index].node];
        for (std::uint32_t output = 0; output < node.type->outputs.size(); ++output) {
            if (const std::uint32_t was_at = find_output(*old_node.type, output_id(*node.type, output));
                was_at != none) {
                memory_.take(node.first_output + output, old.memory_, old_node.first_output + was_at);
            }
        }
    }
    frame_ = old.frame_;
    held_ = old.held_;
    marker_ = old.marker_;
    failures_version_ = old.failures_version_ + 1;
}

void Evaluator::advance(const Frame& frame) {
    if (frame_.beat_delta == 0 && frame.beat_delta != 0) { // Nodes that move in beats slept while the beat stood.
        for (const Plan::Task& task : plan_.tasks) {
            if (netlist_.nodes[task.node].type->paced) {
                dirty_.add(task.step);
            }
        }
    }
    frame_ = frame;
    held_ = false;
    ++advances_;
    remembered_.reset();
    costs_.clear();
    for (const std::uint32_t index : queue_) {
        tasks_[index].state = tasks_[index].next_state;
        tasks_[index].queued = false;
        dirty_.add(plan_.tasks[index].step);
    }
    queue_.clear();
    for (const std::uint32_t step : timed_steps_) {
        dirty_.add(step);
    }
}

void Evaluator::retry_failures() {
    for (const std::uint32_t index : queue_) {
        if (!tasks_[index].failure.empty()) {
            dirty_.add(plan_.tasks[index].step);
        }
    }
}

void Evaluator::evaluate() {
    dirty_.drain([this](std::uint32_t index) {
        const Plan::Step& step = plan_.steps[index];
        if (step.kind == Kind::block) {
            run_block(step);
        } else {
            run_task(step);
        }
    });
}

void Evaluator::run_block(const Plan::Step& step) {
    double* words = memory_.words();
    const double* outputs = words + step.first_word;
    std::array<std::uint64_t, Plan::most_block_words> before; // NOLINT: written before read
    if (step.edge_count != 0) {
        std::memcpy(before.data(), outputs, step.word_count * sizeof(double));
    }
    const std::uint32_t* operands = plan_.operands.data();
    for (const Plan::Batch& batch : std::span(plan_.batches).subspan(step.first, step.count)) {
        batch.run(words, operands + batch.first_operand, words + batch.first_word, batch.count);
    }
    for (const Plan::Edge& edge : std::span(plan_.edges).subspan(step.first_edge, step.edge_count)) {
        for (std::uint32_t at = edge.first; at < edge.first + edge.count; ++at) {
            if (std::bit_cast<std::uint64_t>(outputs[at]) != before[at]) {
                dirty_.add(edge.to);
                break;
            }
        }
    }
}

void Evaluator::run_task(const Plan::Step& step) {
    Task& task = tasks_[step.task];
    const std::uint32_t index = plan_.tasks[step.task].node;
    const Netlist::Node& node = netlist_.nodes[index];
    if ((step.kind == Kind::late && (task.threw || task.quarantined)) || (task.period != 1 && sits_out(step.task))) {
        return;
    }
    std::uint64_t changed = 0;
    if (task.quarantined) {
        changed = pass_through(step, node);
    } else if (marker_ == nullptr) {
        changed = run_guarded(step, node, task);
    } else {
        const Clock::time_point start = Clock::now();
        marker_->enter(node.key);
        changed = run_guarded(step, node, task);
        marker_->leave();
        if (step.kind != Kind::late && !held_ && costs_.size() < tasks_.size()) {
            costs_.push_back({index, static_cast<float>(milliseconds(Clock::now() - start))});
        }
        if (changed != 0 && step.kind == Kind::node && !std::exchange(task.unsaved, true)) {
            unsaved_.push_back(step.task);
        }
    }
    for (const Plan::Edge& edge : std::span(plan_.edges).subspan(step.first_edge, step.edge_count)) {
        if (((changed >> edge.first) << (64 - edge.count)) != 0) {
            dirty_.add(edge.to);
        }
    }
}

bool Evaluator::sits_out(std::uint32_t task) {
    // Nodes with one period take turns.
    const bool out = !held_ && (advances_ + task) % tasks_[task].period != 0;
    if (out) {
        tasks_[task].skipped += frame_.delta;
        tasks_[task].skipped_beats += frame_.beat_delta;
        queue(task);
    }
    return out;
}

std::uint64_t Evaluator::run_guarded(const Plan::Step& step, const Netlist::Node& node, Task& task) {
    task.threw = false;
    task.set_back = task.set_back && step.kind == Kind::late;
    try {
        const std::uint64_t changed = step.kind != Kind::sweep ? run_node(step, node, task)
                                      : sweep(netlist_, members(step), memory_, drafts(step))
                                          ? publish(node, drafts(step))
                                          : UINT64_MAX;
        if (const std::uint32_t late = plan_.tasks[step.task].late_step; step.kind == Kind::node && late != none) {
            dirty_.add(late);
        } else if (!task.failure.empty() && !task.set_back) {
            task.failure.clear();
            ++failures_version_;
        }
        return changed;
    } catch (const std::exception& error) {
        task.threw = step.kind != Kind::late;
        if (!held_) {
            task.next_state = task.state;
        }
        note_failure(step.task, error.what());
        return 0;
    }
}

void Evaluator::note_failure(std::uint32_t task, const char* message) {
    if (tasks_[task].failure != message) {
        tasks_[task].failure = message;
        ++failures_version_;
    }
    queue(task);
}

std::uint64_t Evaluator::pass_through(const Plan::Step& step, const Netlist::Node& node) {
    std::uint64_t changed = 0;
    for (std::uint32_t output = 0; output < node.type->outputs.size(); ++output) {
        const Type type = netlist_.values[node.first_output + output].type;
        if (!is_handle(type)) {
            continue;
        }
        Spread& draft = drafts(step)[output];
        *draft.resize(1) = 0;
        const auto& pins = node.type->inputs;
        const auto pin =
            std::ranges::find_if(pins, [type](const Pin& input) { return input.type == type && !input.is_delayed; });
        if (const View from =
                pin == pins.end() ? View{} : memory_.view(netlist_.inputs_of(node)[pin - pins.begin()].value);
            from.count != 0) {
            *draft.resize(1) = from.words[0];
        }
        changed |= std::uint64_t{memory_.update(node.first_output + output, draft)} << output;
    }
    return changed;
}

std::uint64_t Evaluator::run_node(const Plan::Step& step, const Netlist::Node& node, Task& task) {
    const bool late = step.kind == Kind::late;
    const std::span<Spread> outputs = late ? std::span<Spread>() : drafts(step);
    for (Spread& output : outputs) {
        output.clear();
    }
    const bool advances = !held_ && (late || !node.type->late);
    Bytes& state = advances ? task.next_state : discarded_state_;
    state = task.state;
    if (gather_inputs(node, late)) {
        Frame frame = frame_;
        frame.delta += held_ ? 0 : std::exchange(task.skipped, 0);
        frame.beat_delta += held_ ? 0 : std::exchange(task.skipped_beats, 0);
        Context context{std::span(inputs_).first(node.input_count),
                        outputs,
                        &frame,
                        services_,
                        &state,
                        &task.local,
                        node.moving,
                        held_,
                        node.type,
                        node.key};
        if (node.lanes != 1) {
            outputs[0].regroup(1);
        }
        try {
            (late ? node.type->late : node.type->evaluate)(context);
        } catch (const Setback& setback) {
            task.set_back = true;
            note_failure(step.task, setback.what());
        } catch (const NotReady&) {
            return 0;
        }
        if (node.lanes != 1) {
            outputs[0].regroup(node.lanes);
        }
    }
    if (state != task.state) {
        queue(step.task);
    }
    return publish(node, outputs);
}

bool Evaluator::gather_inputs(const Netlist::Node& node, bool late) {
    bool complete = true;
    for (std::uint32_t index = 0; index < node.input_count; ++index) {
        const Netlist::Input& input = netlist_.inputs[node.first_input + index];
        const Pin& pin = node.type->input(index);
        View view = memory_.view(input.value);
        if (pin.single) {
            if (view.count == 0) {
                view = memory_.view(input.fallback);
            }
            view.count = 1;
        } else if (view.count == 0 && !pin.takes_empty && (late || !pin.is_delayed)) {
            complete = false;
        }
        if (node.lanes != 1) {
            view.count *= std::exchange(view.width, 1);
        }
        inputs_[index] = view;
    }
    return complete || std::ranges::any_of(node.type->outputs, is_handle, &Pin::type);
}

std::uint64_t Evaluator::publish(const Netlist::Node& node, std::span<Spread> drafts) {
    for (std::uint32_t output = 0; output < drafts.size(); ++output) {
        if (netlist_.values[node.first_output + output].single && drafts[output].view().count != 1) {
            throw std::logic_error("the node gave other than one element on a single output");
        }
    }
    std::uint64_t changed = 0;
    for (std::uint32_t output = 0; output < drafts.size(); ++output) {
        changed |= std::uint64_t{memory_.update(node.first_output + output, drafts[output])} << output;
    }
    return changed;
}

std::span<Spread> Evaluator::drafts(const Plan::Step& step) {
    const Plan::Task& task = plan_.tasks[step.task];
    return std::span(drafts_).subspan(task.first_draft, netlist_.nodes[task.node].type->outputs.size());
}

void Evaluator::queue(std::uint32_t task) {
    if (!std::exchange(tasks_[task].queued, true)) {
        queue_.push_back(task);
    }
}

std::uint32_t Evaluator::find_task(std::uint64_t key) const {
    const auto found = std::ranges::lower_bound(keys_, std::pair(key, 0U));
    return found != keys_.end() && found->first == key ? found->second : none;
}

void Evaluator::quarantine(std::span<const std::uint64_t> keys) {
    for (const std::uint32_t index : std::exchange(quarantined_, {})) {
        tasks_[index].quarantined = false;
        dirty_.add(plan_.tasks[index].step);
    }
    for (const std::uint64_t key : keys) {
        if (const std::uint32_t index = find_task(key); index != none) {
            Task& task = tasks_[quarantined_.emplace_back(index)];
            task.quarantined = true;
            task.local.reset();
            task.failure.clear();
            ++failures_version_;
            dirty_.add(plan_.tasks[index].step);
        }
    }
}

bool Evaluator::throttle(std::uint32_t node, std::uint32_t period) {
    const NodeType& type = *netlist_.nodes[node].type;
    const auto triggers = [](const std::vector<Pin>& pins) {
        return std::ranges::contains(pins, Type::trigger, &Pin::type);
    };
    const bool may = !type.late && !triggers(type.inputs) && !triggers(type.outputs);
    tasks_[plan_.steps[plan_.step_of[node]].task].period = may ? period : 1;
    return may;
}

void Evaluator::apply(LiteralEdit edit) {
    if (memory_.update(edit.value, edit.elements)) {
        for (const auto& reader : std::ranges::equal_range(plan_.literal_readers, edit.value, {},
                                                           [](const auto& pair) { return pair.first; })) {
            dirty_.add(reader.second);
        }
    }
}

void Evaluator::files_changed() {
    std::ranges::for_each(file_steps_, [this](std::uint32_t step) { dirty_.add(step); });
}

void Evaluator::wake(std::uint64_t key) {
    if (const std::uint32_t index = find_task(key); index != none) {
        dirty_.add(plan_.tasks[index].step);
    }
}

void Evaluator::remember() {
    if (!remembered_) {
        remembered_ = memory_;
    }
}

View Evaluator::read(std::uint32_t value, Memory& memory) {
    if (const std::uint32_t node = netlist_.values[value].node; node != none) {
        const Plan::Step& step = plan_.steps[plan_.step_of[node]];
        if (step.kind == Kind::sweep && plan_.tasks[step.task].node != node) {
            store_sweep(netlist_, members(step), memory);
        }
    }
    return memory.view(value);
}

void Evaluator::for_each_failure(const std::function<void(std::uint32_t, std::string_view)>& visit) const {
    for (const std::uint32_t index : queue_) {
        if (!tasks_[index].failure.empty()) {
            visit(netlist_.nodes[plan_.tasks[index].node].entry, tasks_[index].failure);
        }
    }
}

std::uint64_t Evaluator::state_hash() {
    // A sum, so that the order of the nodes in the file does not matter.
    std::uint64_t sum = 0;
    Bytes bytes;
    for (std::uint32_t index = 0; index < netlist_.nodes.size(); ++index) {
        const Netlist::Node& node = netlist_.nodes[index];
        const Plan::Step& step = plan_.steps[plan_.step_of[index]];
        if (step.kind == Kind::sweep && plan_.tasks[step.task].node != index) {
            continue;
        }
        std::uint64_t chained = hash(netlist_.path(node.entry));
        for (std::uint32_t value = node.first_output; value < node.first_output + node.type->outputs.size(); ++value) {
            if (!is_handle(netlist_.values[value].type)) {
                memory_.view(value).save(bytes);
                chained = hash(bytes, chained);
            }
        }
        sum += step.task == none ? chained : hash(tasks_[step.task].next_state, chained);
    }
    return sum;
}

} // namespace ghost::graph
