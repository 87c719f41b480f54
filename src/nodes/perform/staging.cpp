// Turns each deck of a netlist into the parts that deck.hpp describes.
#include "base/hash.hpp"
#include "graph/conversions.hpp"
#include "graph/declarer.hpp"
#include "nodes/perform/deck.hpp"
#include "nodes/perform/needs.hpp"
#include "nodes/perform/perform.hpp"
#include "nodes/perform/rewiring.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

namespace ghost::nodes::perform {
namespace {

using namespace graph;
using Input = Netlist::Input;
using Inputs = std::vector<Input>;

std::uint64_t key_from(std::uint64_t key, std::uint64_t part) { return hash(std::as_bytes(std::span(&part, 1)), key); }

class Staging {
public:
    explicit Staging(Netlist& netlist) : netlist_(netlist), readers_(netlist.values.size()) {
        for (const Input& input : netlist.inputs) {
            ++readers_[input.value];
        }
        if (netlist.output != none) {
            ++readers_[netlist.output];
        }
    }

    void run() {
        for (auto index = static_cast<std::uint32_t>(netlist_.nodes.size()); index-- > 0;) {
            if (netlist_.nodes[index].type->name == deck_name) {
                split(index);
            }
        }
        const std::vector<std::uint32_t> order = rewiring_.order();
        needs_ = find_needs(netlist_, order, slots_);
        add_relays(find_uses(netlist_, order, slots_));
        const std::vector<Netlist::Node> ungated_nodes = netlist_.nodes;
        const std::size_t ungated_values = netlist_.values.size();
        for (const std::uint32_t index : order) {
            if (!needs_[index].empty()) {
                put_behind_gate(index);
            }
        }
        const auto gated_order = tangled_ ? std::vector<std::uint32_t>() : rewiring_.order();
        if (gated_order.empty()) { // Decks that feed back into one another all stay awake.
            netlist_.nodes = ungated_nodes;
            netlist_.values.resize(ungated_values);
        }
        rewiring_.finish(gated_order.empty() ? order : gated_order);
    }

private:
    struct Deck {
        Netlist::Node whole;
        std::uint32_t mixer;
        std::uint32_t relay;
        std::vector<std::uint32_t> routers; ///< The first output of each.
    };

    /// One of the deck's pins, in or out.
    Input pin_of(const Deck& deck, std::string_view name) const {
        const std::uint32_t input = find_pin(deck.whole.type->inputs, name);
        return input != none ? netlist_.inputs_of(deck.whole)[input]
                             : Input{deck.whole.first_output + find_pin(deck.whole.type->outputs, name)};
    }

    Inputs inputs_for(const Deck& deck, const NodeType& part) const {
        Inputs inputs;
        for (const Pin& pin : part.inputs) {
            if (!pin.name.starts_with('(')) {
                inputs.push_back(pin_of(deck, pin.name));
            }
        }
        return inputs;
    }

    /// The wires of a list, however it has been put together.
    void list_wires(const Input& input, Inputs& wires) const {
        const std::uint32_t from = rewiring_.source_of(input);
        if (from != none && netlist_.nodes[from].type == &conversions::join()) {
            std::ranges::for_each(netlist_.inputs_of(netlist_.nodes[from]),
                                  [&](const Input& part) { list_wires(part, wires); });
        } else {
            wires.push_back(input);
        }
    }

    Inputs wires_on(const Deck& deck, std::string_view pin) const {
        Inputs wires;
        if (rewiring_.source_of(pin_of(deck, pin)) != none) {
            list_wires(pin_of(deck, pin), wires);
        }
        return wires;
    }

