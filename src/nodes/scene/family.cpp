#include "nodes/scene/family.hpp"

#include "nodes/scene/scene.hpp"
#include "nodes/values/turning.hpp"

#include <glm/gtc/color_space.hpp>

namespace ghost::nodes {
namespace scenes {

ObjectHandle object(const Context& context) {
    return context.local<scene::Owned<scene::Objects>>(world(context).objects).handle;
}

Color linear(Color color) {
    color = images::picked(color);
    return Vec3(color) == Vec3(1) ? color : glm::convertSRGBToLinear(color); // Most are white, and powers are slow.
}

std::size_t spread_length(std::initializer_list<std::size_t> lengths) {
    return std::ranges::min(lengths) == 0 ? 0 : std::ranges::max(lengths);
}

ObjectHandle place(const Context& context, ObjectHandle object, const Placing& placing) {
    const auto& [positions, rotations, scales, transforms, colors] = placing;
    const Derived turns(rotations, [](Vec3 angles) { return values::turning(angles); });
    const Derived tints(colors, [](Color color) { return scene::narrow(linear(color)); });
    const bool transformed = transforms.size() > 1 || (transforms.size() == 1 && transforms[0] != Matrix(1));
    const auto fill = [&](std::size_t first, std::span<scene::Local> locals) {
        for (std::size_t at = first; scene::Local& local : locals) {
            const Matrix own = values::compose(placing.positions[at], turns[at], placing.scales[at]);
            local = {scene::narrow(transformed ? placing.transforms[at] * own : own), tints[at]};
            ++at;
        }
    };
    world(context).objects.place(
        object, spread_length({positions.size(), rotations.size(), scales.size(), transforms.size(), colors.size()}),
        std::cref(fill));
    return object;
}

std::span<const ObjectHandle> handles(In<ObjectHandle> wires, std::vector<ObjectHandle>& room) {
    room.clear();
    for (std::size_t at = 0; at < wires.size(); ++at) {
        if (wires[at]) {
            room.push_back(wires[at]);
        }
    }
    return room;
}

} // namespace scenes

void add_scene(graph::Registry& registry) {
    using namespace scenes;
    for (const auto add : {add_meshes, add_materials, add_surface_shader, add_objects, add_models, add_particles,
                           add_lights, add_fixtures, add_render}) {
        add(registry);
    }
}

} // namespace ghost::nodes
