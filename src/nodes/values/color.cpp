#include "nodes/values/family.hpp"
#include "nodes/values/sine.hpp"

#include <glm/common.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

namespace ghost::nodes::values {
namespace {

enum class Space : std::uint8_t { oklab, linear, srgb };
constexpr auto spaces = std::to_array<std::string_view>({"oklab", "linear", "srgb"});
constexpr Pin space_pin =
    choice("space", spaces).doc("oklab looks even, linear mixes as light does, and srgb as paint programs do.");
constexpr Pin hue_pin = number("hue").range(0, 1);
constexpr Pin alpha_pin = number("alpha", 1).range(0, 1);

Vec3 each_channel(Vec3 v, auto function) { return {function(v.x), function(v.y), function(v.z)}; }

Vec3 decode(Vec3 srgb) {
    return each_channel(srgb, [](double x) { return x <= 0.04045 ? x / 12.92 : std::pow((x + 0.055) / 1.055, 2.4); });
}

Vec3 encode(Vec3 light) {
    return each_channel(light,
                        [](double x) { return x <= 0.0031308 ? x * 12.92 : (1.055 * std::pow(x, 1 / 2.4)) - 0.055; });
}

// Oklab (Björn Ottosson, 2020). These are written in rows, so a vector multiplies them from the left.
constexpr glm::dmat3 light_to_cones{{0.4122214708, 0.5363325363, 0.0514459929},
                                    {0.2119034982, 0.6806995451, 0.1073969566},
                                    {0.0883024619, 0.2817188376, 0.6299787005}};
constexpr glm::dmat3 cones_to_oklab{{0.2104542553, 0.7936177850, -0.0040720468},
                                    {1.9779984951, -2.4285922050, 0.4505937099},
                                    {0.0259040371, 0.7827717662, -0.8086757660}};

Vec3 to_space(Vec3 srgb, Space space) {
    if (space != Space::oklab) {
        return space == Space::linear ? decode(srgb) : srgb;
    }
    return each_channel(decode(srgb) * light_to_cones, [](double x) { return std::cbrt(x); }) * cones_to_oklab;
}

Vec3 from_space(Vec3 v, Space space) {
    if (space != Space::oklab) {
        return space == Space::linear ? encode(v) : v;
    }
    static const glm::dmat3 oklab_to_cones = glm::inverse(cones_to_oklab);
    static const glm::dmat3 cones_to_light = glm::inverse(light_to_cones);
    const Vec3 cones = v * oklab_to_cones;
    return encode(glm::max((cones * cones * cones) * cones_to_light, 0.0));
}

Color from_hsv(double hue, double saturation, double value, double alpha) {
    const auto channel = [=](double peak) {
        const double away = std::abs(fract(hue - peak + 0.5) - 0.5); // In turns from this primary.
        return value * (1 - (saturate(saturation) * saturate((6 * away) - 1)));
    };
    return {channel(0), channel(1.0 / 3), channel(2.0 / 3), alpha};
}

std::tuple<double, double, double, double> to_hsv(Color c) {
    const double value = std::max({c.r, c.g, c.b});
    const double chroma = value - std::min({c.r, c.g, c.b});
    const double not_red = value == c.g ? (2 * chroma) + c.b - c.r : (4 * chroma) + c.r - c.g;
    return {fract(divide(value == c.r ? c.g - c.b : not_red, 6 * chroma)), divide(chroma, value), value, c.a};
}

Color from_oklch(double lightness, double chroma, double hue, double alpha) {
    const Direction direction = of_turns(hue);
    const Vec3 srgb = from_space({lightness, chroma * direction.cos, chroma * direction.sin}, Space::oklab);
    return {glm::min(srgb, 1.0), alpha};
}

std::tuple<double, double, double, double> to_oklch(Color c) {
    const Vec3 lab = to_space(Vec3(c), Space::oklab);
    const double chroma = std::sqrt((lab.y * lab.y) + (lab.z * lab.z));
    const bool grey = chroma < 1e-6; // Below this the hue is the rounding of the matrices.
    return {lab.x, grey ? 0 : chroma, grey ? 0 : turns_of(lab.y, lab.z), c.a};
}

/// A colour that is ready to be mixed.
struct Stop {
    Color color;
    Vec3 in_space;
    double position;
};

Stop stop(Color color, Space space, double position = 0) { return {color, to_space(Vec3(color), space), position}; }

/// Each side counts by its alpha, so a transparent colour does not tint its neighbour.
Color blend(const Stop& a, const Stop& b, double t, Space space) {
    if (!(t > 0) || t >= 1) {
        return t >= 1 ? b.color : a.color;
    }
    const double alpha = mix(a.color.a, b.color.a, t);
    const double share = alpha > 0 ? saturate(t * b.color.a / alpha) : t;
    return {from_space(glm::mix(a.in_space, b.in_space, share), space), alpha};
}

void gradient(Context& context, In<Color> colors, In<double> t, In<double> positions, Space space, bool loop,
              Out<Color> out) {
    const bool placed = positions.size() > 1;
    if (placed && positions.size() != colors.size()) {
        fail("there are {} colors but {} positions", colors.size(), positions.size());
    }
    auto& stops = context.local<std::vector<Stop>>();
    stops.clear();
    const auto gaps = static_cast<double>(colors.size() - (loop ? 0 : 1));
    for (std::size_t at = 0; at < colors.size(); ++at) {
        const double position = placed ? saturate(positions[at]) : divide(static_cast<double>(at), gaps);
        stops.push_back(stop(colors[at], space, at == 0 ? position : std::max(position, stops.back().position)));
    }
    const double start = stops.front().position;
    if (loop) {
        stops.push_back(stop(colors[0], space, start + 1));
    }
    out.fill(std::ssize(t), [&](std::size_t at) {
        const double place = loop ? start + fract(t[at] - start) : t[at];
        const auto after = std::ranges::upper_bound(stops, place, {}, &Stop::position);
        if (after == stops.begin() || after == stops.end()) {
            return (after == stops.begin() ? stops.front() : stops.back()).color;
        }
        const Stop& before = *(after - 1);
        return blend(before, *after, (place - before.position) / (after->position - before.position), space);
    });
}

void add_models(Registry& registry) {
    registry.add(
        map("color.from_rgb", "Makes a colour of sRGB channels.",
            {number("red", 1).range(0, 1), number("green", 1).range(0, 1), number("blue", 1).range(0, 1), alpha_pin},
            {color("out")}, [](double r, double g, double b, double a) { return Color(r, g, b, a); }));
    registry.add(map("color.to_rgb", "The sRGB channels of a colour.", {color("color")},
                     {number("red"), number("green"), number("blue"), number("alpha")},
                     [](Color c) { return std::tuple(c.r, c.g, c.b, c.a); }));
    registry.add(map("color.from_hsv", "Makes a colour of hue, saturation and value, as a colour picker does.",
                     {hue_pin.doc("Turns, which wrap: 0 is red, 1/3 green and 2/3 blue."),
                      number("saturation", 1).range(0, 1), number("value", 1).range(0, 1), alpha_pin},
                     {color("out")}, [](double h, double s, double v, double a) { return from_hsv(h, s, v, a); }));
    registry.add(map("color.to_hsv", "The hue, saturation and value of a colour. Greys have a hue of 0.",
                     {color("color")},
                     {number("hue").doc("Turns from red."), number("saturation"), number("value"), number("alpha")},
                     [](Color c) { return to_hsv(c); }));
    registry.add(map("color.from_oklch",
                     "Makes a colour in OKLCH, where every hue looks equally bright. Channels are clipped to 0..1.",
                     {number("lightness", 0.75).range(0, 1),
                      number("chroma", 0.125).range(0, 0.33).doc("0 is grey. The defaults fit sRGB at every hue."),
                      hue_pin.doc("Turns, which wrap: 0.08 is red, 0.3 yellow, 0.4 green and 0.73 blue."), alpha_pin},
                     {color("out")}, [](double l, double c, double h, double a) { return from_oklch(l, c, h, a); }));
    registry.add(map("color.to_oklch", "The perceived lightness, chroma and hue of a colour. Greys have a hue of 0.",
                     {color("color")},
                     {number("lightness"), number("chroma"), number("hue").doc("Turns."), number("alpha")},
                     [](Color c) { return to_oklch(c); }));
}

} // namespace

void add_color(Registry& registry) {
    add_models(registry);
    registry.add(map("color.alpha", "Fades a colour by multiplying its alpha.", {color("color"), alpha_pin},
                     {color("out")},
                     [](Color c, double alpha) { return Color(c.r, c.g, c.b, c.a * saturate(alpha)); }));
    registry.add(
        map("color.mix", "Goes from colour a, where t is 0 or less, to b, where it is 1 or more.",
            {color("a", 0, 0, 0), color("b"), number("t", 0.5).range(0, 1), space_pin}, {color("out")},
            [](Color a, Color b, double t, Space space) { return blend(stop(a, space), stop(b, space), t, space); }));
    registry.add(
        node("color.gradient", "The colour at each t along a gradient through a spread of colours.",
             {color("colors"), number("t", 0.5).range(0, 1),
              number("positions")
                  .range(0, 1)
                  .may_be_empty()
                  .doc("One for each colour, rising from 0 to 1. With fewer than two, the colours are evenly spaced."),
              space_pin, boolean("loop").doc("The last colour runs into the first, and t wraps.")},
             {color("out")},
             [](Context& context, In<Color> colors, In<double> t, In<double> positions, Space space, bool loop,
                Out<Color> out) { gradient(context, colors, t, positions, space, loop, out); }));
    registry.add(map(
        "color.palette",
        "A cosine palette: each channel is base + amplitude × cos(frequency × t + phase), in turns and "
        "clipped to 0..1. The defaults make a rainbow.",
        {number("t").range(0, 1), vec3("base", 0.5, 0.5, 0.5).range(0, 1), vec3("amplitude", 0.5, 0.5, 0.5).range(0, 1),
         vec3("frequency", 1, 1, 1).range(0, 4), vec3("phase", 0, 2.0 / 3, 1.0 / 3).range(0, 1)},
        {color("out")}, [](double t, Vec3 base, Vec3 amplitude, Vec3 frequency, Vec3 phase) {
            const Vec3 wave = each_channel((frequency * t) + phase, [](double x) { return of_turns(x).cos; });
            return Color(each_channel(base + (amplitude * wave), [](double x) { return saturate(x); }), 1);
        }));
}

} // namespace ghost::nodes::values
