#pragma once

#include "gpu/gpu.hpp"
#include "shader/compiler.hpp"
#include "shader/run/runner.hpp"
#include "support/scratch.hpp"

#include <gmock/gmock.h>

namespace ghost::test {

/// Display-encoded, with straight alpha.
using Color = std::array<double, 4>;

struct Shot {
    Size size;
    std::vector<Color> pixels;

    /// From the top left.
    const Color& at(std::uint32_t x, std::uint32_t y) const { return pixels[(y * size.width) + x]; }
    bool operator==(const Shot&) const = default;
};

inline auto looks(Color color, double tolerance = 0.004) {
    return testing::Pointwise(testing::DoubleNear(tolerance), color);
}

/// An ISF shader: `header` is the inside of its JSON.
std::string isf(std::string_view header, std::string_view code);

/// GLSL for `float spin(float rounds)`, which takes about as long as its argument says, and returns 0. A million
/// rounds take minutes.
inline std::string spin() {
    return R"(
float spin(float rounds) {
    float x = 0.5;
    for (float i = 0.0; i < rounds; i++) for (float j = 0.0; j < rounds; j++) x = fract(sin(x + i) * 7.0 + j);
    return x > 2.0 ? 1.0 : 0.0;
}
)";
}

/// A device on which to load and paint effects.
class Studio {
public:
    /// `off` is as GHOSTLIGHT_GPU_OFF.
    explicit Studio(const char* off = "");

    shader::Effect compile(std::string_view file, std::string_view text);
    std::unique_ptr<shader::Runner> start(shader::Effect effect);
    std::unique_ptr<shader::Runner> load(std::string_view file, std::string_view text) {
        return start(compile(file, text));
    }
    /// Of a Shadertoy shader whose `mainImage(out vec4 o, vec2 p)` has this body.
    std::unique_ptr<shader::Runner> toy(std::string_view body, std::string_view before = "");
    /// A compute shader whose first two bindings are a storage image, which is shown, and a buffer of words. The third
    /// is a block that holds the first input.
    shader::Effect kernel(std::string_view code);

    /// Runs one frame and waits for it.
    Shot paint(shader::Runner& runner, const shader::Job& job = {.exact = true}, Size size = {8, 8});
    /// With `value` for the first input.
    Shot paint(shader::Runner& runner, double value, shader::Job job, Size size = {8, 8});
    gpu::Image picture(Size size, const std::vector<Color>& pixels);

    Scratch folder;
    gpu::Gpu gpu;
    shader::Workshop workshop{gpu};
    shader::Compiler compiler;
    shader::Device device;
};

} // namespace ghost::test
