#include "graph/type.hpp"

#include <array>

namespace ghost::graph {

std::string_view name(Type type) {
    constexpr std::array<std::string_view, static_cast<std::size_t>(Type::any) + 1> names{
        "number", "integer", "boolean", "trigger", "enum", "vec2",     "vec3",   "vec4", "color",
        "matrix", "string",  "image",   "sound",   "mesh", "material", "object", "any"};
    return names[static_cast<std::size_t>(type)];
}

} // namespace ghost::graph
