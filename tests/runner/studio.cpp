#include "studio.hpp"

#include "shader/glsl/glslang.hpp"
#include "shader/run/trial.hpp"
#include "shader/spirv/harden.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>

namespace ghost::test {
namespace {

__extension__ using Half = _Float16;

std::string_view turn_off(const char* features) {
    setenv("GHOSTLIGHT_GPU_OFF", features, 1); // NOLINT(concurrency-mt-unsafe): no other thread reads it yet
    return "cpu";
}

double encoded(double light) { return light <= 0.0031308 ? light * 12.92 : (1.055 * std::pow(light, 1 / 2.4)) - 0.055; }
double decoded(double code) { return code <= 0.04045 ? code / 12.92 : std::pow((code + 0.055) / 1.055, 2.4); }

} // namespace

std::string isf(std::string_view header, std::string_view code) {
    return fmt::format("/*{{\"ISFVSN\": \"2\"{}{}}}*/\n{}", header.empty() ? "" : ", ", header, code);
}

Studio::Studio(const char* off) : gpu(turn_off(off)), device(shader::device_of(gpu)) { device.trial = false; }

shader::Effect Studio::compile(std::string_view file, std::string_view text) {
    return compiler.load(folder.write(file, text), {std::string(file), device});
}

std::unique_ptr<shader::Runner> Studio::start(shader::Effect effect) {
    return std::make_unique<shader::Runner>(workshop, std::make_shared<shader::Effect>(std::move(effect)));
}

std::unique_ptr<shader::Runner> Studio::toy(std::string_view body, std::string_view before) {
    return load("toy.glsl", fmt::format("{}\nvoid mainImage(out vec4 o, vec2 p) {{ {} }}\n", before, body));
}

shader::Effect Studio::kernel(std::string_view code) {
    using namespace shader;
    const std::string text = R"(#version 460
        #extension GL_EXT_buffer_reference : enable
        layout(local_size_x = 8, local_size_y = 8) in;
        layout(binding = 0, rgba16f) uniform image2D canvas;
        layout(binding = 1) buffer Words { uint words[]; };
        layout(binding = 2) uniform Block { float amount; };
    )" + std::string(code);
    const glsl::Compiled compiled = glsl::run_glslang(text, "kernel", glsl::Stage::compute, false);
    EXPECT_FALSE(compiled.words.empty()) << compiled.log;
    Effect effect{.inputs = {{"amount"}},
                  .targets = {{"canvas"}},
                  .storages = {{"words", 0, 4}},
                  .passes = {{.name = "kernel",
                              .compute = compiled.words,
                              .workgroup = {8, 8, 1},
                              .blocks = {{2, 16, {{}}}},
                              .images = {{0, 0}},
                              .buffers = {{1, 0}},
                              .bindings = 3}},
                  .shown = 0,
                  .bottom_up = false};
    harden(effect, {"kernel", device.features});
    return effect;
}

Shot Studio::paint(shader::Runner& runner, const shader::Job& job, Size size) {
    const gpu::Image target = gpu.transient_image({size});
    runner.paint(job, target);
    const gpu::Readback readback = gpu.read_back(target);
    gpu.finish();
    runner.poll();
    Shot shot{size};
    for (const auto& pixel :
         std::span(reinterpret_cast<const std::array<Half, 4>*>(readback.wait().data()), size.area())) {
        const double alpha = pixel[3];
        const auto channel = [&](int index) {
            return alpha == 0 ? double{pixel[index]} : encoded(pixel[index] / alpha);
        };
        shot.pixels.push_back({channel(0), channel(1), channel(2), alpha});
    }
    return shot;
}

Shot Studio::paint(shader::Runner& runner, double value, shader::Job job, Size size) {
    const shader::Value input{{&value, 1}};
    job.inputs = {&input, 1};
    return paint(runner, job, size);
}

gpu::Image Studio::picture(Size size, const std::vector<Color>& pixels) {
    std::vector<Half> halves;
    for (const auto& [red, green, blue, alpha] : pixels) {
        for (const double channel : {decoded(red), decoded(green), decoded(blue), 1.0}) {
            halves.push_back(static_cast<Half>(channel * alpha));
        }
    }
    const gpu::Image image = gpu.create_image({size});
    gpu.upload(image, std::as_bytes(std::span(halves)));
    return image;
}

} // namespace ghost::test
