#include "audio/listening.hpp"
#include "support/program.hpp"

#include <fmt/format.h>

namespace ghost::test {
namespace {

/// On the left a faint sine in bin 64 of 1,024, and on the right a constant.
class SoundTexture : public testing::Test {
protected:
    SoundTexture() { write_sound(folder / "a.wav", interleave(sine(1500, 0.02, 1), Samples(48000, -0.5)), 48000, 2); }

    /// The first pixel of a shader, whose `inputs` may wire @song or @rows.
    Rgba shade(std::string_view file, std::string_view inputs) {
        const std::string show = sound_show(fmt::format(R"(
            'song': {{'type': 'audio.file', 'inputs': {{'file': 'a.wav'}}}},
            'rows': {{'type': 'audio.texture', 'inputs': {{'sound': @song, 'layout': 'shadertoy'}}}},
            'out': {{'type': 'shader.pixel', 'inputs': {{'file': '{}', {}}}}})",
                                                        file, inputs),
                                            "'output': 'out',");
        return pixel(render(folder, show, 1, {"--start", "0.5"})[0], 0, 0);
    }

    /// WebAudio's byte for a sine in the middle of a bin: its window passes 0.42, and half is at the negative
    /// frequency.
    static double web_byte(double amplitude) { return 255 * ((20 * std::log10(amplitude * 0.42 / 2)) + 100) / 70; }

    Scratch folder;
};

TEST_F(SoundTexture, IsfGetsARowForEachSideAndTheWidthThatItAsksFor) {
    folder.write("a.fs", R"(/*{"INPUTS": [{"NAME": "bins", "TYPE": "audioFFT", "MAX": 1024},
                                          {"NAME": "wave", "TYPE": "audio", "MAX": 64}]}*/
        void main() {
            gl_FragColor = vec4(IMG_PIXEL(bins, vec2(64.5, 0.5)).r, IMG_NORM_PIXEL(wave, vec2(0.5, 0.75)).g,
                                (IMG_SIZE(wave).x + IMG_SIZE(wave).y) / 255.0, 1.0);
        })");
    const Rgba color = shade("a.fs", "'bins': @song, 'wave': @song");
    EXPECT_NEAR(color[0], web_byte(0.02), 1);
    EXPECT_EQ(color[1], 64);
    EXPECT_EQ(color[2], 64 + 2);
}

TEST_F(SoundTexture, ShadertoyGetsTheBytesOfWebAudio) {
    constexpr std::string_view code =
        "void mainImage(out vec4 c, in vec2 p) { c = vec4(texelFetch(iChannel0, ivec2(64, 0), 0).x,"
        " texture(iChannel0, vec2(0.5 / 512.0, 0.75)).x, texture(iChannel0, vec2(0.6, 0.25)).x, 1); }";
    const Rgba expected{static_cast<int>(web_byte(0.01)), 96, 0, 255};
    folder.write("a.glsl", code);
    EXPECT_EQ(shade("a.glsl", "'iChannel0': @rows"), expected);
    folder.write("a.json", fmt::format(R"({{"info": {{"name": "a"}}, "renderpass": [{{"type": "image", "name": "Image",
        "outputs": [], "code": "{}", "inputs": [{{"channel": 0, "ctype": "music", "id": 1,
        "sampler": {{"filter": "linear", "wrap": "clamp", "vflip": "false"}}}}]}}]}})",
                                       code));
    EXPECT_EQ(shade("a.json", "'iChannel0': @song"), expected);
}

} // namespace
} // namespace ghost::test
