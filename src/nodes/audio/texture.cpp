#include "gpu/gpu.hpp"
#include "image/compositor.hpp"
#include "image/stage.hpp"
#include "nodes/audio/family.hpp"

#include <numeric>

namespace ghost::nodes::sound {
namespace {

using audio::Side;

enum class Layout : std::uint8_t { spectrum, waveform, shadertoy };
constexpr std::array<std::string_view, 3> layout_names{"spectrum", "waveform", "shadertoy"};

constexpr std::size_t fft_size = 2048; ///< WebAudio's default, which Shadertoy keeps.
constexpr std::size_t usual_width = 512;
constexpr std::size_t widest = fft_size / 2;

/// Two rows of greys on the GPU.
class Rows {
public:
    explicit Rows(const Context& context)
        : gpu_(context.services->images.gpu()), stage_(context.services->images, true) {}
    ~Rows() { release(); }
    Rows(const Rows&) = delete;
    Rows& operator=(const Rows&) = delete;

    /// `grey(row, column)` is called along row 0, which is the bottom one, and then along row 1.
    image::Wire show(std::size_t width, auto&& grey) {
        if (!image_ || texels_->size() != 2 * width) {
            release();
            texels_ = std::make_shared<std::vector<glm::vec4>>(2 * width);
            // These change only along with an upload, so a device that is rebuilt gets the latest.
            image_ = gpu_.create_image({{static_cast<std::uint32_t>(width), 2}, gpu::Format::rgba32f},
                                       {std::as_bytes(std::span(*texels_)), texels_});
        }
        for (std::size_t row = 0; row < 2; ++row) {
            for (std::size_t column = 0; column < width; ++column) {
                (*texels_)[((1 - row) * width) + column] = {glm::vec3(grey(row, column)), 1};
            }
        }
        gpu_.upload(image_, std::as_bytes(std::span(*texels_)));
        return stage_.show_data(image_);
    }

private:
    void release() {
        if (image_) {
            stage_.show_data({});
            gpu_.destroy(std::exchange(image_, {}));
        }
    }

    gpu::Gpu& gpu_;
    image::Stage stage_;
    std::shared_ptr<std::vector<glm::vec4>> texels_;
    gpu::Image image_;
};

/// As WebAudio's analyser has it, from 0 at -100 dB to 1 at -30 dB. That does not allow for its window's loss, nor for
/// the negative frequencies.
float web_level(float amplitude) {
    constexpr float web_share = 0.42F / 2;
    constexpr float db_an_octave = 6.0206F;
    return std::clamp(((db_an_octave * std::log2(amplitude * web_share)) + 100) / 70, 0.0F, 1.0F);
}

/// As the byte that WebAudio cuts it down to.
float as_byte(float value) { return static_cast<float>(static_cast<int>(std::clamp(value, 0.0F, 255.0F))) / 255; }

/// The share of `values` that falls to one column.
template <typename T>
std::span<T> part_of(std::span<T> values, std::size_t column, std::size_t width) {
    const std::size_t first = column * values.size() / width;
    return values.subspan(first, ((column + 1) * values.size() / width) - first);
}

image::Wire draw(Context& context, Wire wire, Layout layout, std::size_t width, double smoothing) {
    Rows& rows = context.local<Rows>(context);
    audio::Mix& mix = mix_on(context, wire);
    const double seconds = -1 / (60 * std::log(smoothing));
    const Follower follow(context, seconds, seconds);
    if (layout == Layout::shadertoy) {
        const std::span smoothed = context.states<float>(usual_width);
        const std::span amplitudes = mix.spectrum(fft_size);
        const std::span samples = mix.samples(usual_width);
        return rows.show(usual_width, [&](std::size_t row, std::size_t at) {
            return as_byte(row == 0 ? 255 * web_level(follow(smoothed[at], amplitudes[at]))
                                    : 128 * (1 + ((samples[at].left + samples[at].right) / 2)));
        });
    }
    if (layout == Layout::waveform) {
        const std::span samples = mix.samples(static_cast<std::int64_t>(std::max(width, usual_width)));
        return rows.show(width, [&](std::size_t row, std::size_t column) {
            const auto side = row == 0 ? &Stereo::left : &Stereo::right;
            const Stereo furthest = std::ranges::max(part_of(samples, column, width), {},
                                                     [side](Stereo sample) { return std::abs(sample.*side); });
            return std::clamp(0.5F + (furthest.*side / 2), 0.0F, 1.0F);
        });
    }
    const std::span smoothed = context.states<float>(2 * width);
    const std::array sides{mix.spectrum(fft_size, Side::left), mix.spectrum(fft_size, Side::right)};
    return rows.show(width, [&](std::size_t row, std::size_t column) {
        const std::span bins = part_of(sides[row], column, width);
        const float mean = std::reduce(bins.begin(), bins.end()) / static_cast<float>(bins.size());
        return web_level(follow(smoothed[(row * width) + column], mean));
    });
}

} // namespace

void add_texture(Registry& registry) {
    registry.add(node("audio.texture",
                      "A sound as an image of two rows, for ISF's audioFFT and audio inputs or Shadertoy's music.",
                      {sound_pin, pin::choice("layout", layout_names),
                       pin::integer("width", usual_width).limit(1, widest).doc("Shadertoy's is always 512"),
                       pin::number("smoothing", 0.8).range(0, 1).doc("How much of the spectrum remains after 1/60 s")},
                      {pin::image("out")},
                      [](Context& context, Wire wire, Layout layout, Integer width, double smoothing) {
                          return draw(context, wire, layout, std::clamp<Integer>(width, 1, widest),
                                      bounded(smoothing, 0, 0.9999));
                      })
                     .every_frame());
}

} // namespace ghost::nodes::sound
