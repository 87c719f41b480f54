#include "nodes/images/family.hpp"

#include <cmath>

namespace ghost::nodes::images {
namespace {

constexpr auto gradient_kinds = std::to_array<std::string_view>({"linear", "radial", "angular"});
constexpr auto noise_kinds =
    std::to_array<std::string_view>({"smooth", "ridged", "billow", "cells", "patches", "grain"});
constexpr double most_octaves = 12;
/// The noise repeats after this much evolution, which lets a float follow it for ever.
constexpr double noise_period = 768;

} // namespace

void add_generators(Registry& registry) {
    registry.add(filter("image.solid", "One colour all over.", "solid", {color("color")}));

    registry.add(
        node("image.gradient", "A ramp of colours along a line, out from a point or around it.",
             {colors, positions, choice("kind", gradient_kinds), center, turns("angle"),
              number("size", 1).range(0, 4).doc(
                  "Linear: 1 spans the image. Radial: the diameter in heights. Angular: turns."),
              fraction("shift", 0).doc("Slides the colours along."), choice("edges", std::span(edge_modes).first(3))},
             {out},
             [&op = find_operator("gradient")](Context& context, In<Color> spread, In<double> places, double kind,
                                               Vec2 at, double angle, double size, double shift, double edges) {
                 auto& ramp = context.local<Ramp>(context);
                 return ramp.stage.apply(op, {ramp.stops(spread, places), kind, at, direction(angle), 1 / size,
                                              edges == 0 ? shift : std::fmod(shift, 2), edges});
             }));

    registry.add(node(
        "image.noise", "Fractal noise that evolves smoothly.",
        {choice("kind", noise_kinds), number("scale", 2).range(0, 32).doc("About how many features fit in the height."),
         vec2("offset").doc("In heights."), number("evolve").doc("Wire time here. 1 makes a wholly new picture."),
         integer("octaves", 4).limit(1, most_octaves).doc("Layers, each twice as fine as the last."),
         fraction("roughness", 0.5).doc("The strength of each layer against the last."),
         number("warp").range(0, 2).doc("Bends the noise with more noise."), number("contrast", 1).range(0, 4),
         boolean("colored"), integer("seed")},
        {out},
        [&op = find_operator("noise")](Context& context, double kind, double scale, Vec2 offset, double evolve,
                                       double octaves, double roughness, double warp, double contrast, double colored,
                                       double seed) {
            return stage(context).apply(op, {kind, scale, offset, std::fmod(evolve, noise_period),
                                             within(octaves, 1, most_octaves), within(roughness, 0, 2), warp, contrast,
                                             colored, std::fmod(seed, 1e9)});
        }));

    registry.add(
        node("image.checker", "A chequerboard with smooth edges.",
             {color("a").doc("The square above and right of the centre."), color("b", 0, 0, 0),
              fraction("size", 0.125).doc("Of a square, in heights."), center, turns("angle")},
             {out},
             [&op = find_operator("checker")](Context& context, Color a, Color b, double size, Vec2 at, double angle) {
                 return stage(context).apply(
                     op, {light(a), light(b), at, direction(angle) / within(std::abs(size), 1e-6, 1e6)});
             }));
}

} // namespace ghost::nodes::images
