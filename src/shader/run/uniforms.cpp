#include "shader/run/uniforms.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace ghost::shader {
namespace {

using Numbers = std::array<double, 4>;

/// How many numbers an element has.
std::uint32_t width_of(Input::Kind kind) {
    switch (kind) {
    case Input::Kind::vec2:
        return 2;
    case Input::Kind::vec3:
        return 3;
    case Input::Kind::vec4:
    case Input::Kind::color:
        return 4;
    case Input::Kind::matrix:
        return 16;
    default:
        return 1;
    }
}

Numbers built_in(const Uniform& uniform, const Moment& now, const PassFacts& pass) {
    const double width = pass.size.width;
    const double height = pass.size.height;
    switch (uniform.fill) {
    case Fill::time:
        return {now.time};
    case Fill::time_delta:
        return {now.time_delta};
    case Fill::frame:
        return {now.frame};
    case Fill::frame_rate:
        return {now.frame_rate};
    case Fill::beat:
        return {now.beat};
    case Fill::resolution:
        return {width, height, 1};
    case Fill::aspect:
        return {width / height};
    case Fill::date:
        return now.date;
    case Fill::date_from_0:
        return {now.date[0], now.date[1] - 1, now.date[2], now.date[3]};
    case Fill::mouse_pixels:
        return {now.mouse_drag[0] * width, now.mouse_drag[1] * height, now.mouse_drag[2] * width,
                now.mouse_drag[3] * height};
    case Fill::mouse_unit:
        return {now.mouse_unit[0] * (uniform.index == 1 ? width : 1),
                now.mouse_unit[1] * (uniform.index == 1 ? height : 1)};
    case Fill::pass_index:
        return {static_cast<double>(pass.index)};
    case Fill::texture_size: {
        const gpu::ImageSpec& spec = pass.textures[uniform.index];
        return {1.0 * spec.size.width, 1.0 * spec.size.height, spec.cube ? 1.0 : spec.depth};
    }
    case Fill::sample_rate:
        return {now.sample_rate};
    case Fill::input:
        break;
    }
    return {};
}

std::uint32_t bits_of(double value, Uniform::Scalar scalar) {
    if (scalar == Uniform::Scalar::f32) {
        return std::bit_cast<std::uint32_t>(static_cast<float>(value));
    }
    const double whole = std::isnan(value) ? 0 : std::round(value);
    return scalar == Uniform::Scalar::u32
               ? static_cast<std::uint32_t>(std::clamp<double>(whole, 0, UINT32_MAX))
               : static_cast<std::uint32_t>(static_cast<std::int32_t>(std::clamp<double>(whole, INT32_MIN, INT32_MAX)));
}

void write(const Uniform& uniform, std::span<const double> numbers, std::uint32_t width, std::span<std::byte> bytes) {
    for (std::size_t element = 0; element < uniform.count; ++element) {
        for (std::size_t column = 0; column < uniform.columns; ++column) {
            for (std::size_t row = 0; row < uniform.rows; ++row) {
                const double value = numbers[((element * width) + (column * 4) + row) % numbers.size()];
                const std::uint32_t bits = bits_of(value, uniform.scalar);
                const std::size_t offset = uniform.offset + (element * uniform.stride) +
                                           (column * uniform.column_stride) + (row * sizeof bits);
                if (offset + sizeof bits > bytes.size()) {
                    fail("a uniform lies outside its block");
                }
                std::memcpy(&bytes[offset], &bits, sizeof bits);
            }
        }
    }
}

} // namespace

std::span<const double> numbers_of(const Effect& effect, const Job& job, std::uint32_t input) {
    if (input < job.inputs.size() && !job.inputs[input].numbers.empty()) {
        return job.inputs[input].numbers;
    }
    const Input& declared = effect.inputs[input];
    return declared.values.empty() ? std::span(declared.value).first(std::min(width_of(declared.kind), 4U))
                                   : std::span(declared.values);
}

void fill_uniforms(const Effect& effect, const Job& job, const PassFacts& pass, const UniformBlock& block,
                   std::span<std::byte> bytes) {
    std::ranges::fill(bytes, std::byte{});
    for (const Uniform& uniform : block.uniforms) {
        const std::uint32_t input = uniform.unless_set.value_or(uniform.index);
        if (uniform.fill == Fill::input || (uniform.unless_set && input < job.inputs.size() && job.inputs[input].set)) {
            write(uniform, numbers_of(effect, job, input), width_of(effect.inputs[input].kind), bytes);
        } else {
            write(uniform, built_in(uniform, job.moment, pass), 0, bytes);
        }
    }
}

} // namespace ghost::shader
