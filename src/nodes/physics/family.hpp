#pragma once

#include "nodes/scene/family.hpp"
#include "physics/world.hpp"

/// What the files of physics nodes share.
namespace ghost::nodes::bodies {

using namespace graph;
using physics::Form;
using pin::boolean;
using pin::choice;
using pin::integer;
using pin::number;
using scenes::fraction;
using scenes::MaterialHandle;
using scenes::MeshHandle;
using scenes::ObjectHandle;
using scenes::position;
using scenes::rotation;
using scenes::spread_length;
using scenes::tint;
using scenes::within;

inline physics::World& world(const Context& context) { return *context.services->physics; }

/// Whether what the node asks for is to count. On a held frame it is not, and the node runs again on the next.
inline bool counts(const Context& context) {
    if (context.held) {
        world(context).wake(context.key);
    }
    return !context.held;
}

/// In the order of Form. A body has one of the first four.
inline constexpr auto forms = std::to_array<std::string_view>({"box", "sphere", "capsule", "hull", "plane", "mesh"});
constexpr Pin body_shape = choice("shape", std::span(forms).first(4)).doc("A hull is wrapped around the mesh");
constexpr Pin size = pin::vec3("size", 1, 1, 1)
                         .doc("Metres across, and the scale of the mesh. A sphere takes x, and a capsule x and y")
                         .may_be_empty();
constexpr Pin drawn_mesh = pin::mesh("mesh").doc("Without one, it is drawn as its shape");
constexpr Pin friction = number("friction", 0.5).range(0, 2);
constexpr Pin bounce = fraction("bounce", 0);

/// These keep what is out of range, NaN included, for `physics::in_range` to find.
physics::Shape shape_of(Form form, Vec3 sides, MeshHandle mesh);
/// `turns` and `spin` are in turns, as pins have them.
physics::Motion motion_of(Vec3 place, Vec3 turns, Vec3 velocity = Vec3(0), Vec3 spin = Vec3(0));

/// It fills a box of 1 m. A capsule has round ends once that is scaled to a `height` of so many widths.
scene::MeshData unit_mesh(Form form, float height);

/// An element of an object, for a shape at a pose. `color` is linear.
scene::Local local_of(const physics::Motion& pose, glm::vec3 sides, scene::vec4 color);

/// The object as which a node's bodies are drawn.
class Look {
public:
    explicit Look(scene::World& things) : things_(things), object_(things.objects), own_mesh_(things.meshes) {}

    /// Without a mesh it gets one of the shape, 1 m across. Throws Error if the shape is to be made of the mesh.
    ObjectHandle dress(const Context& context, const physics::Shape& first, MeshHandle mesh, MaterialHandle material);
    ObjectHandle object() const { return object_.handle; }

private:
    scene::World& things_;
    scene::Owned<scene::Objects> object_;
    scene::Owned<scene::Meshes> own_mesh_;
};

void add_world(Registry& registry);
void add_gpu_bodies(Registry& registry);
void add_grains(Registry& registry);
void add_body(Registry& registry);
void add_movers(Registry& registry);
void add_queries(Registry& registry);

} // namespace ghost::nodes::bodies
