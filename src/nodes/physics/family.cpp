#include "nodes/physics/family.hpp"

#include "base/hash.hpp"
#include "nodes/physics/physics.hpp"
#include "nodes/values/turning.hpp"
#include "scene/primitives.hpp"

#include <numbers>

namespace ghost::nodes {
namespace bodies {

scene::MeshData unit_mesh(Form form, float height) {
    namespace primitives = scene::primitives;
    if (form == Form::capsule) {
        scene::MeshData mesh = primitives::capsule(0.5F, height - 1, 24);
        for (std::size_t at = 0; at < mesh.positions.size(); ++at) {
            mesh.positions[at].y /= height;
            mesh.normals[at].y *= height;
        }
        return mesh;
    }
    return form == Form::sphere  ? primitives::sphere(0.5F, 32, 16)
           : form == Form::plane ? primitives::plane({1, 1}, 1, 1)
                                 : primitives::box({1, 1, 1});
}

physics::Shape shape_of(Form form, Vec3 sides, MeshHandle mesh) {
    physics::Shape shape{form, form == Form::sphere    ? Vec3(sides.x)
                               : form == Form::capsule ? Vec3(sides.x, std::max(sides.y, sides.x), sides.x)
                               : form == Form::plane   ? Vec3(sides.x, 1, sides.z)
                                                       : sides};
    shape.mesh = shape.has_mesh() ? mesh : MeshHandle();
    return shape;
}

physics::Motion motion_of(Vec3 place, Vec3 turns, Vec3 velocity, Vec3 spin) {
    return {place, glm::quat(glm::quat_cast(values::turning(turns))), velocity, spin * (2 * std::numbers::pi)};
}

scene::Local local_of(const physics::Motion& pose, glm::vec3 sides, scene::vec4 color) {
    const glm::mat3 turn = glm::mat3_cast(pose.rotation);
    const auto row = [&](int at) {
        return scene::vec4{turn[0][at] * sides.x, turn[1][at] * sides.y, turn[2][at] * sides.z, pose.position[at]};
    };
    return {{row(0), row(1), row(2)}, color};
}

ObjectHandle Look::dress(const Context& context, const physics::Shape& first, MeshHandle mesh,
                         MaterialHandle material) {
    if (!mesh) {
        if (first.has_mesh()) {
            fail("the shape \"{}\" needs a mesh", forms[std::to_underlying(first.form)]);
        }
        const Form form = first.form;
        const float height = form == Form::capsule && physics::in_range(first) ? first.size.y / first.size.x : 1;
        mesh = own_mesh_.handle;
        things_.meshes.make(mesh, hash(forms[std::to_underlying(form)], std::bit_cast<std::uint32_t>(height)),
                            context.key, [=] { return unit_mesh(form, height); });
    }
    things_.objects.set_shape(object(), things_.meshes.number(mesh), things_.materials.number(material),
                              scene::casts_shadow);
    return object();
}

} // namespace bodies

void add_physics(graph::Registry& registry) {
    using namespace bodies;
    add_world(registry);
    add_gpu_bodies(registry);
    add_grains(registry);
    add_body(registry);
    add_movers(registry);
    add_queries(registry);
}

} // namespace ghost::nodes
