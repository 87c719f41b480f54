#pragma once

#include "gpu/resources.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

/// A user's shader file, compiled: plain data that says all that is needed to run it, whatever its dialect.
namespace ghost::shader {

using Spirv = std::vector<std::uint32_t>;

/// What becomes a pin.
struct Input {
    enum class Kind : std::uint8_t {
        number,
        integer,
        boolean,
        trigger,
        choice,
        vec2,
        vec3,
        vec4,
        color,
        matrix,
        image, ///< Also ISF's audio inputs and Shadertoy's channels, which have a `Texture::unwired`.
    };

    std::string name; ///< Unlike any other, and never `file`.
    std::string label;
    Kind kind = Kind::number;
    /// The default, as the shader gets it: a colour is encoded and straight, and a choice is one of `choice_values`.
    std::array<double, 4> value{};
    /// In its place for a matrix (4 by 4, by columns) or an array: the numbers of every element.
    std::vector<double> values;
    std::uint32_t count = 1; ///< Of an array's elements.
    double low = -std::numeric_limits<double>::infinity();
    double high = std::numeric_limits<double>::infinity();
    std::vector<std::string> choices;
    std::vector<double> choice_values; ///< What the shader gets for each choice.
};

/// Where a uniform's numbers come from.
enum class Fill : std::uint8_t {
    input, ///< Input `index`. An array takes a spread.
    time,  ///< Seconds.
    time_delta,
    frame, ///< Frames since the shader started.
    frame_rate,
    beat,
    resolution,   ///< The pass's width and height, then 1.
    aspect,       ///< The pass's width over its height.
    date,         ///< Year, month from 1, day, and seconds since midnight.
    date_from_0,  ///< The same, with the month from 0.
    mouse_pixels, ///< As Shadertoy's iMouse.
    mouse_unit,   ///< From 0 to 1, y up. In the pass's pixels if `index` is 1.
    pass_index,
    texture_size, ///< Width, height and depth of the pass's texture `index`.
    sample_rate,
};

/// Part of a uniform block, as 32-bit scalars.
struct Uniform {
    enum class Scalar : std::uint8_t { f32, i32, u32 };

    Fill fill = Fill::input;
    std::uint32_t index = 0;
    std::optional<std::uint32_t> unless_set; ///< An input that replaces the fill when the show sets or wires it.
    Scalar scalar = Scalar::f32;
    std::uint32_t offset = 0; ///< Bytes.
    std::uint32_t rows = 1;
    std::uint32_t columns = 1;
    std::uint32_t column_stride = 16;
    std::uint32_t count = 1; ///< Of an array's elements.
    std::uint32_t stride = 0;
};

struct UniformBlock {
    std::uint32_t binding = 0;
    std::uint32_t bytes = 0;
    std::vector<Uniform> uniforms;
};

struct Sampling {
    enum class Filter : std::uint8_t { nearest, linear, mipmap };
    enum class Wrap : std::uint8_t { clamp, repeat };

    Filter filter = Filter::linear;
    Wrap wrap = Wrap::clamp;
};

/// An image that a pass reads.
struct Texture {
    enum class Source : std::uint8_t {
        none,       ///< Transparent black.
        input,      ///< Input `index`, or `unwired` if it has no wire.
        target,     ///< Target `index`, as last drawn.
        file,       ///< `Effect::pictures[index]`. A cube takes six from there.
        noise,      ///< Generated: `size`, and `index` channels that differ (1 or 4).
        waveform,   ///< ISF's audio: a row for each channel, and `index` samples at most if that is not 0.
        spectrum,   ///< ISF's audioFFT, likewise.
        audio_rows, ///< Shadertoy's: 512 by 2, the spectrum and then the waveform.
        keyboard,   ///< Shadertoy's: 256 by 3.
    };
    enum class Shape : std::uint8_t { flat, cube, volume };

