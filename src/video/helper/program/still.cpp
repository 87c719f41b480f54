#include "video/helper/program/decoder.hpp"
#include "video/helper/program/demuxer.hpp"
#include "video/helper/program/look.hpp"

#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <cstring>

namespace ghost::video {
namespace {

std::shared_ptr<AVFrame> first_frame(AVFormatContext& input, const AVStream& stream) {
    const Codec codec(avcodec_alloc_context3(avcodec_find_decoder(stream.codecpar->codec_id)));
    check(avcodec_parameters_to_context(codec.get(), stream.codecpar), "cannot decode it");
    codec->thread_count = 0;
    codec->thread_type = FF_THREAD_SLICE;
    check(avcodec_open2(codec.get(), nullptr, nullptr), "FFmpeg cannot decode its kind of picture");
    keep_only(input, stream);
    Picture frame(av_frame_alloc());
    const Packet packet(av_packet_alloc());
    int result = AVERROR(EAGAIN);
    for (; result == AVERROR(EAGAIN); av_packet_unref(packet.get())) {
        const bool more = av_read_frame(&input, packet.get()) >= 0;
        if (!more || packet->stream_index == stream.index) {
            result = avcodec_send_packet(codec.get(), more ? packet.get() : nullptr);
            result = result < 0 ? result : avcodec_receive_frame(codec.get(), frame.get());
        }
    }
    if (result < 0 || frame->decode_error_flags != 0) {
        fail("it is damaged or cut short, or is a kind of picture that FFmpeg does not read");
    }
    return frame;
}

/// FFmpeg's scaler would clip the light to white.
std::vector<std::uint64_t> read_light(const AVFrame& frame, const AVPixFmtDescriptor& facts) {
    const bool has_alpha = (facts.flags & AV_PIX_FMT_FLAG_ALPHA) != 0;
    std::vector<std::uint64_t> pixels;
    std::vector<std::uint32_t> words(frame.width);
    std::vector<glm::vec4> row(frame.width, glm::vec4(1));
    std::array<const std::uint8_t*, 4> planes{frame.data[0], frame.data[1], frame.data[2], frame.data[3]};
    for (int y = 0; y < frame.height; ++y) {
        for (int channel = 0; channel < (has_alpha ? 4 : 3); ++channel) {
            const int component = channel == 3 ? facts.nb_components - 1 : (facts.nb_components < 3 ? 0 : channel);
            av_read_image_line2(words.data(), planes.data(), frame.linesize, &facts, 0, y, component, frame.width, 0,
                                4);
            for (int x = 0; x < frame.width; ++x) {
                const float value = facts.comp[0].depth == 16
                                        ? glm::unpackHalf1x16(static_cast<std::uint16_t>(words[x]))
                                        : std::bit_cast<float>(words[x]);
                row[x][channel] = value > 0 ? std::min(value, channel == 3 ? 1.0F : 65504.0F) : 0;
            }
        }
        const bool straight = frame.alpha_mode == AVALPHA_MODE_STRAIGHT;
        for (const glm::vec4& color : row) {
            pixels.push_back(glm::packHalf4x16({glm::vec3(color) * (straight ? color.a : 1), color.a}));
        }
    }
    return pixels;
}

template <typename Pixel>
std::vector<Pixel> read_codes(AVFrame& frame, AVPixelFormat format) {
    const Picture rgba(av_frame_alloc());
    rgba->format = format;
    rgba->width = frame.width;
    rgba->height = frame.height;
    check(av_frame_get_buffer(rgba.get(), 0), "it is too large");
    const Scaler scaler(sws_alloc_context());
    scaler->flags = SWS_BILINEAR | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT;
    convert(*scaler, frame, *rgba);
    std::vector<Pixel> pixels;
    for (std::ptrdiff_t y = 0; y < frame.height; ++y) {
        pixels.append_range(
            std::span(reinterpret_cast<const Pixel*>(rgba->data[0] + (y * rgba->linesize[0])), frame.width));
    }
    return pixels;
}

template <typename Pixel>
void give(Client& client, const std::vector<Pixel>& pixels, Size size, gpu::Format format, const Look::Row& turned) {
    const bool sideways = turned[0] == 0;
    const gpu::ImageSpec spec{sideways ? Size{size.height, size.width} : size, format};
    const Mapping memory(client.memory(), {0, spec.bytes()});
    auto* to = reinterpret_cast<Pixel*>(memory.bytes().data());
    const auto along = [](std::size_t at, std::uint32_t side, float way) { return way < 0 ? side - 1 - at : at; };
    for (std::size_t y = 0; y < spec.size.height; ++y) {
        for (std::size_t x = 0; x < spec.size.width; ++x) {
            *to++ = pixels[(along(sideways ? x : y, size.height, turned[1] + turned[3]) * size.width) +
                           along(sideways ? y : x, size.width, turned[0] + turned[2])];
        }
    }
    client.reply(pack(spec));
}

} // namespace

void serve_still(Client& client, std::string_view request) {
    const Input input = open_file(std::string(request));
    const AVStream& stream = video_of(*input);
    const std::shared_ptr<AVFrame> frame = first_frame(*input, stream);
    const AVPixFmtDescriptor& facts = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame->format));
    const Size size{static_cast<std::uint32_t>(frame->width), static_cast<std::uint32_t>(frame->height)};
    Look look;
    orient(look, size, stream, frame.get());
    if ((facts.flags & AV_PIX_FMT_FLAG_FLOAT) != 0) {
        give(client, read_light(*frame, facts), size, gpu::Format::rgba16f, look.turned);
    } else if (facts.comp[0].depth > 8) {
        give(client, read_codes<std::uint64_t>(*frame, AV_PIX_FMT_RGBA64), size, gpu::Format::rgba16, look.turned);
    } else {
        give(client, read_codes<std::uint32_t>(*frame, AV_PIX_FMT_RGBA), size, gpu::Format::rgba8, look.turned);
    }
}

} // namespace ghost::video
