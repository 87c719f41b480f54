#pragma once

#include "graph/declare.hpp"
#include "image/stage.hpp"

#include <array>

/// What the files of image nodes share.
namespace ghost::nodes::images {

using namespace graph;
using namespace graph::pin;
using ghost::image::find_operator;
using ghost::image::Sizing;
using ghost::image::Wire;

constexpr Pin source = pin::image("image");
constexpr Pin out = pin::image("out");
constexpr Pin center = vec2("center").doc("In heights from the middle of the image, y up.");
constexpr Pin colors = color("colors").doc("A spread of colours. One alone is reached from black.");
constexpr Pin positions =
    number("positions").may_be_empty().doc("Where each colour is, from 0 to 1. Fewer than two space them evenly.");

constexpr Pin turns(std::string_view name) { return number(name).range(0, 1).doc("In turns, anticlockwise."); }
constexpr Pin fraction(std::string_view name, double value) { return number(name, value).range(0, 1); }

/// In the order of the linear samplers of gpu/bindless.glsl.
constexpr auto edge_modes = std::to_array<std::string_view>({"clamp", "repeat", "mirror", "transparent"});

/// In the order of operators/tone_map.glsl.
constexpr auto tone_curves = std::to_array<std::string_view>({"soft", "filmic", "reinhard", "none"});

/// The node's stage, if it holds nothing else.
ghost::image::Stage& stage(Context& context);

/// A node that hands its inputs, in order, to the pixel operator `op`.
NodeType filter(std::string_view name, std::string_view doc, std::string_view op, Pins inputs);

/// The stage of a node with `colors` and `positions`, and room for its stops.
struct Ramp {
    explicit Ramp(const Context& context);
    std::span<const ghost::image::Stop> stops(In<Color> spread, In<double> places);

    ghost::image::Stage stage;

private:
    std::vector<ghost::image::Stop> stops_;
};

/// Within `low` and `high`; NaN gives `low`.
constexpr double within(double value, double low, double high) { return value > low ? std::min(value, high) : low; }

/// With an alpha from 0 to 1.
Color picked(Color color);
/// Linear and premultiplied.
Color light(Color color);
/// The unit vector at an angle in turns.
Vec2 direction(double angle);

void add_generators(Registry& registry);
void add_geometry(Registry& registry);
void add_colors(Registry& registry);
void add_mixers(Registry& registry);

} // namespace ghost::nodes::images
