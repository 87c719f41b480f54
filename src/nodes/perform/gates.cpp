// The nodes that let a deck's hidden clips cost nothing.
#include "graph/declarer.hpp"
#include "graph/passive.hpp"
#include "nodes/perform/deck.hpp"
#include "nodes/perform/family.hpp"

namespace ghost::nodes::perform {
namespace {

struct GateState {
    Integer frame; ///< From 1, while it is awake. A state that moves has the node run again.
    Integer shown;
};

std::tuple<double, bool, bool, bool> run_gate(Context& context) {
    constexpr auto stride = std::to_underlying(Place::count);
    auto& state = context.state<GateState>();
    bool shown = false;
    bool relaunched = false;
    bool rewinds = false; // If it is hidden.
    for (std::span inputs = context.inputs.subspan(1); !inputs.empty(); inputs = inputs.subspan(stride)) {
        const auto read = [&](Place input) { return inputs[std::to_underlying(input)].words[0]; };
        const bool playing = read(Place::playing) == read(Place::index);
        const bool resumes = read(Place::resume) != 0 && read(Place::finished) != read(Place::index);
        const bool deck_restarts = read(Place::deck_restarts) != 0;
        const bool in_use = playing || read(Place::leaving) == read(Place::index);
        if (in_use && read(Place::deck_shown) != 0) {
            shown = true;
            relaunched |= deck_restarts || (playing && read(Place::launched) != 0 && !resumes);
        }
        rewinds |= in_use ? deck_restarts : !resumes;
    }
    const bool was_shown = state.shown != 0;
    const bool awake = shown || was_shown;
    state = {awake ? context.frame->index + 1 : 0, shown ? 1 : 0};
    return {context.local<double>() += awake ? 1 : 0, awake, shown, was_shown && (shown ? relaunched : rewinds)};
}

NodeType make_valve(bool triggers) {
    return node("deck.valve", "", {passive_pin, mesh("tick"), boolean("awake")}, {any("out")},
                [triggers](In<Any> x, double /*tick*/, bool awake, Out<Any> out) {
                    out.spread().append(x.view(), 0, x.size());
                    if (triggers && !awake) {
                        std::fill_n(out.spread().resize(x.size()), x.size(), 0);
                    }
                });
}

/// A string may name a file or be a text, which has to be ready in good time. So one gets through now and then.
NodeType make_string_valve() {
    struct Passed {
        Spread strings{1, true};
        std::optional<Integer> frame;
    };
    return node("deck.valve", "", {string("x").may_be_empty(), mesh("tick"), boolean("awake")}, {string("out")},
                [](Integer& waited, Context& context, In<Text> x, double /*tick*/, bool awake, Out<Text> out) {
                    constexpr Integer frames_between = 120;
                    auto& [strings, frame] = context.local<Passed>();
                    if (awake || !frame || context.frame->index >= *frame + frames_between) {
                        strings.clear();
                        strings.append(x.view(), 0, x.size());
                        frame = context.frame->index;
                    }
                    waited = strings.view() == x.view() ? 0 : waited + 1; // A state that moves has it run again.
                    out.spread().append(strings.view(), 0, strings.view().count);
                });
}

/// Calls a function of `inner` with the inputs that the gate drives, and as on a held frame if the gate sleeps.
void run_gated(const NodeType& inner, const std::function<void(Context&)>& function, const Context& outer) {
    static constexpr double off = 0; // Also the null image.
    static constexpr double on = 1;
    thread_local std::vector<View> inputs;
    thread_local Bytes discarded_state;
    const auto gate = [&](Gate output) { return outer.inputs[inner.inputs.size() + std::to_underlying(output) - 1]; };
    const bool shown = gate(Gate::shown).words[0] != 0;
    const bool restarts = gate(Gate::restart).words[0] != 0;
    Context context = outer;
    context.type = &inner;
    context.inputs = outer.inputs.first(inner.inputs.size());
    if (!shown || restarts) {
        inputs.assign_range(context.inputs);
        for (std::size_t index = 0; index < inputs.size(); ++index) {
            const Pin& pin = inner.inputs[index];
            if (restarts && pin.type == Type::trigger && pin.name == "restart") {
                inputs[index] = {&on, nullptr, 1, 1};
            } else if (!shown && pin.type == Type::boolean && (pin.name == "play" || pin.name == "state_rests")) {
                inputs[index] = {pin.name == "play" ? &off : &on, nullptr, 1, 1};
            } else if (!shown && pin.type == Type::image && pin.is_delayed) { // Feedback would go on by itself.
                inputs[index] = {&off, nullptr, 1, 1};
            }
        }
        context.inputs = inputs;
    }
    bool ordered = false;
    for_each_order(outer, [&](const Order&) { ordered = true; });
    if (gate(Gate::awake).words[0] == 0 && !ordered) {
        discarded_state = *context.state_bytes;
        context.state_bytes = &discarded_state;
        context.held = true;
    }
    function(context);
}

} // namespace

const NodeType& router_type() {
    static const NodeType type =
        map("deck.router", "",
            {integer("(first)"), integer("playing"), integer("leaving"), boolean("launched"), integer("finished")},
            {integer("playing"), integer("leaving"), boolean("launched"), integer("finished")},
            [](double first, double playing, double leaving, bool launched, double finished) {
                const auto own = [first](double clip) {
                    return clip >= first && clip < first + clips_a_router ? clip : -1;
                };
                return std::tuple(own(playing), own(leaving), launched && own(playing) >= 0, own(finished));
            });
    return type;
}

const NodeType& redraw_type() {
    static const NodeType type =
        node("deck.redraw", "", {}, {mesh("tick")}, [](Context& context) { return ++context.local<double>(); });
    return type;
}

const NodeType& gate_type() {
    static const NodeType type =
        node("deck.gate", "", {number("")}, {mesh("tick"), boolean("awake"), boolean("shown"), trigger("restart")},
             [](Context& context, double /*redraw*/) { return run_gate(context); });
    return type;
}

const NodeType& valve_type(Type type) {
    static const std::array types{make_valve(false), make_valve(true), make_string_valve()};
    return types[type == Type::string ? 2 : (type == Type::trigger ? 1 : 0)];
}

const NodeType& relay_type() {
    static const NodeType type{.name = "deck.relay",
                               .inputs = {integer("clips").may_be_empty(), trigger("ended").may_be_empty().delayed()},
                               .outputs = {integer("ended")},
                               .evaluate =
                                   [](Context& context) {
                                       const std::span clips =
                                           context.states<double>(context.state_bytes->size() / sizeof(double));
                                       std::ranges::copy(clips, context.outputs[0].resize(clips.size()));
                                   },
                               .late =
                                   [](Context& context) {
                                       context.state_bytes->clear();
                                       for (std::size_t index = 0; index < context.inputs[0].count; ++index) {
                                           if (last_fired(In<bool>(context.inputs[index + 1])) >= 0) {
                                               context.state_bytes->append_range(
                                                   std::as_bytes(std::span(context.inputs[0].element(index), 1)));
                                           }
                                       }
                                   }};
    return type;
}

bool moves_by_itself(const NodeType& type) { return !type.is_pure() && (type.timed || type.paced || type.late); }

std::shared_ptr<const NodeType> gated(const NodeType& inner) {
    auto type = std::make_shared<DeclaredType>();
    if (inner.declarer != nullptr) {
        *type = static_cast<const DeclaredType&>(inner);
    } else {
        static_cast<NodeType&>(*type) = inner;
    }
    type->timed = false;
    type->inputs.append_range(std::array{boolean("(awake)"), boolean("(shown)"), boolean("(restart)")});
    if (inner.timed) {
        type->inputs.push_back(mesh("(tick)"));
    }
    type->evaluate = [&inner](Context& context) { run_gated(inner, inner.evaluate, context); };
    if (inner.late) {
        type->late = [&inner](Context& context) { run_gated(inner, inner.late, context); };
    }
    return type;
}

} // namespace ghost::nodes::perform
