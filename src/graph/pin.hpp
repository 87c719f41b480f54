#pragma once

#include "graph/type.hpp"

#include <array>
#include <limits>
#include <span>
#include <string_view>

namespace ghost::graph {

/// An input or output of a node type. Its texts and choices must outlive the registry.
struct Pin {
    static constexpr double unbounded = std::numeric_limits<double>::infinity();

    std::string_view name;
    Type type = Type::number;
    std::array<double, 4> value{}; ///< The default. A matrix's is the identity.
    std::string_view text;         ///< The default of a string.
    std::string_view note;         ///< Units and meaning, where the name does not tell.
    std::span<const std::string_view> choices;
    double low = -unbounded;
    double high = unbounded;
    bool limited = false;     ///< A literal outside low to high is an error. Otherwise they only suggest a range.
    bool single = false;      ///< Carries one element. Set from the node's function.
    bool takes_empty = false; ///< The node runs even if this spread is empty.
    bool is_delayed = false;  ///< Read only after the frame, so a cycle may pass through it.
    bool is_file = false;

    constexpr Pin doc(this Pin pin, std::string_view note) {
        pin.note = note;
        return pin;
    }
    /// The span of a slider. The node must still be safe with any value, NaN included.
    constexpr Pin range(this Pin pin, double low, double high) {
        pin.low = low;
        pin.high = high;
        return pin;
    }
    /// Refuses literals outside the span. The node checks what comes by wire.
    constexpr Pin limit(this Pin pin, double low, double high) {
        pin.limited = true;
        return pin.range(low, high);
    }
    constexpr Pin may_be_empty(this Pin pin) {
        pin.takes_empty = true;
        return pin;
    }
    constexpr Pin delayed(this Pin pin) {
        pin.is_delayed = true;
        return pin;
    }
};

namespace pin {

constexpr Pin number(std::string_view name, double value = 0) { return {name, Type::number, {value}}; }
constexpr Pin integer(std::string_view name, double value = 0) { return {name, Type::integer, {value}}; }
constexpr Pin boolean(std::string_view name, bool value = false) { return {name, Type::boolean, {value ? 1.0 : 0.0}}; }
constexpr Pin trigger(std::string_view name) { return {name, Type::trigger}; }
constexpr Pin vec2(std::string_view name, double x = 0, double y = 0) { return {name, Type::vec2, {x, y}}; }
constexpr Pin vec3(std::string_view name, double x = 0, double y = 0, double z = 0) {
    return {name, Type::vec3, {x, y, z}};
}
constexpr Pin vec4(std::string_view name, double x = 0, double y = 0, double z = 0, double w = 0) {
    return {name, Type::vec4, {x, y, z, w}};
}
constexpr Pin color(std::string_view name, double red = 1, double green = 1, double blue = 1, double alpha = 1) {
    return {name, Type::color, {red, green, blue, alpha}};
}
constexpr Pin matrix(std::string_view name) { return {name, Type::matrix}; }
constexpr Pin string(std::string_view name, std::string_view text = "") { return {name, Type::string, {}, text}; }
constexpr Pin image(std::string_view name) { return {name, Type::image}; }
constexpr Pin sound(std::string_view name) { return {name, Type::sound}; }
constexpr Pin mesh(std::string_view name) { return {name, Type::mesh}; }
constexpr Pin material(std::string_view name) { return {name, Type::material}; }
constexpr Pin object(std::string_view name) { return {name, Type::object}; }
constexpr Pin any(std::string_view name) { return {name, Type::any}; }

/// A string that names a file. The node is handed the path resolved against the show file that holds it.
constexpr Pin file(std::string_view name) { return {.name = name, .type = Type::string, .is_file = true}; }

constexpr Pin choice(std::string_view name, std::span<const std::string_view> choices, double value = 0) {
    return {.name = name, .type = Type::choice, .value = {value}, .choices = choices};
}

} // namespace pin
} // namespace ghost::graph