    std::uint32_t binding = 0;
    bool combined = true; ///< With its sampler, as in GLSL. WGSL's are apart.
    Source source = Source::none;
    std::uint32_t input = 0; ///< For Source::input.
    Source unwired = Source::none;
    std::uint32_t index = 0;
    Size size;
    Shape shape = Shape::flat;
    Sampling sampling;
    bool upside_down = false;  ///< Against the dialect's own way up: a Shadertoy channel without "vflip".
    bool linear_light = false; ///< Decoded from sRGB, as a Shadertoy channel with "srgb".
};

struct Sampler {
    std::uint32_t binding = 0;
    Sampling sampling;
};

/// An image of the shader's own, which is never converted.
struct Target {
    std::string name;
    gpu::Format format = gpu::Format::rgba16f;
    bool persistent = false;
    bool cube = false;
    /// ISF's expressions, over $WIDTH, $HEIGHT and the inputs. Empty for the node's own.
    std::string width;
    std::string height;
};

/// Memory that a compute shader keeps from frame to frame.
struct Storage {
    std::string name;
    std::uint32_t fixed_bytes = 0;
    std::uint32_t stride = 0; ///< Of the array of no stated length that follows, if there is one.
    std::uint32_t length = 0; ///< That array's, where the file gives it. Otherwise Job::elements decides.
};

/// A target or a storage, as a compute pass writes it.
struct Written {
    std::uint32_t binding = 0;
    std::uint32_t index = 0;
};

/// What the shared passes made of a pass. Front ends leave it alone.
struct Hardened {
    bool draws = false;     ///< Its `compute` was a fragment shader, and gives each pixel its colour.
    bool discards = false;  ///< Some pixels may get none.
    bool guarded = false;   ///< It has deadline checks.
    bool unbounded = false; ///< Some are in loops.
    std::uint32_t cost = 0; ///< An invocation's operations, with one round of each such loop.
};

struct EffectPass {
    std::string name;
    /// Each entry is called `main`, and every descriptor is in set 0. A front end gives `fragment`, and perhaps
    /// `vertex`; or `compute`. With no `vertex`, the fragment shader's only inputs are its position and, at location
    /// 0, a vec2 that runs from 0 to 1. Both count from the first row in memory. A `vertex` is run for a strip of four
    /// vertices, with no attributes.
    Spirv vertex;
    Spirv fragment;
    Spirv compute;
    std::array<std::uint32_t, 3> workgroup{1, 1, 1};
    /// The invocations of a compute shader, where the file gives them; rounded up to whole workgroups. With zeros, a
    /// workgroup that is a row covers Job::elements, and any other the picture.
    std::array<std::uint32_t, 3> threads{};
    bool covers_picture = false; ///< With zeros there, even if its workgroup is a row.

    std::vector<UniformBlock> blocks;
    std::vector<Texture> textures;
    std::vector<Sampler> samplers;
    std::vector<Written> images;
    std::vector<Written> buffers;
    std::uint32_t bindings = 0;          ///< One more than the highest.
    std::optional<std::uint32_t> target; ///< What a fragment shader draws into; nothing for the node's picture.
    std::uint32_t face = 0;              ///< Of a cube.
    Hardened hardened;
};

struct Effect {
    std::vector<Input> inputs;
    std::vector<Target> targets;
    std::vector<Storage> storages;
    std::vector<EffectPass> passes;
    std::optional<std::uint32_t> shown; ///< The target that is the node's picture, if the last pass does not draw that.
    std::vector<std::string> pictures;  ///< Files, as absolute paths.
    std::vector<std::string> sources;   ///< Every text file that was read, likewise.
    std::vector<std::string> absent;    ///< Files that were looked for, and would change the effect by appearing.
    bool compute = false;               ///< Written as a compute shader, rather than to give a pixel its colour.
    bool surface = false;               ///< It is a material's, and its one pass is for `link_surfaces`.
    /// GLSL's hosts keep the bottom row first in memory. Images are turned on their way in and out, so that no
    /// coordinate, derivative or fetch in the shader need change.
    bool bottom_up = true;
    bool opaque = false; ///< The picture's alpha is ignored.

    /// Whether it keeps anything from frame to frame.
    bool has_state() const { return !storages.empty() || std::ranges::any_of(targets, &Target::persistent); }
};

} // namespace ghost::shader
