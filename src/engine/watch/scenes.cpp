#include "engine/watch/scenes.hpp"

#include "engine/engine.hpp"
#include "engine/watch/arguments.hpp"
#include "graph/element.hpp"

#include <glm/geometric.hpp>

namespace ghost::engine {
namespace {

std::vector<scene::ObjectHandle> objects_on(graph::Evaluator& evaluator, std::uint32_t value) {
    const graph::View view = value == graph::none ? graph::View{} : evaluator.read(value);
    std::vector<scene::ObjectHandle> objects;
    for (std::size_t index = 0; index < view.count; ++index) {
        if (const auto object = graph::load<scene::ObjectHandle>(view.element(index))) {
            objects.push_back(object);
        }
    }
    return objects;
}

} // namespace

Sight sight_of(Engine& engine, std::string_view node, const Call& call) {
    graph::Evaluator& evaluator = engine.evaluator();
    const graph::Netlist& netlist = evaluator.netlist();
    const std::uint32_t value = node.empty() ? netlist.output : netlist.find_output(node);
    const std::uint32_t maker = value == graph::none ? graph::none : netlist.values[value].node;
    Sight sight;
    if (maker != graph::none && netlist.nodes[maker].type->name == "scene.render") {
        const auto inputs = netlist.inputs_of(netlist.nodes[maker]);
        sight.objects = objects_on(evaluator, inputs[0].value);
        for (const scene::ObjectHandle camera : objects_on(evaluator, inputs[1].value)) {
            if (const auto* found = engine.world().objects.find(camera); found != nullptr && found->lens) {
                sight.camera = camera;
                sight.lens = *found->lens;
            }
        }
    } else if (maker != graph::none && netlist.values[value].type == graph::Type::object) {
        sight.objects = objects_on(evaluator, value);
    } else {
        fail("\"{}\" is neither a scene.render nor an object", node);
    }
    if (const std::vector<double> camera = numbers_of(call, "camera", 6); !camera.empty()) {
        const glm::dvec3 from(camera[0], camera[1], camera[2]);
        const glm::dvec3 ahead = glm::dvec3(camera[3], camera[4], camera[5]) - from;
        const double distance = std::max(glm::length(ahead), 1e-4);
        sight.lens = {.to_world = scene::looking(from, ahead, {0, 1, 0}),
                      .distance = distance,
                      .slope = sight.lens.slope,
                      .near = distance / 100,
                      .far = std::max(sight.lens.far, distance * 100)};
    }
    return sight;
}

FreeView::FreeView(Engine& engine)
    : world_(engine.world()), camera_(world_.objects), out_(engine.images(), true),
      renderer_(world_, engine.images(), true, out_.wire()) {}

void FreeView::describe(const Sight& sight) {
    static const image::Operator& tone_map = image::find_operator("tone_map");
    world_.objects.set_lens(camera_.handle, sight.lens);
    renderer_.describe(sight.objects,
                       {.camera = camera_.handle, .background = {0.02, 0.022, 0.028, 1}, .preset = scene::Preset::eco});
    out_.apply(tone_map, {renderer_.light(), 1.0, 0.0});
}

} // namespace ghost::engine
