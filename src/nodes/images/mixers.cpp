#include "nodes/images/family.hpp"
#include "nodes/services.hpp"

namespace ghost::nodes::images {
namespace {

constexpr auto blend_modes = std::to_array<std::string_view>(
    {"over", "add", "multiply", "screen", "overlay", "darken", "lighten", "color_dodge", "color_burn", "hard_light",
     "soft_light", "difference", "exclusion", "subtract", "divide", "hue", "saturation", "color", "luminosity"});
/// The first modes work on light, and the rest on encoded values.
constexpr double linear_modes = 2;

constexpr auto key_modes = std::to_array<std::string_view>({"chroma", "luma"});
constexpr auto channels = std::to_array<std::string_view>({"brightness", "alpha", "red", "green", "blue"});
constexpr std::array<Vec4, channels.size()> channel_weights{
    {{0.2126, 0.7152, 0.0722, 0}, {0, 0, 0, 1}, {1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

ghost::image::Stage& moving_stage(Context& context) {
    return context.local<ghost::image::Stage>(context.services->images, true);
}

} // namespace

void add_mixers(Registry& registry) {
    registry.add(node("image.blend", "Lays one image on another.",
                      {pin::image("a").doc("Below."), pin::image("b").doc("Above."), fraction("opacity", 1),
                       choice("mode", blend_modes)},
                      {out},
                      [&composite = find_operator("composite"),
                       &blend = find_operator("blend")](Context& context, Wire a, Wire b, double opacity, double mode) {
                          opacity = within(opacity, 0, 1);
                          return mode < linear_modes
                                     ? stage(context).apply(composite, {a, b, opacity, mode == 0 ? opacity : 0.0})
                                     : stage(context).apply(blend, {a, b, opacity, mode - linear_modes});
                      }));

    registry.add(filter("image.key", "Makes a colour, or a brightness, transparent.", "key",
                        {source, choice("mode", key_modes), color("color", 0, 1, 0),
                         fraction("tolerance", 0.25).doc("How far from the colour is wholly transparent."),
                         fraction("softness", 0.15).doc("How much further it takes to become opaque."),
                         fraction("spill", 0).doc("Takes the colour's cast out of what stays.")}));

    registry.add(
        node("image.mask", "Shows an image only where a mask is bright or opaque.",
             {source, pin::image("mask"), choice("channel", channels), boolean("invert")}, {out},
             [&op = find_operator("mask")](Context& context, Wire input, Wire mask, Integer channel, bool invert) {
                 return stage(context).apply(
                     op, {input, mask, channel_weights.at(channel), invert ? Vec2(-1, 1) : Vec2(1, 0)});
             }));

    registry.add(node(
        "image.switch", "Passes on one of several images. The others are not drawn.",
        {pin::image("images").may_be_empty().doc("A list of wires."), integer("index").doc("From 0. It wraps around.")},
        {out}, [](In<Wire> wires, Integer index) {
            const auto count = static_cast<Integer>(wires.size());
            return count == 0 ? Wire{} : wires[((index % count) + count) % count];
        }));

    NodeType feedback = node("image.feedback", "Its input as it was on the frame before. A cycle may pass through it.",
                             {source.delayed()}, {out}, [](Context& context) { return moving_stage(context).wire(); });
    feedback.inputs.front().single = true;
    feedback.late = graph::bind([](Context& context, Wire input) { moving_stage(context).feed_back(input); });
    registry.add(std::move(feedback));
}

} // namespace ghost::nodes::images
