#include "cli/bench/scene_shows.hpp"

#include "cli/bench/character.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <numbers>

namespace ghost::cli::bench::scenes {
namespace {

using Point = std::array<double, 3>;
using Points = std::vector<Point>;

constexpr double turn = 2 * std::numbers::pi;

/// From 0 to 1, and the same on every machine.
double scatter(std::uint32_t index, std::uint32_t salt) {
    std::uint64_t bits = ((std::uint64_t{salt} << 32) + index + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 31)) * 0xbf58476d1ce4e5b9;
    return static_cast<double>(bits >> 44) / (1 << 20);
}

Point hue(double turns) {
    const auto wave = [&](double third) {
        return std::round(62 + (38 * std::cos(turn * (turns + (third / 3))))) / 100;
    };
    return {wave(0), wave(1), wave(2)};
}

/// The place of one of `count` things on a square grid that is centred on the origin.
Point on_grid(std::uint32_t index, std::uint32_t count, double pitch, double y) {
    const auto side = static_cast<std::uint32_t>(std::ceil(std::sqrt(count)));
    const std::uint32_t row = index / side;
    return {((index % side) - ((side - 1) / 2.0)) * pitch, y, (row - ((side - 1) / 2.0)) * pitch};
}

class SceneText {
public:
    explicit SceneText(const Setup& setup, double sun_degrees = 0.53) : show_(setup.size, "picture") {
        node("time", "time.clock", "");
        angle_ = node("angle", "math.multiply", R"("a": {{"from": "time.seconds"}}, "b": {})", turn / 10);
        box = node("box", "mesh.box", "");
        for (int index = 0; index < 5; ++index) {
            materials.push_back(node(
                fmt::format("material{}", index), "material.pbr", R"("color": {}, "roughness": {}, "metallic": {})",
                index == 0 ? Point{0.7, 0.7, 0.7} : hue(index / 5.0), 0.9 - (0.2 * index), index > 2 ? 1 : 0));
        }
        add_base(sun_degrees);
    }

    template <typename... Arguments>
    std::string node(std::string_view name, std::string_view type, fmt::format_string<Arguments...> inputs,
                     Arguments&&... arguments) {
        return show_.add(name, type, fmt::format(inputs, std::forward<Arguments>(arguments)...));
    }

    /// A node that is part of the scene.
    template <typename... Arguments>
    std::string thing(std::string_view type, fmt::format_string<Arguments...> inputs, Arguments&&... arguments) {
        return things_.emplace_back(
            node(fmt::format("thing{}", things_.size()), type, inputs, std::forward<Arguments>(arguments)...));
    }

    /// Goes round once in 600 frames, twice near and twice far.
    std::string orbit() {
        const std::string swell =
            node("swell", "math.cos", R"("x": {})", node("twice", "math.multiply", R"("a": {}, "b": 2)", angle_));
        const std::string radius = node("radius", "math.scale", R"("x": {}, "scale": 12, "offset": 28)", swell);
        const std::string height = node("height", "math.scale", R"("x": {}, "scale": 6, "offset": 10)", swell);
        const std::string x =
            node("x", "math.multiply", R"("a": {}, "b": {})", radius, node("cos", "math.cos", R"("x": {})", angle_));
        const std::string z =
            node("z", "math.multiply", R"("a": {}, "b": {})", radius, node("sin", "math.sin", R"("x": {})", angle_));
        return node("camera", "scene.camera", R"("position": {}, "target": [0, 2, 0], "fov": 60)",
                    node("eye", "vector.join3", R"("x": {}, "y": {}, "z": {})", x, height, z));
    }

    /// Each is a node of its own, as is the motion of each that bobs.
    void add_spheres(std::uint32_t count, std::uint32_t bobbing) {
        const std::string mesh = node("bead", "mesh.sphere", R"("segments": 16, "rings": 9)");
        const std::uint32_t every = std::max(count / std::max(bobbing, 1U), 1U);
        for (std::uint32_t index = 0; index < count; ++index) {
            const Point rest = on_grid(index, count, 0.6, 0.2);
            std::string position = fmt::format("{::.6g}", rest);
            if (index % every == every / 2) {
                const auto name = [&](std::string_view part) { return fmt::format("{}{}", part, index); };
                const std::string phase =
                    node(name("phase"), "math.scale", R"("x": {}, "scale": 5, "offset": {})", angle_, index);
                position = node(name("bob"), "math.scale", R"("x": {}, "scale": [[0, 0.5, 0]], "offset": [{::.6g}])",
                                node(name("wave"), "math.sin", R"("x": {})", phase), Point{rest[0], 0.7, rest[2]});
            }
            thing("scene.object", R"("mesh": {}, "material": {}, "position": {}, "scale": 0.4)", mesh,
                  materials[index % 5], position);
        }
    }

