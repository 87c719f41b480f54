#include "image/compositor.hpp"
#include "nodes/drawing/bloom.hpp"
#include "nodes/scene/family.hpp"
#include "scene/renderer.hpp"

namespace ghost::nodes::scenes {
namespace {

constexpr auto presets = std::to_array<std::string_view>({"show", "eco", "balanced", "high", "ultra"});
constexpr auto divisions = std::to_array<std::string_view>({"fastest", "compute", "hardware", "by_size"});

struct Render {
    explicit Render(const Context& context)
        : out(context.services->images, context.moving),
          renderer(world(context), context.services->images, context.moving, out.wire()) {}

    image::Stage out;
    scene::Renderer renderer;
    std::optional<Bloom> bloom;
    std::vector<ObjectHandle> objects;
};

} // namespace

void add_render(Registry& registry) {
    registry.add(node(
        "scene.render", "Draws objects and lights through a camera.",
        {pin::object("scene").doc("A list of wires").may_be_empty(),
         pin::object("camera").doc("Without one, it looks at the origin from 5 m along z"),
         pin::vec2("size").doc("Pixels; a side that is 0 is the show's"), pin::color("background", 0, 0, 0, 0),
         choice("preset", presets).doc("At first that of the show's guard"),
         fraction("scale", 1).doc("Draws this share of each side, and lets anti-aliasing upscale it. Not under eco"),
         number("occlusion", 1).range(0, 5).doc("Metres within which things darken each other's ambient light"),
         number("fog").range(0, 0.2).doc("Its density a metre, at y = 0"), pin::color("fog_color", 0.7, 0.75, 0.8),
         number("fog_thinning").range(0, 1).doc("How fast it thins, a metre of height"),
         number("bloom").range(0, 2).doc("How much what is brighter than white glows"),
         number("exposure").range(-4, 4).doc("In stops"), choice("curve", images::tone_curves),
         number("lod_error", 1).range(0, 4).doc("Pixels that a simplified mesh may stray; 0 always draws the finest"),
         boolean("culling", true).doc("Off draws what cannot be seen too, for the same picture"),
         choice("rasterizer", divisions).doc("Which takes the triangles; the picture is the same")},
        {pin::image("out"), pin::image("depth").doc("Grey, from black at the camera to white at its `far`"),
         pin::image("normals").doc("In the world's axes, as a normal map holds them")},
        [](Context& context, In<ObjectHandle> objects, ObjectHandle camera, Vec2 size, Color background,
           scene::Preset preset, double share, double occlusion, double fog, Color fog_color, double thinning,
           double glow, double exposure, double curve, double lod_error, bool culling, scene::Division division) {
            static const image::Operator& tone_map = image::find_operator("tone_map");
            if (const auto* wired = world(context).objects.find(camera); wired != nullptr && !wired->lens) {
                fail(R"(what is wired to "camera" is not a scene.camera; to move one, use its "transform")");
            }
            auto& [out, renderer, bloom, room] = context.local<Render>(context);
            renderer.describe(handles(objects, room), {.camera = camera,
                                                       .pixels = {within(size.x, 0, 1e6), within(size.y, 0, 1e6)},
                                                       .background = images::light(background),
                                                       .preset = preset,
                                                       .scale = within(share, 0.25, 1),
                                                       .occlusion_radius = within(occlusion, 0, 1e4),
                                                       .fog = {Vec3(linear(fog_color)), within(fog, 0, 1e3)},
                                                       .fog_thinning = within(thinning, 0, 1e3),
                                                       .lod_error = within(lod_error, 0, 1e3),
                                                       .culls = culling,
                                                       .division = division});
            Wire light = renderer.light();
            if (glow > 0) {
                constexpr double radius = 60;
                light = (bloom ? *bloom : bloom.emplace(context, out.wire()))
                            .describe(light, 1, 0.5, radius, glow, Color(1));
                context.services->images.mark_post_effect(light);
            }
            return std::tuple(out.apply(tone_map, {light, std::exp2(exposure), curve}), renderer.depth(),
                              renderer.normals());
        }));
}

} // namespace ghost::nodes::scenes