    void split(std::uint32_t index) {
        const auto number = static_cast<std::uint32_t>(decks_.size());
        Deck& deck = decks_.emplace_back(netlist_.nodes[index], index);
        const auto [type, key, entry, first_input, input_count, first_output, lanes, moving] = deck.whole;
        const Inputs clips = wires_on(deck, "clips");
        const Inputs transitions = wires_on(deck, "transitions");
        for (const Inputs* wires : {&clips, &transitions}) {
            for (std::uint32_t place = 0; place < wires->size(); ++place) {
                slots_.push_back({number, place, (*wires)[place].value, wires == &transitions});
            }
        }
        std::vector<double> sources;
        for (const Input& clip : clips) {
            const std::uint32_t from = rewiring_.source_of(clip);
            const std::string_view path = from == none ? "" : netlist_.path(netlist_.nodes[from].entry);
            sources.push_back(static_cast<double>((hash(path) >> 12) + 1));
        }
        std::vector<double> usable;
        if (!transitions.empty()) {
            const std::uint32_t picker =
                rewiring_.add_node(picker_type(), key_from(key, 0), entry, inputs_for(deck, picker_type()));
            for (const Input& transition : transitions) {
                usable.push_back(std::to_underlying(connect(deck, netlist_.nodes[picker].first_output, transition)));
            }
        }
        deck.relay = rewiring_.add_node(relay_type(), key_from(key, 1), entry, {{{rewiring_.add_spread({})}}});
        Inputs inputs = inputs_for(deck, launcher_type());
        inputs.append_range(Inputs{{rewiring_.add_spread(sources)},
                                   {rewiring_.add_spread(usable)},
                                   {netlist_.nodes[deck.relay].first_output}});
        rewiring_.add_node(launcher_type(), key, entry, inputs, first_output + 1);
        for (std::uint32_t first = 0; first < clips.size(); first += clips_a_router) {
            inputs = inputs_for(deck, router_type());
            inputs.insert(inputs.begin(), Input{rewiring_.add_number(first)});
            deck.routers.push_back(netlist_.nodes[rewiring_.add_node(router_type(), 0, entry, inputs)].first_output);
        }
        netlist_.nodes[index].type = &mixer_type();
        netlist_.nodes[index].key = key_from(key, 2);
        rewiring_.set_inputs(index, inputs_for(deck, mixer_type()));
    }

    /// Wires a transition's shader to the two images from `picked` on, and to the deck's progress.
    Usable connect(const Deck& deck, std::uint32_t picked, const Input& transition) {
        const std::uint32_t index = rewiring_.source_of(transition);
        if (index == none || netlist_.nodes[index].type->name != "shader.pixel" || readers_[transition.value] != 1) {
            return Usable::no;
        }
        auto type = std::make_shared<DeclaredType>(static_cast<const DeclaredType&>(*netlist_.nodes[index].type));
        if (!type->declaration) {
            return Usable::not_yet;
        }
        const std::array<std::tuple<std::string_view, std::string_view, std::uint32_t>, 3> wanted{
            {{"from", "startImage", picked},
             {"to", "endImage", picked + 1},
             {"progress", "progress", pin_of(deck, "progress").value}}};
        Inputs inputs(std::from_range, netlist_.inputs_of(netlist_.nodes[index]));
        for (const auto& [name, isf_name, value] : wanted) {
            const std::uint32_t pin = std::min(find_pin(type->inputs, name), find_pin(type->inputs, isf_name));
            if (pin == none || type->wired[pin] || type->inputs[pin].type != netlist_.values[value].type) {
                return Usable::no;
            }
            inputs[pin] = {value};
            type->set[pin] = true;
        }
        netlist_.nodes[index].type = rewiring_.keep(type);
        rewiring_.set_inputs(index, inputs);
        return Usable::yes;
    }

    void add_relays(std::span<const Need> uses) {
        std::vector<std::vector<double>> clips(decks_.size());
        std::vector<Inputs> inputs(decks_.size(), Inputs(1));
        for (std::uint32_t index = 0; index < uses.size(); ++index) {
            const Netlist::Node& node = netlist_.nodes[index];
            const std::uint32_t ended = find_pin(node.type->outputs, "ended");
            for (const std::uint32_t slot : uses[index]) {
                if (ended != none && node.type->outputs[ended].type == Type::trigger && !slots_[slot].transition) {
                    clips[slots_[slot].deck].push_back(slots_[slot].index);
                    inputs[slots_[slot].deck].push_back({node.first_output + ended});
                }
            }
        }
        for (std::size_t deck = 0; deck < decks_.size(); ++deck) {
            inputs[deck].front() = {rewiring_.add_spread(clips[deck])};
            rewiring_.set_inputs(decks_[deck].relay, inputs[deck]);
        }
    }

