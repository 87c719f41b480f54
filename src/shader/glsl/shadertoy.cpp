#include "shader/glsl/shadertoy.hpp"

#include "shader/glsl/lexer.hpp"

#include <fmt/format.h>

#include <filesystem>

namespace ghost::shader::glsl {
namespace {

struct Noise {
    std::string_view name; ///< How its file's name starts.
    std::string_view old_name;
    std::uint32_t side;
    std::uint32_t channels;
};

constexpr std::array noises{
    Noise{"0a40562379b6", "tex10", 64, 1},  Noise{"3083c722c0c7", "tex11", 64, 4},
    Noise{"0c7bf5fe9462", "tex12", 256, 1}, Noise{"f735bee5b64e", "tex16", 256, 4},
    Noise{"85a6d68622b3", "tex15", 8, 1},   Noise{"cb49c003b454", "", 1024, 4},
    Noise{"27012b4eadd0", "", 32, 1},       Noise{"aea6b99da1d5", "", 32, 4},
};

} // namespace

void supply_shadertoy(Host& host, Meanings& meanings, const std::array<std::string_view, 4>& samplers) {
    const auto uniform = [&](std::string_view type, const char* name, Fill fill, bool settable = false) {
        host.supplies.push_back({name, fmt::format("uniform {} {};", type, name)});
        meanings.fills[name] = {fill, 1, settable};
    };
    uniform("vec3", "iResolution", Fill::resolution);
    uniform("float", "iTime", Fill::time, true);
    uniform("float", "iGlobalTime", Fill::time, true);
    uniform("float", "iTimeDelta", Fill::time_delta);
    uniform("float", "iFrameRate", Fill::frame_rate);
    uniform("int", "iFrame", Fill::frame);
    uniform("vec4", "iMouse", Fill::mouse_pixels, true);
    uniform("vec4", "iDate", Fill::date_from_0);
    uniform("float", "iSampleRate", Fill::sample_rate);
    std::string sizes;
    for (std::size_t channel = 0; channel < samplers.size(); ++channel) {
        const std::string name = fmt::format("iChannel{}", channel);
        host.supplies.push_back({name, fmt::format("uniform {} {};", samplers[channel], name)});
        sizes += fmt::format("{}ghost_extent(textureSize({}, 0))", channel == 0 ? "" : ",", name);
    }
    host.supplies.append_range(std::vector<Supply>{
        {"ghost_extent", "vec3 ghost_extent(ivec2 s) { return vec3(s, 1); } vec3 ghost_extent(ivec3 s) { return s; }"},
        {"iChannelResolution", fmt::format("vec3 iChannelResolution[4] = vec3[4]({});", sizes)},
        {"iChannelTime", "float iChannelTime[4] = float[4](iTime, iTime, iTime, iTime);"},
        {"st_assert", "void st_assert(bool holds) {} void st_assert(bool holds, int which) {}"},
    });
}

void call_main_image(Preprocessor& preprocessor, Host& host) {
    constexpr std::string_view entry = "void ghost_image() { vec4 ghost_pixel = vec4(0);"
                                       "mainImage(ghost_pixel, gl_FragCoord.xy); gl_FragColor = ghost_pixel; }";
    // Shadertoy calls the function from ahead of the shader's macros. It once called from after them, and some shaders
    // still have only a macro.
    if (defines(preprocessor.unit.tokens, "mainImage")) {
        append(preprocessor.unit.tokens, entry);
    } else {
        preprocessor.read_host(entry);
    }
    host.entry = "ghost_image";
}

bool is_shadertoy_picture(std::string_view path) {
    const std::string stem = std::filesystem::path(path).stem();
    const bool hashed = stem.size() >= 64 && stem.find_first_not_of("0123456789abcdef") >= 64;
    const bool numbered = stem.size() == 5 && stem.starts_with("tex") && stem.find_first_not_of("0123456789", 3) > 4;
    return hashed || numbered || stem.starts_with("cube0");
}

void fall_back_on_noise(Texture& texture, std::string_view path) {
    const std::string stem = std::filesystem::path(path).stem();
    Noise chosen{.side = texture.shape == Texture::Shape::flat ? 256U : 32U, .channels = 4};
    for (const Noise& noise : noises) {
        if (stem.starts_with(noise.name) || (!stem.empty() && stem == noise.old_name)) {
            chosen = noise;
        }
    }
    texture.unwired = Texture::Source::noise;
    texture.size = {chosen.side, chosen.side};
    texture.index = chosen.channels;
}

} // namespace ghost::shader::glsl