    std::string render(std::string_view name, std::string_view camera, std::string_view more) {
        return node(name, "scene.render", R"("scene": {{"from": "all"}}, "camera": {}, {})", camera, more);
    }

    std::string finish(std::string_view camera, std::string_view settings = R"("preset": "eco")") {
        node("all", "scene.group", R"("objects": [{}])", fmt::join(things_, ", "));
        render("picture", camera, settings);
        return std::move(show_).finish();
    }

    std::string box;
    std::vector<std::string> materials;

private:
    void add_base(double sun_degrees) {
        thing("scene.object", R"("mesh": {}, "material": {}, "position": [0, -0.5, 0], "scale": [80, 1, 80])", box,
              materials[0]);
        const std::string ball = node("ball", "mesh.sphere", R"("radius": 1, "segments": 32, "rings": 17)");
        for (std::uint32_t index = 0; index < 49; ++index) {
            if (const auto [x, y, z] = on_grid(index, 49, 8, 3); std::max(std::abs(x), std::abs(z)) > 8) {
                thing("scene.object", R"("mesh": {}, "material": {}, "position": {}, "scale": [1, 6, 1])", box,
                      materials[index % 2], Point{x, y, z});
                thing("scene.object", R"("mesh": {}, "material": {}, "position": {})", ball, materials[index % 5],
                      Point{x, 7, z});
            }
        }
        Points cubes;
        for (std::uint32_t layer = 0; layer < 10; ++layer) {
            for (std::uint32_t column = 0; column < 100; ++column) {
                cubes.push_back(on_grid(column, 100, 1.5, 5 + (1.5 * layer)));
            }
        }
        thing("physics.bodies", R"("mesh": {}, "material": {}, "position": {}, "substeps": 6)", box, materials[2],
              cubes);
        node("floor", "physics.collider", R"("position": [0, -0.5, 0], "size": [80, 1, 80])");
        thing("light.sun", R"("direction": [-0.4, -1, -0.3], "intensity": 0.9, "size": {})", sun_degrees);
        thing("light.environment", R"("image": {})", node("sky", "image.sky", R"("disc": 0)"));
        Points ring;
        Points colors;
        for (int index = 0; index < 24; ++index) {
            ring.push_back({12 * std::cos(turn * index / 24), 3, 12 * std::sin(turn * index / 24)});
            colors.push_back(hue(index / 24.0));
        }
        thing("light.point", R"("position": {}, "color": {}, "range": 10, "intensity": 4)", ring, colors);
    }

    ShowText show_;
    std::string angle_;
    std::vector<std::string> things_;
};

std::string under_clouds(const Setup& setup, std::string_view preset) {
    SceneText text(setup, 2); // A sun that is wide enough for its shadows to soften.
    text.thing("scene.clouds", "");
    return text.finish(text.orbit(), fmt::format(R"("preset": "{}", "bloom": 0.5)", preset));
}

} // namespace

std::string base(const Setup& setup) {
    SceneText text(setup);
    return text.finish(text.orbit());
}

std::string base_high(const Setup& setup) {
    SceneText text(setup);
    return text.finish(text.orbit(), R"("preset": "high", "bloom": 0.5)");
}

std::string probes(const Setup& setup) {
    SceneText text(setup);
    text.thing("light.probes", R"("position": [0, 3, 0], "size": [24, 6, 24], "count": {})", setup.count);
    return text.finish(text.orbit(), R"("preset": "high", "bloom": 0.5)");
}

std::string ultra(const Setup& setup) { return under_clouds(setup, "ultra"); }
std::string any_preset(const Setup& setup) { return under_clouds(setup, "show"); }

std::string crowd(const Setup& setup) {
    SceneText text(setup);
    text.add_spheres(setup.count, 50);
    return text.finish(text.orbit());
}

std::string lights(const Setup& setup) {
    SceneText text(setup);
    const double pitch = 72 / std::max(std::ceil(std::sqrt(setup.count)) - 1, 1.0);
    const std::uint32_t pairs = std::max(setup.count / 2, 1U);
    for (std::uint32_t index = 0; index < setup.count; ++index) {
        const bool spot = index % 2 == 1;
        const std::uint32_t shadowed = spot ? 4 : 8;
        // Spread evenly through the list, and across the grid.
        bool shadow = false;
        for (std::uint32_t chosen = 0; chosen < shadowed; ++chosen) {
            shadow |= index / 2 == ((chosen * pairs / shadowed) + (chosen * 3) + (pairs / shadowed / 2)) % pairs;
        }
        text.thing(spot ? "light.spot" : "light.point",
                   R"("position": {}, "color": {}, "range": 10, "intensity": {}, "shadow": {}{})",
                   on_grid(index, setup.count, pitch, 3), hue(scatter(index, 0)),
                   (shadow ? 6 : 1) * (spot ? 2 : 1) * pitch * pitch / 24, shadow, spot ? R"(, "angle": 90)" : "");
    }
    return text.finish(text.orbit());
}

