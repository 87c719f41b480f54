#pragma once

#include <cstdint>
#include <string_view>

namespace ghost::graph {

/// What a pin carries. Everything but a string is stored as `width` 8-byte words an element.
enum class Type : std::uint8_t {
    number,
    integer,
    boolean,
    trigger, ///< 1 on each frame that it fires.
    choice,  ///< An index into the pin's choices. Users know it as "enum".
    vec2,
    vec3,
    vec4,
    color,  ///< sRGB with straight alpha, as a colour picker shows it.
    matrix, ///< 4×4, column after column.
    string,
    image, ///< This and the next four are handles.
    sound,
    mesh,
    material,
    object, ///< Anything that stands in a 3D scene: a shape, a light, a camera or a group of them.
    any,    ///< All such pins of a node take the type of what is connected to them. Never a handle.
};

constexpr std::uint32_t width(Type type) {
    switch (type) {
    case Type::vec2:
        return 2;
    case Type::vec3:
        return 3;
    case Type::vec4:
    case Type::color:
        return 4;
    case Type::matrix:
        return 16;
    default:
        return 1;
    }
}

constexpr bool is_scalar(Type type) { return type <= Type::choice; }
constexpr bool is_vector(Type type) { return type >= Type::vec2 && type <= Type::color; }
constexpr bool is_handle(Type type) { return type >= Type::image && type <= Type::object; }

/// The name that users see.
std::string_view name(Type type);

} // namespace ghost::graph
