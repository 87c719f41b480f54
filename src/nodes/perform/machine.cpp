#include "base/hash.hpp"
#include "base/nearest.hpp"
#include "nodes/perform/family.hpp"
#include "nodes/perform/rows.hpp"

#include <ranges>
#include <unordered_map>

namespace ghost::nodes::perform {
namespace {

struct Rule {
    struct Test {
        std::size_t signal;
        bool wanted;
    };

    std::size_t to = 0;
    std::vector<Test> tests;
    double hold = 0;  ///< How long they must have passed.
    double after = 0; ///< How long it must have been in the state.
};

/// Finds names among those on a pin.
class Names {
public:
    Names(std::string_view pin, const View& names) : pin_(pin) {
        for (std::size_t index = 0; index < names.count; ++index) {
            places_.emplace(names.string(index), index);
        }
    }

    std::size_t operator[](std::string_view name) const {
        if (const auto found = places_.find(name); found != places_.end() && !name.empty()) {
            return found->second;
        }
        Nearest nearest(name);
        std::ranges::for_each(places_ | std::views::keys, [&](std::string_view known) { nearest.offer(known); });
        fail(R"("{:.40}" is not in "{}"{})", name, pin_, nearest.hint());
    }

private:
    std::string_view pin_;
    std::unordered_map<std::string_view, std::size_t> places_;
};

Rule read_rule(Words& words, const Names& states, const Names& signals) {
    if (!words.skip("->")) {
        fail("expected FROM -> TO, with spaces around the arrow");
    }
    Rule rule{states[words.take()]};
    for (bool timed = false; !words.rest().empty() || (rule.tests.empty() && !timed);) {
        if (words.skip(rule.tests.empty() ? "when" : "and")) {
            const bool wanted = !words.skip("not");
            rule.tests.push_back({signals[words.take()], wanted});
        } else if (!rule.tests.empty() && words.skip("for")) {
            rule.hold = words.take_amount("a time after \"for\"");
        } else if (words.skip("after")) {
            rule.after = words.take_amount("a time after \"after\"");
            timed = true;
        } else {
            fail(R"(expected "when SIGNAL", "and SIGNAL", "for TIME" or "after TIME", not "{:.40}")", words.peek());
        }
    }
    return rule;
}

class Chart {
public:
    void follow(const View& state_names, const View& rule_rows, const View& signal_names) {
        if (!std::ranges::contains(
                std::array{states_.follow(state_names), rows_.follow(rule_rows), signals_.follow(signal_names)},
                true)) {
            return;
        }
        const Names states("states", state_names);
        const Names signals("signals", signal_names);
        rules_.clear();
        exits_.assign(state_names.count, {});
        rows_.parse("rules", [&](std::size_t, std::string_view row) {
            Words words(row);
            const std::size_t from = words.skip("*") ? SIZE_MAX : states[words.take()];
            rules_.push_back(read_rule(words, states, signals));
            for (std::size_t state = from == SIZE_MAX ? 0 : from; state < exits_.size() && state <= from; ++state) {
                if (state == from || state != rules_.back().to) {
                    exits_[state].push_back(rules_.size() - 1);
                }
            }
        });
    }

    std::span<const std::size_t> exits(std::size_t state) const { return exits_[state]; }
    const Rule& rule(std::size_t index) const { return rules_[index]; }
    void complain() const { rows_.complain(); }

private:
    Rows states_;
    Rows rows_;
    Rows signals_;
    std::vector<Rule> rules_;
    std::vector<std::vector<std::size_t>> exits_; ///< For each state, the rules that lead out of it.
};

/// A clock for each rule that leads out of the state follows it: one more than how long its tests have passed, or 0.
struct Machine {
    std::uint64_t name; ///< Of the state, hashed, so that edits to the others do not move it.
    std::uint64_t index;
    double since;
    Integer previous;
    Stopwatch watch;
};

void run_machine(Context& context, const Frame& frame, In<Text> states, In<Text> rows, In<Text> signals,
                 In<bool> levels, bool reset, Unit unit) {
    constexpr std::size_t head = sizeof(Machine) / sizeof(double);
    auto& chart = context.local<Chart>();
    chart.follow(states.view(), rows.view(), signals.view());
    const bool started = !context.state_bytes->empty();
    context.state_bytes->resize(std::max(context.state_bytes->size(), sizeof(Machine)));
    auto machine = load<Machine>(reinterpret_cast<const double*>(context.state_bytes->data()));

    std::optional<std::size_t> target;
    if (machine.index >= states.size() || hash(states[machine.index]) != machine.name) {
        for (machine.index = 0; machine.index < states.size() && hash(states[machine.index]) != machine.name;) {
            ++machine.index;
        }
    }
    const bool lost = machine.index == states.size();
    const double elapsed = values::elapsed(machine.watch.lap(frame), unit) * (started ? 1 : 0);
    const std::span exits = lost ? std::span<const std::size_t>() : chart.exits(machine.index);
    machine.since += elapsed;
    for (const auto& [index, clock] :
         std::views::zip(exits, context.states<double>(head + exits.size()).subspan(head))) {
        const Rule& rule = chart.rule(index);
        const bool passes = std::ranges::all_of(rule.tests, [&](const Rule::Test& test) {
            return (test.signal < levels.size() && levels[test.signal]) == test.wanted;
        });
        clock = !passes ? 0 : (clock == 0 ? 1 : clock + elapsed);
        if (!target && passes && clock - 1 + time_slack >= rule.hold && machine.since + time_slack >= rule.after) {
            target = rule.to;
        }
    }
    target = reset || lost ? 0 : target;
    for_each_order(context,
                   [&](const Order& order) { target = values::wrap_index(to_integer(order.what), states.size()); });
    if (target) {
        machine = {hash(states[*target]), *target, 0, lost ? -1 : static_cast<Integer>(machine.index), machine.watch};
        context.state_bytes->resize(sizeof(Machine));
    }
    store(reinterpret_cast<double*>(context.state_bytes->data()), machine);

    const auto index = static_cast<Integer>(machine.index);
    give(context, 0, index, states[machine.index], machine.since, machine.previous, target.has_value());
    give_one_of(context.outputs[5], states.size(), index);
    give_one_of(context.outputs[6], states.size(), target ? index : -1);
    chart.complain();
}

} // namespace

void add_machine(Registry& registry) {
    registry.add(performer(
        "state.machine", "Is in one of some states, and moves between them by rules.",
        {string("states", "start").doc("Their names, each one word. It starts in the first"),
         string("rules").may_be_empty().doc(
             R"(Rows such as "idle -> awake when near and not closed for 0.5" and "* -> idle after 60")"),
         string("signals").may_be_empty().doc("The names by which rules know values"),
         boolean("values").may_be_empty().doc("A list of wires, from booleans or triggers"),
         trigger("reset").doc("Back to the first state"), choice("unit", units).doc("Of the rules' times, and since")},
        {integer("index"), string("name"), number("since").doc("The time in this state"),
         integer("previous").doc("The state before, or -1"), trigger("changed"),
         boolean("active").may_be_empty().doc("One for each state"),
         trigger("entered").may_be_empty().doc("One for each state")},
        [](Context& context, const Frame& frame, In<Text> states, In<Text> rows, In<Text> signals, In<bool> levels,
           bool reset, Unit unit) { run_machine(context, frame, states, rows, signals, levels, reset, unit); }));
}

} // namespace ghost::nodes::perform
