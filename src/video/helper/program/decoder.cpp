#include "video/helper/program/decoder.hpp"

#include "base/limits.hpp"
#include "video/helper/program/look.hpp"

#include <algorithm>

namespace ghost::video {
namespace {

std::shared_ptr<AVFrame> make_frame() { return Picture(av_frame_alloc()); }

int furnish(AVCodecContext* codec, AVFrame* frame, int flags) try {
    if ((codec->codec->capabilities & AV_CODEC_CAP_DR1) == 0 ||
        !plane_format(static_cast<AVPixelFormat>(frame->format))) {
        return avcodec_default_get_buffer2(codec, frame, flags);
    }
    int width = frame->width;
    int height = frame->height;
    std::array<int, AV_NUM_DATA_POINTERS> alignments{};
    avcodec_align_dimensions2(codec, &width, &height, alignments.data());
    static_cast<Slots*>(codec->opaque)->furnish(*frame, width, height);
    return 0;
} catch (const std::exception&) {
    return AVERROR(ENOMEM);
}

const AVCodec* codec_for(const AVStream& stream) {
    const AVCodecID id = stream.codecpar->codec_id;
    const AVCodec* codec = nullptr;
    if (av_dict_get(stream.metadata, "alpha_mode", nullptr, 0) != nullptr) { // FFmpeg's own decoders drop it.
        codec = avcodec_find_decoder_by_name(id == AV_CODEC_ID_VP9 ? "libvpx-vp9" : "libvpx");
    }
    codec = codec != nullptr && codec->id == id ? codec : avcodec_find_decoder(id);
    if (codec == nullptr) {
        fail("FFmpeg cannot decode its kind of video ({})", avcodec_get_name(id));
    }
    return codec;
}

/// The nearest that the GPU takes.
AVPixelFormat usable_format(AVPixelFormat format) {
    constexpr std::array yuv{AV_PIX_FMT_YUV420P,   AV_PIX_FMT_YUV422P,    AV_PIX_FMT_YUV444P, AV_PIX_FMT_YUV420P16,
                             AV_PIX_FMT_YUV422P16, AV_PIX_FMT_YUVA444P16, AV_PIX_FMT_NONE};
    const AVPixFmtDescriptor& facts = *av_pix_fmt_desc_get(format);
    if (plane_format(format)) {
        return format;
    }
    if ((facts.flags & AV_PIX_FMT_FLAG_FLOAT) != 0) {
        return AV_PIX_FMT_GBRAPF32;
    }
    if ((facts.flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_XYZ)) != 0 || facts.nb_components < 3) {
        return facts.comp[0].depth > 8 ? AV_PIX_FMT_RGBA64 : AV_PIX_FMT_RGBA;
    }
    return avcodec_find_best_pix_fmt_of_list(yuv.data(), format, (facts.flags & AV_PIX_FMT_FLAG_ALPHA) != 0, nullptr);
}

} // namespace

void convert(SwsContext& scaler, AVFrame& from, AVFrame& to) {
    const auto is_yuv = [](const AVFrame& frame) {
        const AVPixFmtDescriptor& facts = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
        return (facts.flags & AV_PIX_FMT_FLAG_RGB) == 0 && facts.nb_components >= 3;
    };
    if (is_yuv(from)) {
        from.colorspace = matrix_of(from);
    }
    av_frame_copy_props(&to, &from);
    if (!is_yuv(to)) {
        to.colorspace = AVCOL_SPC_RGB;
        to.color_range = AVCOL_RANGE_JPEG;
    }
    from.flags = to.flags = from.flags & ~AV_FRAME_FLAG_INTERLACED;
    check(from.format == to.format ? av_frame_copy(&to, &from) : sws_scale_frame(&scaler, &to, &from),
          "cannot convert its pixels");
}

Decoder::Decoder(const AVStream& stream, Slots& slots, int threads, bool live)
    : slots_(slots), codec_(avcodec_alloc_context3(codec_for(stream))) {
    check(avcodec_parameters_to_context(codec_.get(), stream.codecpar), "cannot decode it");
    codec_->pkt_timebase = stream.time_base;
    codec_->opaque = &slots;
    codec_->get_buffer2 = furnish;
    codec_->max_pixels = std::int64_t{limits::image_side} * limits::image_side;
    codec_->thread_count = threads;
    codec_->thread_type = live ? FF_THREAD_SLICE : FF_THREAD_FRAME | FF_THREAD_SLICE;
    codec_->flags |= AV_CODEC_FLAG_UNALIGNED; // Crops exactly.
    check(avcodec_open2(codec_.get(), nullptr, nullptr), "cannot decode it");
}

bool Decoder::send(const AVPacket* packet) {
    const int result = avcodec_send_packet(codec_.get(), packet);
    return result >= 0 || result == AVERROR_EOF;
}

std::shared_ptr<AVFrame> Decoder::receive(bool& damaged) {
    constexpr int most_errors = 64;
    std::shared_ptr<AVFrame> frame = make_frame();
    for (int errors = 0; errors < most_errors; ++errors) {
        const int result = avcodec_receive_frame(codec_.get(), frame.get());
        if (result == AVERROR(EAGAIN) || result == AVERROR_EOF) {
            break;
        }
        damaged |= result < 0 || frame->decode_error_flags != 0;
        if (result >= 0) {
            return frame;
        }
    }
    return nullptr;
}

std::shared_ptr<AVFrame> Decoder::decode(const AVPacket& packet) {
    bool damaged = !send(&packet);
    std::shared_ptr<AVFrame> frame = receive(damaged);
    if (!frame) {
        send(nullptr);
        frame = receive(damaged);
        flush();
    }
    if (!frame || damaged) {
        fail("it is damaged");
    }
    return frame;
}

Decoded Decoder::share(std::shared_ptr<AVFrame> frame, const AVStream& stream) {
    if (codec_->codec_id == AV_CODEC_ID_DXV) { // Its decoder does not say so.
        frame->color_range = AVCOL_RANGE_JPEG;
    } else if (codec_->codec_id == AV_CODEC_ID_NOTCHLC) { // Its decoder calls it RGB.
        frame->colorspace = AVCOL_SPC_BT709;
    }
    std::shared_ptr<Mapping> slot = slots_.slot_of(*frame);
    if (!slot || !plane_format(static_cast<AVPixelFormat>(frame->format)) ||
        std::ranges::any_of(frame->linesize, [](int pitch) { return pitch < 0; })) {
        std::shared_ptr<AVFrame> copy = make_frame();
        copy->format = usable_format(static_cast<AVPixelFormat>(frame->format));
        copy->width = frame->width;
        copy->height = frame->height;
        slots_.furnish(*copy, copy->width, copy->height);
        convert(*scaler_, *frame, *copy);
        frame = std::move(copy);
        slot = slots_.slot_of(*frame);
    }
    return {slot, layout_of(*frame, stream, slot->bytes().data()), frame};
}

} // namespace ghost::video
