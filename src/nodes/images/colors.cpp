#include "nodes/images/family.hpp"
#include "nodes/post_effect.hpp"

#include <glm/geometric.hpp>

#include <cmath>

namespace ghost::nodes::images {
namespace {

/// What becomes of one primary: it is turned about the grey axis, moved from its grey, and scaled.
Vec3 adjusted(Vec3 primary, Vec2 turn, double saturation, double brightness) {
    const Vec3 axis = glm::normalize(Vec3(1));
    const Vec3 along = axis * glm::dot(axis, primary);
    const Vec3 turned = along + (primary - along) * turn.x + glm::cross(axis, primary) * turn.y;
    const Vec3 grey(glm::dot(turned, Vec3(0.2126, 0.7152, 0.0722)));
    return (grey + (turned - grey) * saturation) * brightness;
}

} // namespace

void add_colors(Registry& registry) {
    registry.add(node("image.levels", "Stretches the range from black to white onto the range from low to high.",
                      {source, fraction("black", 0), fraction("white", 1),
                       number("gamma", 1).range(0.1, 10).doc("Above 1 lightens the middle."), fraction("low", 0),
                       fraction("high", 1)},
                      {out},
                      [&op = find_operator("levels")](Context& context, Wire input, double black, double white,
                                                      double gamma, double low, double high) {
                          return stage(context).apply(
                              op, {input, black, 1 / (white - black), 1 / within(gamma, 1e-3, 1e3), low, high - low});
                      }));

    registry.add(node(
        "image.hue", "Shifts hue, and scales saturation and brightness.",
        {source, fraction("hue", 0).doc("In turns: a third takes red to green."), number("saturation", 1).range(0, 4),
         number("brightness", 1).range(0, 4)},
        {out},
        [&op = find_operator("hue")](Context& context, Wire input, double hue, double saturation, double brightness) {
            const auto column = [&, turn = direction(hue)](Vec3 primary) {
                return adjusted(primary, turn, saturation, brightness);
            };
            return stage(context).apply(op, {input, column({1, 0, 0}), column({0, 1, 0}), column({0, 0, 1})});
        }));

    registry.add(filter("image.invert", "Makes a negative.", "invert", {source, fraction("amount", 1)}));

    registry.add(node("image.tint", "Multiplies an image's light by a colour, and fades it.",
                      {source, color("color"), fraction("opacity", 1)}, {out},
                      [&op = find_operator("tint")](Context& context, Wire input, Color tint, double opacity) {
                          return stage(context).apply(op, {input, light(tint) * within(opacity, 0, 1)});
                      }));

    registry.add(node("image.colorize", "Maps brightness through a ramp of colours.",
                      {source, colors, positions, fraction("shift", 0).doc("Cycles the colours.")}, {out},
                      [&op = find_operator("colorize")](Context& context, Wire input, In<Color> spread,
                                                        In<double> places, double shift) {
                          auto& ramp = context.local<Ramp>(context);
                          return ramp.stage.apply(op, {input, ramp.stops(spread, places), std::fmod(shift, 1)});
                      }));

    registry.add(node("image.threshold", "White where an image is at least as bright as a level, and black elsewhere.",
                      {source, fraction("level", 0.5), fraction("softness", 0).doc("The width of the change.")}, {out},
                      [&op = find_operator("threshold")](Context& context, Wire input, double level, double softness) {
                          constexpr double rounding = 1.0 / 2048; // The level itself, as a half, still reaches it.
                          return stage(context).apply(
                              op, {input, softness > 0 ? level : level - rounding, 1 / within(softness, 1e-9, 1e9)});
                      }));

    registry.add(post_effect(filter("image.vignette", "Darkens an image towards its corners.", "vignette",
                                    {source, fraction("amount", 0.6),
                                     fraction("radius", 0.8).doc("Where it is half done: 1 is the corners."),
                                     number("softness", 0.9).range(0, 2), center})));

    registry.add(node("image.tone_map", "Rolls light that is brighter than white off towards white.",
                      {source, number("exposure").range(-4, 4).doc("In stops."), choice("curve", tone_curves)}, {out},
                      [&op = find_operator("tone_map")](Context& context, Wire input, double exposure, double curve) {
                          return stage(context).apply(op, {input, std::exp2(exposure), curve});
                      }));
}

} // namespace ghost::nodes::images