std::string city(const Setup& setup) {
    constexpr std::uint32_t lots = 5;
    constexpr double lot = 10;
    constexpr double block = (lots * lot) + 8;
    constexpr double square = 40; // Half the side of `base`, which stands in the middle.
    SceneText text(setup);
    std::vector<std::string> textures;
    for (std::uint32_t index = 0; index < 64; ++index) {
        const std::string checker =
            text.node(fmt::format("checker{}", index), "image.checker", R"("b": {}, "size": {})",
                      Point{0.2, 0.25, 0.3 + (0.4 * scatter(index, 1))}, 1.0 / (8 + (index % 16)));
        textures.push_back(text.node(fmt::format("texture{}", index), "image.fit",
                                     R"("image": {}, "mode": "cover", "size": [1024, 1024])", checker));
    }
    std::vector<std::string> materials;
    materials.reserve(200);
    for (std::uint32_t index = 0; index < 200; ++index) {
        materials.push_back(text.node(fmt::format("facade{}", index), "material.pbr",
                                      R"("color": {}, "color_map": {}, "roughness": {})", hue(scatter(index, 2)),
                                      textures[index % 64], 0.2 + (0.7 * scatter(index, 3))));
    }
    std::vector<std::string> meshes;
    for (std::uint32_t index = 0; index < std::max(setup.count / 10, 1U); ++index) {
        meshes.push_back(text.node(fmt::format("tower{}", index), "mesh.cylinder",
                                   R"("radius": 4.8, "segments": {}, "rings": {}, "taper": {})", 16 + (index % 32),
                                   8 + (index / 32 % 16), 0.4 * scatter(index, 4)));
    }
    const std::uint32_t blocks = (setup.count + (lots * lots) - 1) / (lots * lots);
    for (std::uint32_t index = 0; index < setup.count; ++index) {
        const Point middle = on_grid(index / (lots * lots), blocks, block, 0);
        const Point within = on_grid(index % (lots * lots), lots * lots, lot, 0);
        const auto along = [&](int axis) { return middle[axis] + within[axis] + std::copysign(square, middle[axis]); };
        const double height = 10 + (50 * scatter(index, 5) * scatter(index, 6));
        text.thing("scene.object", R"("mesh": {}, "material": {}, "position": {::.6g}, "scale": [1, {:.6g}, 1])",
                   meshes[index % meshes.size()], materials[index * 7 % 200], Point{along(0), height / 2, along(2)},
                   height);
    }
    text.thing("scene.object", R"("mesh": {}, "material": {}, "position": [0, -0.51, 0], "scale": [2000, 1, 2000])",
               text.box, text.materials[0]);
    const auto walking = [&](std::string_view name, Point start) {
        return text.node(name, "math.scale",
                         R"("x": {{"from": "time.seconds"}}, "scale": [[0, 0, -1.4]], "offset": [{}])", start);
    };
    const std::string eye = walking("eye", {square + block, 1.7, square + (4 * block)});
    const std::string camera =
        text.node("camera", "scene.camera", R"("position": {}, "target": {}, "fov": 60, "far": 3000)", eye,
                  walking("ahead", {square + block + 1, 2.5, square + (4 * block) - 10}));
    return text.finish(camera);
}

std::string effects(const Setup& setup) {
    constexpr std::uint32_t emitters = 20;
    SceneText text(setup);
    const std::string smoke = text.node("smoke", "material.pbr", R"("alpha": "blend", "unlit": true)");
    for (std::uint32_t index = 0; index < emitters; ++index) {
        const double angle = turn * index / emitters;
        text.thing(
            "scene.particles",
            R"("count": {}, "position": {}, "material": {}, "color": {}, "velocity": [0, 8, 0], "scatter": 2.5, )"
            R"("gravity": [0, -6, 0], "life": 2.5, "variety": 0, "size": [0.2, 0.3])",
            std::max(setup.count / emitters, 1U), Point{14 * std::cos(angle), 0, 14 * std::sin(angle)}, smoke,
            hue(scatter(index, 7)));
    }
    Points bubbles;
    for (std::uint32_t index = 0; index < 2000; ++index) {
        bubbles.push_back(on_grid(index, 2000, 1.6, 2 + (2 * scatter(index, 8))));
    }
    text.thing(
        "scene.object", R"("mesh": {}, "material": {}, "position": {:::.6g})",
        text.node("bubble", "mesh.sphere", R"("segments": 16, "rings": 9)"),
        text.node("glass", "material.pbr", R"("alpha": "blend", "color": [0.6, 0.8, 1, 0.35], "roughness": 0.1)"),
        bubbles);
    Points places;
    std::vector<double> times;
    for (std::uint32_t index = 0; index < 300; ++index) {
        places.push_back(on_grid(index, 300, 2.3, 0));
        times.push_back(scatter(index, 9));
    }
    text.thing("scene.model", R"("file": "{}", "position": {:::.6g}, "time": {::.4g})", character_file, places, times);
    return text.finish(text.orbit());
}

