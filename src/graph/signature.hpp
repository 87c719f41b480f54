#pragma once

#include "graph/context.hpp"
#include "graph/element.hpp"
#include "graph/node_type.hpp"

#include <initializer_list>
#include <tuple>
#include <utility>

/// Reads a node function's parameters and result, for graph/declare.hpp.
namespace ghost::graph::signature {

template <typename Result, typename... Parameters>
struct Signature {};

template <typename Function, typename Result, typename... Parameters>
Signature<Result, Parameters...> deduce(Result (Function::*)(Parameters...) const);

template <typename Function>
using Of = decltype(deduce(&Function::operator()));

/// How one parameter or result meets a pin.
struct Binding {
    enum class Role : std::uint8_t { none, single_input, spread_input, single_output, spread_output };
    Role role;
    std::uint32_t words; ///< 0 for strings, and UINT32_MAX for `any`.

    constexpr bool is_input() const { return role == Role::single_input || role == Role::spread_input; }
};

template <typename T>
constexpr std::uint32_t bound_words = std::is_same_v<T, Text> ? 0 : (std::is_same_v<T, Any> ? UINT32_MAX : words_of<T>);

template <typename T>
constexpr Binding binding{Binding::Role::single_input, bound_words<T>};
template <typename T>
constexpr Binding binding<In<T>>{Binding::Role::spread_input, bound_words<T>};
template <typename T>
constexpr Binding binding<Out<T>>{Binding::Role::spread_output, bound_words<T>};
template <typename T>
constexpr Binding binding<T&>{Binding::Role::none, 0};

/// The elements of a result: none for void, each member of a tuple, or else the result itself.
template <typename Result>
struct Results {
    static constexpr std::array<Binding, 1> bindings{{{Binding::Role::single_output, bound_words<Result>}}};
    static void visit(const Result& result, auto&& take) { take(std::size_t{0}, result); }
};
template <typename... Members>
struct Results<std::tuple<Members...>> {
    static constexpr std::array<Binding, sizeof...(Members)> bindings{
        {{Binding::Role::single_output, bound_words<Members>}...}};
    static void visit(const std::tuple<Members...>& result, auto&& take) {
        [&]<std::size_t... Index>(std::index_sequence<Index...>) {
            (take(Index, std::get<Index>(result)), ...);
        }(std::index_sequence_for<Members...>{});
    }
};
template <>
struct Results<void> {
    static constexpr std::array<Binding, 0> bindings{};
};

/// The pin of the parameter at `position`, among the inputs or the outputs as the case may be.
template <typename... Parameters>
constexpr std::size_t pin_of(std::size_t position) {
    const std::array<Binding, sizeof...(Parameters)> bindings{binding<Parameters>...};
    std::size_t pin = 0;
    for (std::size_t before = 0; before < position; ++before) {
        const Binding& other = bindings[before];
        pin += other.role != Binding::Role::none && other.is_input() == bindings[position].is_input() ? 1 : 0;
    }
    return pin;
}

/// Makes the type, marks its single pins, and throws std::logic_error if the function does not fit the pins.
NodeType describe(std::string_view name, std::string_view doc, std::initializer_list<Pin> inputs,
                  std::initializer_list<Pin> outputs, std::initializer_list<Binding> parameters,
                  std::span<const Binding> results, bool elementwise);

} // namespace ghost::graph::signature
