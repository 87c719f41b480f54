#pragma once

#include "graph/kernels.hpp"
#include "graph/registry.hpp"

/// The three ways to declare a node type: `map`, `each` and `node`. Each takes a name, a line of docs, the inputs, the
/// outputs and one lambda. The lambda's parameters follow the order of the pins and take their types from
/// graph/element.hpp. It returns the output, or a std::tuple of several.
namespace ghost::graph {

using Pins = std::initializer_list<Pin>;

/// The time since the frame before. Unlike Frame, asking for it lets a node sleep while its state stands still.
struct Delta {
    double seconds;
    double beats;
};

namespace signature {

template <>
inline constexpr Binding binding<Delta>{Binding::Role::none, 0};

/// The argument for a parameter that is not the state: element `index` of the pin, unless it takes the whole of it.
template <typename Parameter>
Parameter argument(Context& context, std::size_t pin, std::size_t index) {
    constexpr Binding::Role role = binding<Parameter>.role;
    if constexpr (std::is_same_v<Parameter, Context&>) {
        return context;
    } else if constexpr (std::is_same_v<Parameter, const Frame&>) {
        return *context.frame;
    } else if constexpr (std::is_same_v<Parameter, Delta>) {
        return {context.frame->delta, context.frame->beat_delta};
    } else if constexpr (role == Binding::Role::none) {
        return reinterpret_cast<std::remove_reference_t<Parameter>*>(context.state_bytes->data())[index];
    } else if constexpr (role == Binding::Role::spread_input) {
        return Parameter(context.inputs[pin]);
    } else if constexpr (role == Binding::Role::spread_output) {
        return Parameter(context.outputs[pin]);
    } else {
        return In<Parameter>(context.inputs[pin])[index];
    }
}

template <typename Parameter>
constexpr std::size_t state_size = [] {
    using T = std::remove_reference_t<Parameter>;
    if constexpr (std::is_reference_v<Parameter> && !std::is_const_v<T> && !std::is_same_v<T, Context>) {
        static_assert(std::is_trivially_copyable_v<T>);
        return sizeof(T);
    }
    return std::size_t{0};
}();

/// Returns the most elements on any input, and gives each of them `state_size` bytes of state.
std::size_t prepare_elements(Context& context, std::size_t state_size);

/// Calls the function for element `index` and appends what it returns to the outputs.
template <typename Result, typename... Parameters>
void call(const auto& function, Signature<Result, Parameters...>, Context& context, std::size_t index) {
    const auto invoke = [&]<std::size_t... At>(std::index_sequence<At...>) {
        return function(argument<Parameters>(
            context, std::integral_constant<std::size_t, pin_of<Parameters...>(At)>::value, index)...);
    };
    if constexpr (std::is_void_v<Result>) {
        invoke(std::index_sequence_for<Parameters...>{});
    } else {
        Results<Result>::visit(
            invoke(std::index_sequence_for<Parameters...>{}),
            [&]<typename T>(std::size_t pin, const T& value) { Out<T>(context.outputs[pin]).push(value); });
    }
}

template <typename Result, typename... Parameters>
NodeType describe(Signature<Result, Parameters...>, std::string_view name, std::string_view doc, Pins inputs,
                  Pins outputs, bool elementwise) {
    NodeType type =
        describe(name, doc, inputs, outputs, {binding<Parameters>...}, Results<Result>::bindings, elementwise);
    type.timed = (std::is_same_v<Parameters, const Frame&> || ...);
    type.paced = (std::is_same_v<Parameters, Delta> || ...);
    return type;
}

template <typename Result, typename... Parameters>
constexpr std::size_t state_size_of(Signature<Result, Parameters...>) {
    return (state_size<Parameters> + ... + 0);
}

template <typename Result, typename... Parameters>
std::index_sequence_for<Parameters...> indices(Signature<Result, Parameters...>);

} // namespace signature

/// A pure function of numeric elements, which must not throw or capture. Such nodes run in batches, and over spreads
/// they are vectorised and fused, so keep the function inline and free of branches that cannot become selects.
///
///     map("math.add", "Adds two numbers.", {number("a"), number("b")}, {number("out")},
///         [](double a, double b) { return a + b; })
template <typename Function>
NodeType map(std::string_view name, std::string_view doc, Pins inputs, Pins outputs, Function) {
    using Signature = signature::Of<Function>;
    NodeType type = signature::describe(Signature{}, name, doc, inputs, outputs, true);
    type.kernels = KernelsOf<Function, Signature, decltype(signature::indices(Signature{}))>::best();
    return type;
}

/// A function that is called for each element. Besides its inputs it may take a `State&`, which is that element's
/// own, zero at first and without padding; a `Delta`; a `const Frame&`, which makes it run on every frame; and an
/// `Out<Text>` to push one string to.
///
///     each("motion.integrate", "Adds up a rate over time.", {number("rate")}, {number("out")},
///          [](double& sum, Delta delta, double rate) { return sum += rate * delta.seconds; })
template <typename Function>
NodeType each(std::string_view name, std::string_view doc, Pins inputs, Pins outputs, Function function) {
    using Signature = signature::Of<Function>;
    NodeType type = signature::describe(Signature{}, name, doc, inputs, outputs, true);
    type.evaluate = [function](Context& context) {
        const std::size_t count = signature::prepare_elements(context, signature::state_size_of(Signature{}));
        for (std::size_t index = 0; index < count; ++index) {
            signature::call(function, Signature{}, context, index);
        }
    };
    return type;
}

/// Turns a function as `node` takes it into one of a Context. Use it for NodeType::late.
template <typename Function>
std::function<void(Context&)> bind(Function function) {
    return [function](Context& context) {
        using Signature = signature::Of<Function>;
        if constexpr (constexpr std::size_t size = signature::state_size_of(Signature{}); size != 0) {
            context.state_bytes->resize(size);
        }
        signature::call(function, Signature{}, context, 0);
    };
}

/// A function that is called once for the whole node. A plain parameter makes its pin single, and `In<T>` takes a
/// spread. It returns single outputs, or takes an `Out<T>` for each. It may also take a `Context&`, and a `State&`,
/// `Delta` or `const Frame&` as in `each`. Delayed pins come last, and it leaves them out.
///
/// If a spread is empty and not marked `may_be_empty`, the function is not called and the outputs are empty, unless
/// they are handles.
///
///     node("spread.reverse", "Reverses a spread.", {any("x")}, {any("out")}, [](In<Any> x, Out<Any> out) {
///         out.fill(x.size(), [&](std::size_t index) { return x[x.size() - 1 - index]; });
///     })
template <typename Function>
NodeType node(std::string_view name, std::string_view doc, Pins inputs, Pins outputs, Function function) {
    NodeType type = signature::describe(signature::Of<Function>{}, name, doc, inputs, outputs, false);
    type.evaluate = graph::bind(function);
    return type;
}

} // namespace ghost::graph
