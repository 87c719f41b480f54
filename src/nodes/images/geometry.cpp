#include "nodes/images/family.hpp"
#include "nodes/post_effect.hpp"
#include "nodes/services.hpp"

#include <cmath>

namespace ghost::nodes::images {
namespace {

constexpr auto fit_modes = std::to_array<std::string_view>({"contain", "cover", "stretch"});
constexpr auto polar_modes = std::to_array<std::string_view>({"wrap", "unwrap", "tunnel"});

/// A transform takes one tap a pixel. To shrink by half or more without aliasing, it reads a reduced copy.
struct Transform {
    explicit Transform(const Context& context)
        : moved(context.services->images, context.moving), reduced(context.services->images, false, moved.wire()) {}

    /// The power of two that leaves a scale above a half.
    static double reduction(double scale) { return std::exp2(within(std::ceil(std::log2(std::abs(scale))), -14, 0)); }

    ghost::image::Stage moved;
    ghost::image::Stage reduced;
};

void add_framing(Registry& registry) {
    registry.add(
        node("image.transform", "Scales, turns and then moves an image.",
             {source, vec2("translate").doc("In heights, y up."), turns("rotate"), vec2("scale", 1, 1),
              vec2("pivot").doc("What it is scaled and turned about."), choice("edges", edge_modes, 3)},
             {out},
             [&op = find_operator("transform"), &copy = find_operator("copy")](
                 Context& context, Wire input, Vec2 translate, double rotate, Vec2 scale, Vec2 pivot, double edges) {
                 auto& stages = context.local<Transform>(context);
                 const Vec2 factor(Transform::reduction(scale.x), Transform::reduction(scale.y));
                 const Wire read = factor == Vec2(1) ? input : stages.reduced.apply(copy, {input}, {.factor = factor});
                 const Vec2 axis = direction(rotate);
                 const Vec4 rows(axis / scale.x, Vec2(-axis.y, axis.x) / scale.y);
                 return stages.moved.apply(op, {read, rows, pivot, pivot + translate, edges}, {.like = input});
             }));

    registry.add(node("image.crop", "Cuts a share off each side.",
                      {source, fraction("left", 0), fraction("right", 0), fraction("top", 0), fraction("bottom", 0),
                       fraction("feather", 0).doc("The width of a soft edge, in heights. Not with trim."),
                       boolean("trim").doc("Makes the image smaller, instead of leaving what is cut transparent.")},
                      {out},
                      [&crop = find_operator("crop"),
                       &trim = find_operator("trim")](Context& context, Wire input, double left, double right,
                                                      double top, double bottom, double feather, bool trims) {
                          const Vec2 low(within(left, 0, 1), within(top, 0, 1));
                          const Vec2 high(1 - within(right, 0, 1), 1 - within(bottom, 0, 1));
                          return trims && low.x < high.x && low.y < high.y
                                     ? stage(context).apply(trim, {input, low}, {.factor = high - low})
                                     : stage(context).apply(crop, {input, low, high, feather});
                      }));

    registry.add(node("image.fit", "Resizes an image, keeping its shape unless told to stretch it.",
                      {source, choice("mode", fit_modes), vec2("size").doc("In pixels. A side of 0 is the show's.")},
                      {out}, [&op = find_operator("fit")](Context& context, Wire input, double mode, Vec2 size) {
                          const Vec2 pixels(within(size.x, 0, 1e15), within(size.y, 0, 1e15));
                          return stage(context).apply(op, {input, mode}, {.like = Wire{}, .pixels = pixels});
                      }));
}

} // namespace

void add_geometry(Registry& registry) {
    add_framing(registry);

    registry.add(
        filter("image.displace", "Pushes each pixel by the colour of a map.", "displace",
               {source, pin::image("map").doc("Red pushes right and green up. Mid-grey leaves it."),
                vec2("amount", 0.05, 0.05).doc("The push at full colour, in heights."), choice("edges", edge_modes)}));

    registry.add(filter("image.kaleidoscope", "Mirrors a wedge of an image around a point.", "kaleidoscope",
                        {source, integer("segments", 6).range(1, 32).doc("Pairs of wedges."), turns("angle"), center,
                         vec2("source").doc("Where the tip of the wedge is taken from."),
                         fraction("spin", 0).doc("Where the wedge points in the source, in turns.")}));

    registry.add(
        filter("image.mirror", "Replaces one side of a line with a reflection of the other.", "mirror",
               {source, fraction("angle", 0).doc("Points at the side replaced, in turns: 0 is the right."), center}));

    registry.add(filter("image.tile", "Repeats an image in a grid.", "tile",
                        {source, vec2("count", 2, 2), vec2("offset").doc("In heights."),
                         boolean("mirror").doc("Flips every other tile, so that there are no seams.")}));

    registry.add(filter("image.polar", "Wraps an image around a point, unwraps it, or lines a tunnel with it.", "polar",
                        {source, choice("mode", polar_modes), center,
                         fraction("radius", 0.5).doc("What the image's height maps to, in heights."), turns("angle"),
                         fraction("shift", 0).doc("Slides it along the radius."),
                         integer("repeats", 1).range(1, 16).doc("Copies in a turn. An even number has no seam.")}));

    registry.add(filter("image.pixelate", "Turns an image into squares of one colour.", "pixelate",
                        {source, number("size", 16).range(1, 256).doc("In pixels.")}));

    registry.add(
        filter("image.edges", "Lights up the edges in an image.", "edges",
               {source, number("strength", 1).range(0, 16), number("width", 1).range(0, 8).doc("In pixels.")}));

    registry.add(post_effect(
        filter("image.chromatic", "Pulls red and blue apart, as a cheap lens does.", "split",
               {source, number("amount", 0.01).range(-0.1, 0.1).doc("As a share of the way from the centre."),
                vec2("offset").doc("Also moves red by this and blue against it, in heights."), center})));
}

} // namespace ghost::nodes::images
