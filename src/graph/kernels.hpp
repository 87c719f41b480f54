#pragma once

#include "graph/signature.hpp"

namespace ghost::graph {

/// Builds the Kernels of a function that captures nothing.
template <typename Function, typename Signature, typename Indices>
struct KernelsOf;

template <typename Function, typename Result, typename... Parameters, std::size_t... Index>
struct KernelsOf<Function, signature::Signature<Result, Parameters...>, std::index_sequence<Index...>> {
    using Results = signature::Results<Result>;

    static void batch(const double* words, const std::uint32_t* operands, double* outputs, std::uint32_t count) {
        for (; count != 0; --count, operands += sizeof...(Parameters)) {
            Results::visit(Function{}(load<Parameters>(words + operands[Index])...),
                           [&]<typename T>(std::size_t, const T& value) {
                               store(outputs, value);
                               outputs += words_of<T>;
                           });
        }
    }

    [[gnu::flatten]] static void loop(const double* const* inputs, double* const* outputs, std::size_t count) {
        const std::array<const double*, sizeof...(Parameters)> from{inputs[Index]...};
        std::array<double*, Results::bindings.size()> to{};
        std::memcpy(static_cast<void*>(to.data()), static_cast<const void*>(outputs), sizeof to);
#ifndef __clang__
#pragma GCC ivdep // An output is apart from each input, or exactly in its place.
#endif
        for (std::size_t at = 0; at < count; ++at) {
            Results::visit(
                Function{}(load<Parameters>(from[Index] + (at * words_of<Parameters>))...),
                [&]<typename T>(std::size_t pin, const T& value) { store(to[pin] + (at * words_of<T>), value); });
        }
    }

#ifdef __x86_64__
    [[gnu::target("avx2"), gnu::flatten]] static void wide_loop(const double* const* inputs, double* const* outputs,
                                                                std::size_t count) {
        loop(inputs, outputs, count);
    }
#endif

    static Kernels best() {
#ifdef __x86_64__
        if (__builtin_cpu_supports("avx2")) {
            return {batch, wide_loop};
        }
#endif
        return {batch, loop};
    }
};

} // namespace ghost::graph
