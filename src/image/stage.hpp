#pragma once

#include "gpu/resources.hpp"
#include "image/wire.hpp"

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <variant>

namespace ghost::image {

class Compositor;
class Painter;
class Stages;
struct Operator;

/// The function in image/operators/NAME.glsl. image/pixel.glsl says how to write one. Look it up once.
const Operator& find_operator(std::string_view name);

/// A colour, as a colour picker shows it, and its place along a ramp.
struct Stop {
    glm::vec4 color;
    float position;

    bool operator==(const Stop&) const = default;
};

/// For one parameter of an operator. A double also serves an int or a bool.
using Argument = std::variant<Wire, double, glm::dvec2, glm::dvec3, glm::dvec4, gpu::Image, std::span<const Stop>>;

/// How large a stage is. By default, as large as its first input, or as the show if it has none.
struct Sizing {
    std::optional<Wire> like; ///< Follows this image instead. The null wire is the show.
    glm::dvec2 factor{1, 1};  ///< Of the image that it follows.
    glm::dvec2 pixels{0, 0};  ///< Replaces each side that is above 0, and scales like any length in pixels.

    static Sizing show() { return {.like = Wire{}}; }
    bool operator==(const Sizing&) const = default;
};

/// What is special about a painted stage.
struct Painting {
    bool data = false;       ///< Its pixels are numbers in RGBA32F, and not colour.
    bool always = false;     ///< It is drawn whenever it changes, shown or not, because it has state.
    bool reads_data = false; ///< Its painter takes data as it is, at whatever scale.
    bool upscales = false;   ///< A lower scale leaves its size alone, and lowers its picture's `detail` instead.
    bool soft_shadows = false;

    bool operator==(const Painting&) const = default;
};

/// Owns one stage of a compositor, which must outlive it. A stage is transparent until it is described. Each way of
/// describing it replaces the last, draws nothing, allocates nothing when only values change, and returns the wire.
class Stage {
public:
    /// `moving` is a hint that it will change on most frames. Its errors are reported as those of `part_of`, if given.
    Stage(Compositor& compositor, bool moving, Wire part_of = {});
    /// For the compositor's own stages.
    Stage(Stages& stages, bool moving, Wire part_of = {});
    ~Stage();
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;

    Wire wire() const { return wire_; }

    /// A pixel operator, with an argument for each of its parameters. NaN counts as 0, and huge numbers as ±1e9.
    Wire apply(const Operator& op, std::span<const Argument> arguments, const Sizing& sizing = {});
    Wire apply(const Operator& op, std::initializer_list<Argument> arguments, const Sizing& sizing = {}) {
        return apply(op, std::span(arguments), sizing);
    }

    /// Whatever `painter` draws. Call it again whenever that changes. The painter must last as long as it is in use.
    Wire paint(Painter& painter, std::span<const Wire> inputs, const Sizing& sizing = {}, Painting painting = {});

    /// A texture of any format whose samples are linear and premultiplied, at its own size. The caller owns it, and
    /// calls this again when its pixels change or before destroying it. A null handle is transparent.
    Wire show(gpu::Image texture);
    /// The same for numbers, such as a spectrum. Users' shaders read them unconverted, and other nodes as light.
    Wire show_data(gpu::Image texture);

    /// What `input` was on the last frame that ran, and transparent at first. `input` may depend on this stage.
    Wire feed_back(Wire input);

    /// Gives it an error that leaves its picture alone, and lasts until the next call. An empty one is none.
    void complain(std::string_view message);
    /// From now on, as the constructor's hint.
    void expect_motion();

private:
    Wire show_texture(gpu::Image texture, bool data);

    Stages& stages_;
    Wire wire_;
};

} // namespace ghost::image
