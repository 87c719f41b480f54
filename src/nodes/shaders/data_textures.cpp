#include "nodes/shaders/data_textures.hpp"

#include "control/desk.hpp"
#include "gpu/gpu.hpp"

#include <utility>

namespace ghost::nodes {

gpu::Image DataTextures::find(shader::Texture::Source source, const control::Desk& desk) {
    using enum shader::Texture::Source;
    switch (source) {
    case waveform:
        return silence(waveform_, {0.5F, 0.5F});
    case spectrum:
        return silence(spectrum_, {0, 0});
    case audio_rows:
        return silence(audio_rows_, {0, 0.5F});
    case keyboard:
        return this->keyboard(desk);
    default:
        return {};
    }
}

gpu::Image DataTextures::silence(gpu::Image& image, std::array<float, 2> levels) {
    if (!image) {
        constexpr std::uint32_t width = 512;
        const auto texels = std::make_shared<std::vector<std::array<float, 4>>>();
        for (const float level : levels) {
            texels->resize(texels->size() + width, {level, level, level, 1});
        }
        image = gpu_.create_image({{width, 2}, gpu::Format::rgba32f}, {std::as_bytes(std::span(*texels)), texels});
    }
    return image;
}

gpu::Image DataTextures::keyboard(const control::Desk& desk) {
    constexpr std::uint32_t keys = 256;
    if (!keyboard_) {
        keyboard_ = gpu_.create_image({{keys, 3}, gpu::Format::rgba8});
    }
    // A frame that the driver refuses takes its uploads with it.
    const std::array<std::uint64_t, 3> of{desk.keys_version, gpu_.epoch(), gpu_.figures().refusals};
    if (keyboard_of_ != of) {
        const auto texel = [](bool on) { return on ? 0xff0000ffU : 0xff000000U; };
        std::array<std::array<std::uint32_t, keys>, 3> rows{};
        for (std::size_t key = 0; key < keys; ++key) {
            rows[0][key] = texel(desk.keys[key].down);
            rows[1][key] = texel(desk.keys[key].pressed);
            rows[2][key] = texel(desk.keys[key].toggled);
        }
        gpu_.upload(keyboard_, std::as_bytes(std::span(rows)));
        keyboard_of_ = of;
    }
    return keyboard_;
}

} // namespace ghost::nodes
