#include "nodes/images/family.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"
#include "nodes/images/images.hpp"
#include "nodes/services.hpp"

#include <glm/gtc/color_space.hpp>

#include <cmath>
#include <numbers>

namespace ghost::nodes {
namespace images {
namespace {

ghost::image::Argument argument(Type type, const double* words) {
    switch (type) {
    case Type::image:
        return load<Wire>(words);
    case Type::vec2:
        return load<Vec2>(words);
    case Type::vec3:
        return load<Vec3>(words);
    case Type::color:
        return picked(load<Color>(words));
    default:
        return *words;
    }
}

} // namespace

ghost::image::Stage& stage(Context& context) {
    return context.local<ghost::image::Stage>(context.services->images, context.moving);
}

NodeType filter(std::string_view name, std::string_view doc, std::string_view op, Pins inputs) {
    NodeType type{.name = name, .doc = doc, .inputs = inputs, .outputs = {out}};
    type.outputs.front().single = true;
    for (Pin& input : type.inputs) {
        input.single = true;
    }
    type.evaluate = [&applied = find_operator(op), pins = type.inputs](Context& context) {
        std::array<ghost::image::Argument, 8> arguments;
        for (std::size_t index = 0; index < pins.size(); ++index) {
            arguments.at(index) = argument(pins[index].type, context.inputs[index].words);
        }
        Out<Wire>(context.outputs.front()).push(stage(context).apply(applied, std::span(arguments).first(pins.size())));
    };
    return type;
}

Ramp::Ramp(const Context& context) : stage(context.services->images, context.moving) {}

std::span<const ghost::image::Stop> Ramp::stops(In<Color> spread, In<double> places) {
    if (spread.size() > limits::ramp_colors) {
        fail("{} colours are over the limit of {} in a ramp", spread.size(), limits::ramp_colors);
    }
    const bool from_black = spread.size() == 1;
    const std::size_t count = from_black ? 2 : spread.size();
    if (places.size() > 1 && places.size() != count) {
        fail("there are {} positions for {} colours; give one for each, or none", places.size(), count);
    }
    stops_.clear();
    double place = -1e9;
    for (std::size_t index = 0; index < count; ++index) {
        const double even = static_cast<double>(index) / static_cast<double>(count - 1);
        place = within(places.size() > 1 ? places[index] : even, place, 1e9); // None comes before the one before it.
        const Color color = from_black && index == 0 ? Color(0, 0, 0, 1) : picked(spread[index]);
        stops_.push_back({color, static_cast<float>(place)});
    }
    return stops_;
}

Color picked(Color color) {
    constexpr double brightest = 100; // As light, this is near the largest half-precision number.
    return {within(color.r, 0, brightest), within(color.g, 0, brightest), within(color.b, 0, brightest),
            within(color.a, 0, 1)};
}

Color light(Color color) {
    color = picked(color);
    return {glm::convertSRGBToLinear(Vec3(color)) * color.a, color.a};
}

Vec2 direction(double angle) {
    const double radians = std::isfinite(angle) ? 2 * std::numbers::pi * (angle - std::floor(angle)) : 0;
    return {std::cos(radians), std::sin(radians)};
}

} // namespace images

void add_images(graph::Registry& registry) {
    images::add_generators(registry);
    images::add_geometry(registry);
    images::add_colors(registry);
    images::add_mixers(registry);
}

} // namespace ghost::nodes
