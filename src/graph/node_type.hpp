#pragma once

#include "graph/pin.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

namespace ghost::graph {

struct Context;
struct Declarer;

/// The two forms of a pure function of elements.
struct Kernels {
    /// Runs `count` nodes of single elements. `operands` holds each one's inputs as places in `words`, and their
    /// outputs are written one after another.
    void (*batch)(const double* words, const std::uint32_t* operands, double* outputs, std::uint32_t count) = nullptr;
    /// Runs over `count` elements of every input and output.
    void (*loop)(const double* const* inputs, double* const* outputs, std::size_t count) = nullptr;
};

/// A kind of node. graph/declare.hpp makes these from plain functions.
struct NodeType {
    static constexpr std::size_t most_kernel_pins = 8; ///< Of inputs, and of outputs.

    std::string_view name;
    std::string_view doc;
    std::vector<Pin> inputs;
    std::vector<Pin> outputs;
    Kernels kernels;                        ///< Either these are set,
    std::function<void(Context&)> evaluate; ///< or this is.
    /// Runs once the delayed inputs are known, and has no outputs. If it is set, it alone makes the next state.
    std::function<void(Context&)> late;
    /// Set if the file that its first input names declares further pins.
    const Declarer* declarer = nullptr;
    bool timed = false;       ///< Runs on every frame.
    bool paced = false;       ///< Its state moves with the time between frames.
    bool elementwise = false; ///< Each output is as long as the longest input.

    NodeType&& every_frame() && {
        timed = true;
        return std::move(*this);
    }

    /// Whether it also takes vectors and colours in place of its numbers, and treats each component alike.
    bool componentwise() const;
    /// A node that has more inputs than its type has pins repeats the last pin.
    const Pin& input(std::size_t index) const { return inputs[index < inputs.size() ? index : inputs.size() - 1]; }
    bool is_pure() const { return kernels.loop != nullptr; }
};

} // namespace ghost::graph
