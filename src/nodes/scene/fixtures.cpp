#include "nodes/scene/family.hpp"

namespace ghost::nodes::scenes {
namespace {

using scene::narrow;

constexpr Pin out = pin::object("out");

ObjectHandle fixture(const Context& context, const scene::Fixture& what) {
    world(context).objects.set_fixture(object(context), what);
    return object(context);
}

/// In tiles of noise, all of whose octaves repeat after four.
scene::vec3 drift_of(const Context& context, Vec3 wind, double tile, const Frame& frame) {
    Vec3& drift = context.state<Vec3>();
    for (int axis = 0; axis < 3; ++axis) {
        drift[axis] = std::fmod(drift[axis] - (within(wind[axis], -1e6, 1e6) * frame.delta / tile), 4);
    }
    return narrow(drift);
}

void add_clouds(Registry& registry) {
    registry.add(
        node("scene.clouds", "A layer of clouds, which the first sun lights and which shade the scene.",
             {fraction("cover", 0.45), number("height", 600).range(0, 3000).doc("Metres: the y of their base"),
              number("thickness", 500).range(0, 2000).doc("Metres"),
              number("size", 900).range(10, 4000).doc("Metres across a cloud, about"), number("density", 1).range(0, 4),
              pin::vec2("wind", 10, 0).doc("Metres a second, along x and z"), pin::color("color"),
              fraction("shadow", 0.85).doc("How much of the sun they can hide"), integer("seed")},
             {out},
             [](Context& context, double cover, double height, double thickness, double size, double density, Vec2 wind,
                Color color, double shadow, double seed, const Frame& frame) {
                 constexpr double optical_depth = 24; // Of the whole layer, where it is all cloud.
                 const double tile = 4 * within(size, 0.01, 1e5);
                 const double deep = within(thickness, 1e-3, 1e5);
                 scene::vec3 drift = drift_of(context, {wind.x, 0, wind.y}, tile, frame);
                 drift.y = narrow(std::fmod(within(seed, -1e9, 1e9) * 0.618034, 1));
                 return fixture(context,
                                scene::Clouds{.color = narrow(Vec3(images::light(color))),
                                              .thickness = cover > 0 && density > 0 && thickness > 0 ? narrow(deep) : 0,
                                              .drift = drift,
                                              .tile = narrow(tile),
                                              .base = narrow(within(height, -1e6, 1e6)),
                                              .cover = narrow(within(cover, 0, 1)),
                                              .density = narrow(optical_depth * within(density, 0, 100) / deep),
                                              .shadow = narrow(within(shadow, 0, 1))});
             }));
}

void add_haze(Registry& registry) {
    registry.add(node(
        "scene.haze", "Thin smoke, in which the beams of lights show.",
        {number("density", 0.05).range(0, 0.5).doc("The share of light that a metre of it scatters"),
         pin::color("color"),
         number("forward", 0.35).range(-0.9, 0.9).doc("How much brighter beams are towards the eye"),
         fraction("wisps", 0.5).doc("How uneven it is"), number("size", 3).range(0.1, 20).doc("Metres across a wisp"),
         pin::vec3("wind", 0.2, 0.1, 0).doc("Metres a second")},
        {out},
        [](Context& context, double density, Color color, double forward, double wisps, double size, Vec3 wind,
           const Frame& frame) {
            const double tile = 4 * within(size, 0.01, 1e5);
            return fixture(context, scene::Haze{.color = narrow(Vec3(images::light(color))),
                                                .density = narrow(within(density, 0, 1e3)),
                                                .drift = drift_of(context, wisps > 0 ? wind : Vec3(0), tile, frame),
                                                .tile = narrow(tile),
                                                .forward = narrow(within(forward, -0.95, 0.95)),
                                                .wisps = narrow(within(wisps, 0, 1))});
        }));
}

void add_probes(Registry& registry) {
    registry.add(node("light.probes", "A box in which bounced light is measured at the points of a grid.",
                      {pin::vec3("position", 0, 2, 0).doc("Of its middle"), pin::vec3("size", 10, 4, 10).doc("Metres"),
                       pin::vec3("count", 4, 4, 4).doc("Probes along each axis")},
                      {out}, [](Context& context, Vec3 middle, Vec3 size, Vec3 counts) {
                          for (int axis = 0; axis < 3; ++axis) {
                              counts[axis] = std::round(within(counts[axis], 1, 1e6));
                              size[axis] = within(std::abs(size[axis]), 1e-3, 1e6);
                          }
                          if (const double all = counts.x * counts.y * counts.z; all > scene::limits::probes) {
                              fail("the grid has {} probes, over the limit of {}", all, scene::limits::probes);
                          }
                          const Vec3 step = size / counts;
                          const glm::uvec3 whole(counts);
                          return fixture(context, scene::ProbeGrid{.low = narrow(middle + ((step - size) / 2.0)),
                                                                   .step = narrow(step),
                                                                   .counts = {whole.x, whole.y, whole.z}});
                      }));
}

} // namespace

void add_fixtures(Registry& registry) {
    add_clouds(registry);
    add_haze(registry);
    add_probes(registry);
}

} // namespace ghost::nodes::scenes
