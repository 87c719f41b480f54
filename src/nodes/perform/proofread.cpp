#include "graph/literal.hpp"
#include "graph/netlist.hpp"
#include "nodes/perform/family.hpp"
#include "nodes/perform/perform.hpp"

namespace ghost::nodes::perform {
namespace {

/// What a node says on its first frame, if a wire's numbers are all 1. Nothing if it has wired strings.
std::string try_node(const Netlist& netlist, const Netlist::Node& node) {
    static constexpr std::array<double, width(Type::matrix)> ones{1, 1, 1, 1};
    std::vector<View> inputs;
    for (const Netlist::Input& input : netlist.inputs_of(node)) {
        const Netlist::Value& value = netlist.values[input.value];
        const View view =
            value.node == none ? netlist.literal(input.value) : View{ones.data(), nullptr, 1, width(value.type)};
        if ((value.node != none && value.type == Type::string) ||
            (view.count == 0 && !node.type->input(inputs.size()).takes_empty)) {
            return {};
        }
        inputs.push_back(view);
    }
    std::vector<Spread> outputs;
    outputs.reserve(node.type->outputs.size());
    for (std::uint32_t output = 0; output < node.type->outputs.size(); ++output) {
        outputs.push_back(spread_of(netlist.values[node.first_output + output].type));
    }
    const Frame frame;
    Bytes state;
    Local local(nullptr, nullptr);
    Context context{
        .inputs = inputs, .outputs = outputs, .frame = &frame, .state_bytes = &state, .local_object = &local};
    try {
        node.type->evaluate(context);
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

} // namespace

void proofread(const Netlist& netlist, const std::function<void(std::uint32_t, std::string)>& report) {
    constexpr auto types = std::to_array<std::string_view>(
        {"cue.list", "cue.value", "state.machine", "time.date", "time.schedule", "timeline.play", "timeline.track"});
    for (const Netlist::Node& node : netlist.nodes) {
        if (!node.type->is_pure() && std::ranges::contains(types, node.type->name)) {
            if (std::string message = try_node(netlist, node); !message.empty()) {
                report(node.entry, std::move(message));
            }
        }
    }
}

} // namespace ghost::nodes::perform
