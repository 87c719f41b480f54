#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace ghost::image {

/// How a colour is held: linear and premultiplied, or sRGB with straight alpha.
enum class Form : std::uint8_t { linear, encoded };

struct Parameter {
    enum class Type : std::uint8_t { linear, encoded, sampled, texture, ramp, real, integer, boolean };
    /// What a kernel is given for a parameter that is not a plain value.
    static constexpr std::uint32_t operand_words = 3;

    Type type;
    std::uint32_t words;
    std::uint32_t offset = 0; ///< Among the operator's words, in which the plain values come first.

    bool is_value() const { return type >= Type::real; }
    bool is_image() const { return type <= Type::sampled; }
    /// Whether it is an image that is read only at the pixel being drawn.
    bool is_pixel() const { return type < Type::sampled; }
    Form form() const { return type == Type::encoded ? Form::encoded : Form::linear; }
};

/// What the GLSL function of a pixel operator declares. See image/pixel.glsl.
struct Signature {
    /// Throws Error if `source` has no such function. `function` must outlive this.
    Signature(std::string_view function, std::string_view source);

    std::string_view name;
    Form gives = Form::linear;
    bool bulky = false;
    std::vector<Parameter> parameters;
    std::uint32_t value_words = 0;
    std::uint32_t words = 0;
};

} // namespace ghost::image
