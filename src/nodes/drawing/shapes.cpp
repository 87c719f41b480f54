#include "image/shapes/shapes.hpp"

#include "graph/declare.hpp"
#include "image/compositor.hpp"
#include "image/stage.hpp"
#include "nodes/drawing/drawing.hpp"
#include "nodes/services.hpp"

#include <algorithm>

namespace ghost::nodes {
namespace {

using namespace graph;
using image::Shapes;
using image::Trait;
using image::Wire;
using pin::number;

// In the order of image/shapes/constants.h.
constexpr auto forms = std::to_array<std::string_view>({"circle", "rectangle", "polygon", "star"});
constexpr auto caps = std::to_array<std::string_view>({"round", "flat"});
constexpr auto blends = std::to_array<std::string_view>({"over", "add"});

constexpr Integer most_cells = 4096; ///< Along a side of a sprite sheet.

/// A pin that is a spread over the shapes.
struct TraitPin {
    Trait trait;
    Pin pin;
};

constexpr Pin background =
    pin::image("image").doc("What is drawn on; without it, a transparent image of the show's size");
constexpr TraitPin position{Trait::position, pin::vec2("position").doc("Heights from the centre, y up")};
constexpr TraitPin rotation{Trait::rotation, number("rotation").range(0, 1).doc("Turns, anticlockwise")};
constexpr TraitPin color{Trait::color, pin::color("color")};
constexpr TraitPin softness{Trait::softness, number("softness").range(0, 0.2).doc("Heights: the width of the edge")};
constexpr TraitPin glow{Trait::glow, number("glow").range(0, 0.2).doc("Heights: how far a halo reaches")};
constexpr TraitPin blend{Trait::blend, pin::choice("mode", blends)};

constexpr std::array shape_pins{
    TraitPin{Trait::form, pin::choice("shape", forms)},
    position,
    TraitPin{Trait::size, pin::vec2("size", 0.1, 0.1).doc("Heights: the width and the height")},
    rotation,
    color,
    TraitPin{Trait::corner, number("corner").range(0, 0.2).doc("Heights: the radius of a rectangle's corners")},
    TraitPin{Trait::points, pin::integer("points", 5).range(3, 12).doc("Of a polygon or a star, from 3 to 4096")},
    TraitPin{Trait::inner, number("inner", 0.4).range(0, 1).doc("A star's inner radius, as a share of the outer")},
    TraitPin{Trait::stroke, number("stroke").range(0, 0.1).doc("Heights: the width of an outline; 0 fills the shape")},
    softness,
    glow,
    blend,
};

constexpr std::array line_pins{
    TraitPin{Trait::position, pin::vec2("from", -0.25, 0).doc(position.pin.note)},
    TraitPin{Trait::end, pin::vec2("to", 0.25, 0).doc(position.pin.note)},
    TraitPin{Trait::width, number("width", 0.005).range(0, 0.1).doc("Heights")},
    color,
    TraitPin{Trait::cap, pin::choice("cap", caps)},
    softness,
    glow,
    blend,
};

constexpr std::array sprite_pins{
    position,
    TraitPin{Trait::size,
             pin::vec2("size", 0.1, 0.1)
                 .doc("Heights: y is the height, and x times the cell's aspect is the width. Negative ones mirror")},
    rotation,
    TraitPin{Trait::color, pin::color("tint")},
    TraitPin{Trait::cell, pin::integer("cell").doc("Counted along the rows from the top left; it wraps")},
    blend,
};

struct Drawing {
    Drawing(const Context& context, Shapes::Source source)
        : shapes(context.services->images.gpu(), source), stage(context.services->images, context.moving) {}

    Shapes shapes;
    image::Stage stage;
};

/// The inputs are `singles` and then `traits`. The singles are the background, and for sprites the sheet, its columns
/// and its rows.
template <std::size_t Count>
NodeType drawing_node(std::string_view name, std::string_view doc, Shapes::Source source, Pins singles,
                      const std::array<TraitPin, Count>& traits) {
    NodeType type{.name = name, .doc = doc, .inputs = singles, .outputs = {pin::image("out")}};
    type.outputs[0].single = true;
    for (Pin& pin : type.inputs) {
        pin.single = true;
    }
    for (const TraitPin& trait : traits) {
        type.inputs.push_back(trait.pin.may_be_empty());
    }
    type.evaluate = [source, &traits](Context& context) {
        std::array<Shapes::Spread, Count> spreads;
        std::ranges::transform(traits, context.inputs.last(Count), spreads.begin(), [](const TraitPin& pin, View view) {
            return Shapes::Spread{pin.trait, view.words, view.count, view.width};
        });
        const auto wire = [&](std::size_t pin) { return In<Wire>(context.inputs[pin])[0]; };
        const auto cells = [&](std::size_t pin) {
            return static_cast<std::uint32_t>(std::clamp<Integer>(In<Integer>(context.inputs[pin])[0], 1, most_cells));
        };
        const bool sprites = source == Shapes::Source::sprites;
        const std::array inputs{wire(0), sprites ? wire(1) : Wire()};
        auto& [shapes, stage] = context.local<Drawing>(context, source);
        shapes.set(spreads, sprites ? Size{cells(2), cells(3)} : Size{1, 1});
        Out<Wire>(context.outputs[0])
            .push(stage.paint(shapes, std::span(inputs).first(sprites ? 2 : 1), {.like = inputs[0]}));
    };
    return type;
}

} // namespace

void add_shapes(Registry& registry) {
    registry.add(drawing_node("image.shapes", "Draws a spread of circles, rectangles, polygons and stars, in order.",
                              Shapes::Source::shapes, {background}, shape_pins));
    registry.add(drawing_node("image.lines", "Draws a spread of straight lines, in order.", Shapes::Source::lines,
                              {background}, line_pins));
    registry.add(drawing_node("image.sprites", "Draws a spread of copies of an image, or of cells of it, in order.",
                              Shapes::Source::sprites,
                              {background, pin::image("sprite"), pin::integer("columns", 1).limit(1, most_cells),
                               pin::integer("rows", 1).limit(1, most_cells)},
                              sprite_pins));
}

} // namespace ghost::nodes
