#include "graph/subpatch.hpp"

namespace ghost::graph::subpatch {
namespace {

using namespace pin;

constexpr std::array declared{number("number"), integer("integer"), boolean("boolean"), trigger("trigger"),
                              vec2("vec2"),     vec3("vec3"),       vec4("vec4"),       color("color"),
                              matrix("matrix"), string("string"),   file("file"),       image("image"),
                              sound("sound")};

constexpr auto declared_names = [] {
    std::array<std::string_view, declared.size()> names;
    for (std::size_t index = 0; index < names.size(); ++index) {
        names[index] = declared[index].name;
    }
    return names;
}();

} // namespace

std::array<NodeType, 3> types() {
    return {{
        {use,
         "Runs another show file as one node. Its further inputs are that file's subpatch.input nodes, by name. Its "
         "outputs are the file's subpatch.output nodes, and `out` for the file's \"output\".",
         {file("file").doc("A literal; it cannot be wired")}},
        {input,
         "Gives the subpatch that this file is used as an input, named as this node is.",
         {any("default").doc("The value when the input is not set"), choice("type", declared_names)},
         {any("out")}},
        {output,
         "Gives the subpatch that this file is used as an output, named as this node is.",
         {any("value").doc("Of any type, images included")},
         {any("out")}},
    }};
}

const Pin& declared_pin(std::size_t choice) { return declared[choice]; }

} // namespace ghost::graph::subpatch
