#pragma once

#include "gpu/resources.hpp"

#include <array>
#include <span>

namespace ghost::shader {

/// One of the show's pictures: linear and premultiplied, top row first, of any size.
struct Feed {
    gpu::Image image;          ///< Null if there is none.
    std::uint64_t version = 0; ///< Equal versions are equal pixels, and are converted once. 0 if that is not known.
    bool data = false;         ///< It holds numbers, which the shader gets unconverted.
};

/// What the show gives one of an effect's inputs.
struct Value {
    /// As the shader gets them, element after element: 2 for a vec2, 16 for a matrix. Too few wrap round, and none
    /// stand for the default.
    std::span<const double> numbers;
    bool set = false; ///< The show sets or wires it. See Uniform::unless_set.
    Feed picture;
};

/// The numbers that a host fills in. See Fill.
struct Moment {
    double time = 0;
    double time_delta = 0;
    double frame = 0;
    double frame_rate = 60;
    double beat = 0;
    std::array<double, 4> date{}; ///< With the month from 1.
    /// As Shadertoy's iMouse, but in parts of the picture's width and height, since a pass may have any size.
    std::array<double, 4> mouse_drag{};
    std::array<double, 2> mouse_unit{};
    double sample_rate = 48000;
};

/// All that one painting of an effect depends on, besides its state.
struct Job {
    std::span<const Value> inputs;  ///< By Effect::inputs. Those past the end have their defaults.
    std::span<const Feed> pictures; ///< By Effect::pictures, likewise.
    Moment moment;
    /// Of each storage array with no stated length, and the invocations of a compute pass whose workgroup is a row.
    /// 0 for as many as the picture has pixels.
    std::uint32_t elements = 0;

    /// For the first painting in a frame that runs. Any other starts from the state that the last such one started
    /// from, and leaves no trace in it.
    bool advance = true;
    /// For `render` and stepped frames: it is drawn at full size, however long that takes, up to a limit.
    bool exact = false;
    double budget_ms = 1000.0 / 60; ///< Of a live frame.
    bool data = false;              ///< The target is RGBA32F, and gets the shader's numbers unconverted.
};

} // namespace ghost::shader
