#include "gallery.hpp"

#include <gmock/gmock.h>

namespace ghost::test {
namespace {

using glm::dvec3;

/// Of a filter that turns each colour of the ramp into an opaque one.
auto recolored(const std::function<dvec3(dvec3)>& change) {
    return [change](Spot spot) { return Paint(change(ramp(spot.uv)), 1); };
}

/// Of one that only changes its alpha.
auto faded(const std::function<double(dvec3)>& alpha) {
    return [alpha](Spot spot) { return Paint(dvec3(ramp(spot.uv)), alpha(ramp(spot.uv))); };
}

auto flat(Paint paint) {
    return [paint](Spot) { return paint; };
}

TEST(ImageNodes, AdjustColours) {
    expect_gallery({
        {"image.levels", R"("image": @ramp)", recolored([](dvec3 c) { return c; }), 0.65},
        {"image.levels", R"("image": @ramp, "black": 0.1, "white": 0.8, "gamma": 2, "low": 0.9, "high": 0.1)",
         recolored([](dvec3 c) { return 0.9 - 0.8 * glm::sqrt(glm::min((c - 0.1) / 0.7, 1.0)); })},
        {"image.hue", R"("image": @ramp, "hue": 0.333333)", recolored([](dvec3 c) { return dvec3(c.b, c.r, c.g); })},
        {"image.hue", R"("image": @ramp, "saturation": 0, "brightness": 0.5)",
         recolored([](dvec3 c) { return dvec3(luma(c) / 2); })},
        {"image.invert", R"("image": @ramp)", recolored([](dvec3 c) { return 1.0 - c; })},
        {"image.tint", R"("image": @ramp, "color": [1, 0.5, 0, 1], "opacity": 0.25)",
         [](Spot spot) { return Paint(encoded(decoded(ramp(spot.uv)) * decoded({1, 0.5, 0})), 0.25); }},
        {"image.colorize", R"("image": @ramp, "colors": [[1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1]])",
         recolored([](dvec3 c) { return 1.0 - glm::abs(2 * luma(c) - dvec3(0, 1, 2)); })},
        {"image.threshold", R"("image": @ramp, "level": 0.6)",
         [](Spot spot) -> std::optional<Paint> {
             const double above = luma(ramp(spot.uv)) - 0.6;
             return std::abs(above) < 0.002 ? std::nullopt : std::optional(Paint(dvec3(above > 0 ? 1 : 0), 1));
         }},
        {"image.threshold", R"("image": @ramp, "softness": 0.8)",
         recolored([](dvec3 c) { return dvec3(glm::smoothstep(0.1, 0.9, luma(c))); })},
        {"image.vignette", R"("image": @ramp, "amount": 0.5, "radius": 0.5, "softness": 1)",
         [](Spot spot) {
             const double kept = 1 - (0.5 * glm::smoothstep(0.0, 1.0, glm::length(spot.uv - 0.5) / std::sqrt(0.5)));
             return Paint(encoded(decoded(ramp(spot.uv)) * kept * kept), 1);
         }},
        {"image.tone_map", R"("image": @ramp, "exposure": 2, "curve": "reinhard")",
         recolored([](dvec3 c) { return encoded(4.0 * decoded(c) / (1.0 + 4.0 * decoded(c))); })},
        {"image.tone_map", R"("image": @ramp, "exposure": -1)",
         recolored([](dvec3 c) { return encoded(decoded(c) / 2.0); })},
    });
}

TEST(ImageNodes, KeyAndMask) {
    expect_gallery(
        {
            {"image.mask", R"("image": @ramp, "mask": @ramp)", faded(luma)},
            {"image.mask", R"("image": @ramp, "mask": @ramp, "channel": "red", "invert": true)",
             faded([](dvec3 c) { return 1 - c.r; })},
            {"image.mask", R"("image": @ramp, "mask": @screen, "channel": "alpha")", faded([](dvec3) { return 0.6; })},
            {"image.mask", R"("image": @ramp)", flat(Paint(0))},
            {"image.key", R"("image": @ramp, "mode": "luma", "color": [0, 0, 0, 1], "tolerance": 0.2, "softness": 0.7)",
             faded([](dvec3 c) { return glm::smoothstep(0.2, 0.9, luma(c)); })},
            {"image.key", R"("image": @screen)", flat(Paint(0))},
            {"image.key", R"("image": @screen, "color": [0, 0, 1, 1])", flat({0.1, 0.85, 0.15, 0.6})},
        },
        R"("screen": {"type": "image.solid", "inputs": {"color": [0.1, 0.85, 0.15, 0.6]}})");
}

double hard_light(double a, double b) { return b <= 0.5 ? a * 2 * b : a + ((2 * b) - 1) - (a * ((2 * b) - 1)); }

double soft_light(double a, double b) {
    const double lifted = a <= 0.25 ? (16 * a * a * a) - (12 * a * a) + (4 * a) : std::sqrt(a);
    return b <= 0.5 ? a - ((1 - (2 * b)) * a * (1 - a)) : a + (((2 * b) - 1) * (lifted - a));
}

// The helpers of the W3C's modes that do not treat each channel alone.
double lum(dvec3 c) { return glm::dot(c, {0.3, 0.59, 0.11}); }
double least(dvec3 c) { return std::min({c.r, c.g, c.b}); }
double sat(dvec3 c) { return -least(-c) - least(c); }
dvec3 set_sat(dvec3 c, double s) { return (c - least(c)) * s / sat(c); }

dvec3 set_lum(dvec3 c, double l) {
    c += l - lum(c);
    if (least(c) < 0) {
        c = l + (c - l) * l / (l - least(c));
    }
    return -least(-c) > 1 ? l + (c - l) * (1 - l) / (-least(-c) - l) : c;
}

using Mode = std::function<dvec3(dvec3, dvec3)>;

Mode separable(double (*mix)(double, double)) {
    return [mix](dvec3 a, dvec3 b) { return dvec3(mix(a.r, b.r), mix(a.g, b.g), mix(a.b, b.b)); };
}

TEST(ImageNodes, BlendInEveryMode) {
    const std::vector<std::pair<std::string, Mode>> modes{
        {"multiply", [](dvec3 a, dvec3 b) { return a * b; }},
        {"screen", [](dvec3 a, dvec3 b) { return 1.0 - (1.0 - a) * (1.0 - b); }},
        {"overlay", separable([](double a, double b) { return hard_light(b, a); })},
        {"darken", [](dvec3 a, dvec3 b) { return glm::min(a, b); }},
        {"lighten", [](dvec3 a, dvec3 b) { return glm::max(a, b); }},
        {"color_dodge", [](dvec3 a, dvec3 b) { return glm::min(a / (1.0 - b), 1.0); }},
        {"color_burn", [](dvec3 a, dvec3 b) { return 1.0 - glm::min((1.0 - a) / b, 1.0); }},
        {"hard_light", separable(hard_light)},
        {"soft_light", separable(soft_light)},
        {"difference", [](dvec3 a, dvec3 b) { return glm::abs(a - b); }},
        {"exclusion", [](dvec3 a, dvec3 b) { return a * (1.0 - b) + b * (1.0 - a); }},
        {"subtract", [](dvec3 a, dvec3 b) { return glm::max(a - b, 0.0); }},
        {"divide", [](dvec3 a, dvec3 b) { return glm::min(a / b, 1.0); }},
        {"hue", [](dvec3 a, dvec3 b) { return set_lum(set_sat(b, sat(a)), lum(a)); }},
        {"color", [](dvec3 a, dvec3 b) { return set_lum(b, lum(a)); }},
        {"luminosity", [](dvec3 a, dvec3 b) { return set_lum(a, lum(b)); }},
    };
    static constexpr dvec3 top(0.7, 0.3, 0.55);
    std::vector<Exhibit> exhibits{
        {"image.blend", R"("a": @ramp, "b": @top, "opacity": 0.5)",
         recolored([](dvec3 c) { return encoded(glm::mix(decoded(c), decoded(top), 0.4)); })},
        {"image.blend", R"("a": @ramp, "b": @top, "mode": "add")",
         recolored([](dvec3 c) { return encoded(decoded(c) + 0.8 * decoded(top)); })},
        {"image.blend", R"("b": @top, "mode": "multiply")", flat({top, 0.8})},
        {"image.blend", R"("a": @top, "b": @top, "mode": "multiply")",
         flat({(0.32 * top + 0.64 * top * top) / 0.96, 0.96})},
        {"image.blend", R"("a": @top, "b": @ramp, "mode": "saturation")",
         recolored([](dvec3 c) { return glm::mix(c, set_lum(set_sat(top, sat(c)), lum(top)), 0.8); })},
    };
    for (const auto& named : modes) {
        const Mode mode = named.second;
        exhibits.push_back({"image.blend", R"("a": @ramp, "b": @top, "opacity": 0.9, "mode": ")" + named.first + '"',
                            recolored([mode](dvec3 c) { return glm::mix(c, mode(c, top), 0.72); })});
    }
    expect_gallery(exhibits, R"("top": {"type": "image.solid", "inputs": {"color": [0.7, 0.3, 0.55, 0.8]}})");
}

TEST(ImageNodes, HalfOpaqueWhiteOverBlackIs188) {
    const auto frames = render(Scratch(), R"({"ghostlight": 1, "size": [4, 4], "output": "white", "nodes": {
        "white": {"type": "image.solid", "inputs": {"color": [1, 1, 1, 0.5]}}}})");
    EXPECT_EQ(pixel(frames.at(0), 3, 3), (Rgba{188, 188, 188, 255}));
}

TEST(ImageNodes, FeedbackAccumulatesAroundACycle) {
    const auto frames = render(Scratch(), R"({"ghostlight": 1, "size": [4, 4], "output": "last", "nodes": {
        "white": {"type": "image.solid"},
        "last": {"type": "image.feedback", "inputs": {"image": {"from": "sum"}}},
        "sum": {"type": "image.blend",
                "inputs": {"a": {"from": "last"}, "b": {"from": "white"}, "mode": "add", "opacity": 0.125}}}})",
                               6, {"--alpha"});
    for (std::size_t frame = 0; frame < 6; ++frame) {
        EXPECT_NEAR(pixel(frames.at(frame), 1, 2)[3], static_cast<double>(frame) * 255 / 8, 0.5);
    }
}

} // namespace
} // namespace ghost::test
