#include "graph/declare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace ghost::graph::signature {
namespace {

bool fits(const Pin& pin, const Binding& binding) {
    return binding.words == (pin.type == Type::string ? 0 : (pin.type == Type::any ? UINT32_MAX : width(pin.type)));
}

} // namespace

NodeType describe(std::string_view name, std::string_view doc, Pins inputs, Pins outputs,
                  std::initializer_list<Binding> parameters, std::span<const Binding> results, bool elementwise) {
    NodeType type{.name = name, .doc = doc, .inputs = inputs, .outputs = outputs, .elementwise = elementwise};
    std::size_t bound_inputs = 0;
    std::size_t bound_outputs = 0;
    for (const auto& bindings : {std::span(parameters), results}) {
        for (const Binding& binding : bindings) {
            if (binding.role == Binding::Role::none) {
                continue;
            }
            auto& pins = binding.is_input() ? type.inputs : type.outputs;
            const std::size_t at = binding.is_input() ? bound_inputs++ : bound_outputs++;
            if (at >= pins.size() || !fits(pins[at], binding)) {
                throw std::logic_error(fmt::format("the function of {} does not fit its pins", name));
            }
            pins[at].single = !elementwise && (binding.role == Binding::Role::single_input ||
                                               binding.role == Binding::Role::single_output);
        }
    }
    if (bound_outputs != type.outputs.size() ||
        !std::ranges::all_of(std::span(type.inputs).subspan(bound_inputs), &Pin::is_delayed)) {
        throw std::logic_error(fmt::format("the function of {} leaves out a pin", name));
    }
    return type;
}

std::size_t prepare_elements(Context& context, std::size_t state_size) {
    std::uint32_t count = 1;
    for (const View& input : context.inputs) {
        count = std::max(count, input.count);
    }
    context.state_bytes->resize(count * state_size);
    return count;
}

} // namespace ghost::graph::signature
