#include "nodes/scene/family.hpp"

#include <numbers>

namespace ghost::nodes::scenes {
namespace {

struct Group {
    explicit Group(scene::Objects& objects) : object(objects) {}

    scene::Owned<scene::Objects> object;
    std::vector<ObjectHandle> children;
};

Vec3 tamed(Vec3 v) { return std::bit_cast<glm::vec3>(scene::narrow(v)); }

} // namespace

void add_objects(Registry& registry) {
    registry.add(node("scene.object", "Places a mesh: once for each element of the longest spread.",
                      {pin::mesh("mesh"), pin::material("material"), position, rotation, scale, transform, tint,
                       boolean("shadow", true).doc("Whether it casts one")},
                      {pin::object("out")},
                      [](Context& context, MeshHandle mesh, MaterialHandle material, In<Vec3> positions,
                         In<Vec3> rotations, In<Vec3> scales, In<Matrix> transforms, In<Color> colors, bool shadow) {
                          scene::World& all = world(context);
                          all.objects.set_shape(object(context), all.meshes.number(mesh),
                                                all.materials.number(material), shadow ? scene::casts_shadow : 0);
                          return place(context, object(context), {positions, rotations, scales, transforms, colors});
                      }));
    registry.add(
        node("scene.group", "Moves objects and lights together. A spread repeats them all.",
             {pin::object("objects").doc("A list of wires").may_be_empty(), position, rotation, scale, transform, tint},
             {pin::object("out")},
             [](Context& context, In<ObjectHandle> objects, In<Vec3> positions, In<Vec3> rotations, In<Vec3> scales,
                In<Matrix> transforms, In<Color> colors) {
                 auto& [group, children] = context.local<Group>(world(context).objects);
                 world(context).objects.set_children(group.handle, handles(objects, children));
                 return place(context, group.handle, {positions, rotations, scales, transforms, colors});
             }));
    registry.add(node(
        "scene.decal", "Paints an image on the surfaces inside a box of 1 m, which projects along its -z.",
        {pin::image("image"), position, rotation, scale, transform, pin::color("color").may_be_empty()},
        {pin::object("out")},
        [](Context& context, Wire image, In<Vec3> positions, In<Vec3> rotations, In<Vec3> scales, In<Matrix> transforms,
           In<Color> colors) {
            scene::World& all = world(context);
            all.objects.set_light(object(context), scene::decal, false, all.textures.of(image, scene::Usage::color));
            return place(context, object(context), {positions, rotations, scales, transforms, colors});
        }));
    registry.add(node("scene.camera", "A point of view, for scene.render.",
                      {pin::vec3("position", 0, 0, 5), pin::vec3("target"), pin::vec3("up", 0, 1, 0),
                       pin::matrix("transform").doc("Applied to the position, the target and up"),
                       number("fov", 45).range(5, 150).doc("Degrees, from the bottom of the picture to the top"),
                       boolean("orthographic").doc("Shows all at the size that it would have at the target"),
                       pin::vec2("shift").doc(
                           "Heights: moves the frame without turning the camera, as a projector's lens shift does"),
                       number("near", 0.05).range(0.001, 1).doc("Metres: nothing nearer is drawn"),
                       number("far", 1000).range(1, 10000).doc("Metres: objects wholly beyond it are not drawn")},
                      {pin::object("out")},
                      [](Context& context, Vec3 from, Vec3 target, Vec3 up, Matrix moved, double fov, bool parallel,
                         Vec2 shift, double near, double far) {
                          from = tamed(moved * Vec4(from, 1));
                          const Vec3 ahead = tamed(moved * Vec4(target, 1)) - from;
                          near = within(near, 1e-5, 1e6);
                          world(context).objects.set_lens(
                              object(context), {.to_world = scene::looking(from, ahead, tamed(moved * Vec4(up, 0))),
                                                .distance = std::max(glm::length(ahead), 1e-4),
                                                .slope = std::tan(within(fov, 0.01, 175) * std::numbers::pi / 360),
                                                .parallel = parallel,
                                                .near = near,
                                                .far = within(far, near * 1.01, 1e9),
                                                .shift = glm::clamp(Vec2(tamed({shift, 0})), -100.0, 100.0)});
                          return object(context);
                      }));
}

} // namespace ghost::nodes::scenes