    /// The gate of the nodes that these slots need.
    std::uint32_t gate_for(const Need& need) {
        if (const auto [known, is_new] = gates_.try_emplace(need, none); !is_new) {
            tangled_ |= known->second == none;
            return known->second == none ? 0 : known->second;
        }
        if (redraw_ == none) {
            redraw_ = rewiring_.add_node(redraw_type(), redraw_key, decks_[0].whole.entry, {});
        }
        Inputs inputs{{netlist_.nodes[redraw_].first_output}};
        std::uint64_t key = 0;
        for (const std::uint32_t slot : need) {
            const auto [number, index, value, transition] = slots_[slot];
            const Deck& deck = decks_[number];
            Need outer = needs_[deck.mixer]; // Through feedback, a deck may be in one of its own clips.
            std::erase_if(outer, [&](std::uint32_t other) { return slots_[other].deck == number; });
            inputs.push_back({rewiring_.add_number(index)});
            if (transition) {
                inputs.append_range(Inputs{pin_of(deck, "through"),
                                           pin_of(deck, "through"),
                                           {rewiring_.add_number(0)},
                                           {rewiring_.add_number(-1)}});
            } else {
                const std::uint32_t routed = deck.routers[index / clips_a_router];
                inputs.append_range(Inputs{{routed}, {routed + 1}, {routed + 2}, {routed + 3}});
            }
            inputs.push_back(pin_of(deck, "resume"));
            if (outer.empty()) {
                inputs.append_range(Inputs{{rewiring_.add_number(1)}, {rewiring_.add_number(0)}});
            } else {
                inputs.append_range(
                    Inputs{output_of(gate_for(outer), Gate::shown), output_of(gate_for(outer), Gate::restart)});
            }
            key = key_from(key ^ deck.whole.key, (std::uint64_t{index} * 2) + (transition ? 1 : 0));
        }
        return gates_[need] = rewiring_.add_node(gate_type(), key, decks_[slots_[need[0]].deck].whole.entry, inputs);
    }

    Input output_of(std::uint32_t gate, Gate output) const {
        return {netlist_.nodes[gate].first_output + std::to_underlying(output)};
    }

    std::uint32_t valve_for(std::uint32_t gate, std::uint32_t value) {
        const auto [known, is_new] = valves_.try_emplace({gate, value});
        if (is_new) {
            const Netlist::Value like = netlist_.values[value];
            const std::uint64_t key =
                key_from(key_from(netlist_.nodes[gate].key, value), std::to_underlying(like.type));
            const std::uint32_t valve =
                rewiring_.add_node(valve_type(like.type), key, netlist_.nodes[gate].entry,
                                   {{{value}, output_of(gate, Gate::tick), output_of(gate, Gate::awake)}});
            known->second = netlist_.nodes[valve].first_output;
            netlist_.values[known->second] = {valve, 0, like.type, like.single};
        }
        return known->second;
    }

    void put_behind_gate(std::uint32_t index) {
        const NodeType& type = *netlist_.nodes[index].type;
        Inputs inputs(std::from_range, netlist_.inputs_of(netlist_.nodes[index]));
        for (Input& input : inputs) {
            const Netlist::Value value = netlist_.values[input.value];
            if (value.node != none && netlist_.nodes[value.node].moving && needs_[value.node] != needs_[index] &&
                !is_handle(value.type)) { // Those seldom change.
                input.value = valve_for(gate_for(needs_[index]), input.value);
            }
        }
        if (moves_by_itself(type)) {
            const std::uint32_t gate = gate_for(needs_[index]);
            for (const Gate output : {Gate::awake, Gate::shown, Gate::restart, Gate::tick}) {
                if (output != Gate::tick || type.timed) {
                    inputs.push_back(output_of(gate, output));
                }
            }
            const NodeType*& variant = variants_[&type];
            netlist_.nodes[index].type = variant = variant != nullptr ? variant : rewiring_.keep(gated(type));
        }
        rewiring_.set_inputs(index, inputs);
    }

    Netlist& netlist_;
    Rewiring rewiring_{netlist_};
    std::vector<std::uint32_t> readers_; ///< How many each value has.
    std::vector<Deck> decks_;
    std::vector<Slot> slots_;
    std::vector<Need> needs_;
    std::map<Need, std::uint32_t> gates_; ///< `none` while one is being made.
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> valves_;
    std::map<const NodeType*, const NodeType*> variants_;
    std::uint32_t redraw_ = none;
    bool tangled_ = false;
};

} // namespace

void stage_decks(Netlist& netlist) { Staging(netlist).run(); }

} // namespace ghost::nodes::perform
