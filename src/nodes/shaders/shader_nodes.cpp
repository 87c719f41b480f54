#include "graph/declare.hpp"
#include "nodes/registry.hpp"
#include "nodes/shaders/player.hpp"

#include <algorithm>

namespace ghost::nodes {
namespace {

using namespace graph;

SealedDeclaration read_pins(const std::filesystem::path& file) {
    static shader::Compiler compiler;
    const std::string folder = std::filesystem::current_path() / "";
    const std::string name = file.native().substr(file.native().starts_with(folder) ? folder.size() : 0);
    return Compiled(file, compiler.load(file, {.name = name})).pins;
}

NodeType shader_node(std::string_view name, std::string_view doc, bool compute) {
    NodeType type = node(
        name, doc,
        {pin::file("file").doc("Its uniforms and textures are further pins"),
         pin::vec2("out_size").doc("Pixels. A side that is 0 is the first image's, or the show's"),
         pin::boolean("out_data").doc("Gives the shader's numbers unconverted, as 32-bit floats, for another shader"),
         pin::number("time_wrap", 14400).doc("Seconds after which the shader's time starts again; 0 for never"),
         pin::number("time_fade", 5).range(0, 60).doc("Seconds of the crossfade that hides that"),
         pin::trigger("state_reset").doc("Clears what the shader keeps, and counts its frames from 0"),
         pin::boolean("state_rests").doc("What the shader keeps advances only while it is shown"),
         pin::integer("state_length").doc("Elements of a storage array with no length; 0 for one a pixel")},
        {pin::image("out")},
        [compute](Context& context, Text file, Vec2 size, bool data, double wrap, double fade, bool reset, bool rests,
                  Integer length) {
            const auto elements = static_cast<std::uint32_t>(std::clamp<Integer>(length, 0, UINT32_MAX));
            size = {size.x > 0 ? size.x : 0, size.y > 0 ? size.y : 0}; // NaN would never equal the last.
            return context.local<Player>(context, compute)
                .describe(context, file, {size, data, rests, elements, wrap, fade}, reset);
        });
    type.declarer = &shader_declarer;
    return type;
}

} // namespace

constinit const Declarer shader_declarer{read_pins};

void add_shaders(Registry& registry) {
    registry.add(shader_node("shader.pixel", "Runs a pixel shader: WGSL, ISF, Shadertoy or plain GLSL.", false));
    registry.add(shader_node("shader.compute", "Runs a compute shader, which keeps its textures and buffers.", true));
}

} // namespace ghost::nodes