std::string rain(const Setup& setup) {
    constexpr std::uint32_t side = 257;
    SceneText text(setup);
    std::vector<double> heights;
    for (std::uint32_t index = 0; index < side * side; ++index) {
        const auto [x, y, z] = on_grid(index, side * side, 80.0 / (side - 1), 0);
        heights.push_back(0.8 + (0.5 * std::sin(x * 0.3) * std::cos(z * 0.23)) + (0.15 * std::sin((x * 1.3) + z)));
    }
    Points roofs;
    for (std::uint32_t index = 0; index < 16; ++index) {
        roofs.push_back(on_grid(index, 16, 20, 4));
    }
    const std::string ground = text.thing(
        "scene.object", R"("mesh": {}, "material": {})",
        text.node("hills", "mesh.heightfield", R"("columns": {}, "size": 80, "heights": {::.4g})", side, heights),
        text.materials[1]);
    const std::string shelter =
        text.thing("scene.object", R"("mesh": {}, "material": {}, "position": {}, "scale": [7, 0.2, 7])", text.box,
                   text.materials[3], roofs);
    const std::string drops = text.thing(
        "scene.particles",
        R"("count": {}, "position": [0, 20, 0], "area": [79, 0, 79], "velocity": [0, -4, 0], "scatter": 0, )"
        R"("gravity": [0, -9.81, 0], "life": 1.8, "variety": 0, "blockers": [{}, {}], "die": true, "size": 0.05, )"
        R"("streak": 0.03, "material": {}, "color": [0.8, 0.9, 1, 0.6], "end_color": [0.8, 0.9, 1, 0.6])",
        setup.count, ground, shelter, text.node("water", "material.pbr", R"("alpha": "blend", "unlit": true)"));
    // These look straight down, at the drops alone, over a square of this side.
    const auto watch = [&](std::string_view name, Point from, double across) {
        text.node(name, "scene.render", R"("scene": {}, "size": 1024, "preset": "eco", "camera": {})", drops,
                  text.node(fmt::format("{}_camera", name), "scene.camera",
                            R"("position": {}, "target": {}, "up": [0, 0, -1], "fov": 90, "orthographic": true)", from,
                            Point{from[0], from[1] - (across / 2), from[2]}));
    };
    watch("in_the_open", {0, 19, 0}, 80);
    watch("under_ground", {0, 0, 0}, 80);
    watch("under_roof", {10, 3.8, 10}, 6.8);
    return text.finish(text.orbit());
}

std::string screens(const Setup& setup) {
    SceneText text(setup);
    text.add_spheres(setup.count, setup.count / 10);
    const std::string panel = text.node("panel", "mesh.plane", R"("size": [8, 4.5])");
    for (int index = 0; index < 6; ++index) {
        const auto name = [&](std::string_view part) { return fmt::format("{}{}", part, index); };
        const auto around = [&](double radius, double y) {
            return Point{radius * std::sin(turn * index / 6), y, radius * std::cos(turn * index / 6)};
        };
        const std::string camera = text.node(name("camera"), "scene.camera",
                                             R"("position": {}, "target": [0, 2, 0], "fov": 60)", around(19, 4));
        const std::string feed = text.render(name("feed"), camera, R"("size": [320, 180], "preset": "eco")");
        const std::string screen =
            text.node(name("screen"), "material.pbr", R"("color_map": {}, "unlit": true, "double_sided": true)",
                      text.node(name("last"), "image.feedback", R"("image": {})", feed));
        text.thing("scene.object", R"("mesh": {}, "material": {}, "position": {}, "rotation": [0.25, {}, 0])", panel,
                   screen, around(11, 5), index / 6.0);
    }
    return text.finish(text.orbit());
}

} // namespace ghost::cli::bench::scenes
