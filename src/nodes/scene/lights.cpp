#include "nodes/scene/family.hpp"

#include <numbers>

namespace ghost::nodes::scenes {
namespace {

constexpr Pin out = pin::object("out");
constexpr Pin color = pin::color("color").may_be_empty();
constexpr Pin range = number("range", 20).range(0, 100).doc("Metres: it fades out to nothing here").may_be_empty();
constexpr Pin radius =
    number("radius", 0.05).range(0, 1).doc("Metres: widens highlights and soft shadows").may_be_empty();
constexpr Pin candle =
    number("intensity", 10).range(0, 100).doc("How bright it makes white, one metre away").may_be_empty();

constexpr Pin shadow(bool value) { return boolean("shadow", value); }

double radians(double degrees) { return degrees * std::numbers::pi / 180; }

/// What every light has.
struct Shine {
    std::uint32_t kind;
    bool shadow = false;
    In<Color> colors;
    In<double> intensities;
    Wire gobo;
};

struct Pose {
    Matrix transform{1};
    Vec4 traits{1, 0, 0, 0}; ///< As scene::Local has them.
};

ObjectHandle light(const Context& context, const Shine& shine, std::size_t poses, const auto& pose_at) {
    const Derived colors(shine.colors, [](Color picked) { return images::light(picked); });
    const auto fill = [&](std::size_t first, std::span<scene::Local> locals) {
        for (std::size_t at = first; scene::Local& local : locals) {
            const Pose pose = pose_at(at);
            local = {scene::narrow(pose.transform), scene::narrow(colors[at] * within(shine.intensities[at], 0, 1e9)),
                     scene::narrow(pose.traits)};
            ++at;
        }
    };
    scene::World& all = world(context);
    all.objects.set_light(
        object(context), shine.kind, shine.shadow,
        all.textures.of(shine.gobo, shine.kind == scene::ambient_light ? scene::Usage::panorama : scene::Usage::color));
    all.objects.place(object(context), spread_length({poses, shine.colors.size(), shine.intensities.size()}),
                      std::cref(fill));
    return object(context);
}

Vec4 reach(double metres, double size) { return {within(metres, 0, 1e6), within(size, 0, 1e3), 0, 0}; }

} // namespace

void add_lights(Registry& registry) {
    registry.add(node(
        "light.sun", "Parallel light from far away.",
        {pin::vec3("direction", -0.4, -1, -0.3).doc("The way that it shines").may_be_empty(), color,
         number("intensity", 1).range(0, 10).doc("How bright it makes white that faces it").may_be_empty(),
         number("size", 0.53).range(0, 10).doc("Degrees across: widens highlights and soft shadows"), shadow(true)},
        {out},
        [](Context& context, In<Vec3> directions, In<Color> colors, In<double> intensities, double size,
           bool shadowed) {
            return light(context, {scene::sun_light, shadowed, colors, intensities}, directions.size(),
                         [&](std::size_t at) {
                             return Pose{scene::looking(Vec3(0), directions[at]),
                                         reach(1, std::tan(radians(within(size, 0, 90)) / 2))};
                         });
        }));
    registry.add(node("light.point", "Light from a point, in all directions.",
                      {position, color, candle, range, radius, shadow(false)}, {out},
                      [](Context& context, In<Vec3> positions, In<Color> colors, In<double> intensities,
                         In<double> ranges, In<double> radii, bool shadowed) {
                          return light(
                              context, {scene::point_light, shadowed, colors, intensities},
                              spread_length({positions.size(), ranges.size(), radii.size()}), [&](std::size_t at) {
                                  return Pose{scene::looking(positions[at], {0, 0, -1}), reach(ranges[at], radii[at])};
                              });
                      }));
    registry.add(node(
        "light.spot", "A cone of light, which can project an image.",
        {pin::vec3("position", 0, 3, 0).may_be_empty(), pin::vec3("direction", 0, -1, 0).may_be_empty(), color, candle,
         range, radius, number("angle", 45).range(1, 170).doc("Degrees, across the whole cone").may_be_empty(),
         fraction("softness", 0.25).doc("The share of the cone over which it fades").may_be_empty(),
         pin::image("gobo").doc("Stretched over the square around the cone"),
         number("roll").range(0, 1).doc("Turns the gobo, anticlockwise").may_be_empty(), shadow(false)},
        {out},
        [](Context& context, In<Vec3> positions, In<Vec3> directions, In<Color> colors, In<double> intensities,
           In<double> ranges, In<double> radii, In<double> angles, In<double> softnesses, Wire gobo, In<double> rolls,
           bool shadowed) {
            const std::size_t poses = spread_length({positions.size(), directions.size(), ranges.size(), radii.size(),
                                                     angles.size(), softnesses.size(), rolls.size()});
            return light(context, {scene::spot_light, shadowed, colors, intensities, gobo}, poses, [&](std::size_t at) {
                Matrix pose = scene::looking(positions[at], directions[at]);
                const Vec2 roll = images::direction(rolls[at]);
                pose[0] = (pose[0] * roll.x) + (pose[1] * roll.y);
                const double half = radians(within(angles[at], 0.1, 170)) / 2;
                return Pose{pose, reach(ranges[at], radii[at]) +
                                      Vec4(0, 0, std::cos(half * (1 - within(softnesses[at], 0, 1))), std::cos(half))};
            });
        }));
    registry.add(node("light.ambient", "Even light from all round.",
                      {color, number("intensity", 0.2).range(0, 2).doc("How bright it makes white").may_be_empty()},
                      {out}, [](Context& context, In<Color> colors, In<double> intensities) {
                          return light(context, {scene::ambient_light, false, colors, intensities}, 1,
                                       [](std::size_t) { return Pose(); });
                      }));
    registry.add(node(
        "light.environment", "Light from all round, as a panorama shows it.",
        {pin::image("image").doc("By longitude and latitude, with -z in its middle"), color,
         number("intensity", 1).range(0, 4).may_be_empty(), number("rotation").range(0, 1).doc("Turns about y"),
         boolean("visible", true).doc("Whether it is the background too"),
         fraction("blur", 0).doc("Of the background")},
        {out},
        [](Context& context, Wire image, In<Color> colors, In<double> intensities, double turns, bool visible,
           double blur) {
            const Vec2 way = images::direction(turns);
            return light(context, {scene::ambient_light, false, colors, intensities, image}, 1, [&](std::size_t) {
                return Pose{scene::looking(Vec3(0), {-way.y, 0, -way.x}), {1, within(blur, 0, 1), visible ? 1 : 0, 0}};
            });
        }));
    registry.add(images::filter(
        "image.sky", "A clear sky over level ground, as a panorama for light.environment.", "sky",
        {pin::vec3("direction", -0.4, -1, -0.3).doc("The way that the sun shines"), fraction("haze", 0.1),
         pin::color("ground", 0.4, 0.38, 0.35), fraction("disc", 1).doc("How bright the sun itself is")}));
}

} // namespace ghost::nodes::scenes
