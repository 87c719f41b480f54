#include "base/jobs.hpp"
#include "video/helper/mapping.hpp"
#include "video/helper/program/jobs.hpp"
#include "video/helper/program/muxer.hpp"

#include <algorithm>
#include <cmath>

namespace ghost::video {
namespace {

Codec make_encoder(const char* name) {
    const AVCodec* codec = avcodec_find_encoder_by_name(name);
    if (codec == nullptr) {
        fail("this FFmpeg lacks the encoder {}", name);
    }
    return Codec(avcodec_alloc_context3(codec));
}

class PictureTrack {
public:
    PictureTrack(Muxer& muxer, const Encoding& encoding)
        : muxer_(muxer), size_(encoding.size), live_(encoding.live),
          codec_(make_encoder(!muxer.is_prores() ? "libopenh264" : (encoding.alpha ? "prores_ks" : "prores_aw"))) {
        AVCodecContext& codec = *codec_;
        // Halved chroma needs even sides, so black is added.
        const auto side = [&](std::uint32_t pixels) {
            return static_cast<int>(encoding.alpha ? pixels : std::max(pixels + (pixels % 2), 16U));
        };
        codec.width = side(size_.width);
        codec.height = side(size_.height);
        codec.framerate = rate_of(encoding.fps);
        codec.time_base = av_inv_q(codec.framerate);
        codec.sample_aspect_ratio = {1, 1};
        codec.color_range = AVCOL_RANGE_MPEG;
        codec.colorspace = AVCOL_SPC_BT709;
        codec.color_primaries = AVCOL_PRI_BT709;
        codec.color_trc = AVCOL_TRC_BT709;
        codec.thread_count = static_cast<int>(std::min(core_count(), 16U));
        Options options{};
        if (muxer.is_prores()) {
            codec.pix_fmt = encoding.alpha ? AV_PIX_FMT_YUVA444P10 : AV_PIX_FMT_YUV422P10;
            codec.profile = encoding.alpha ? AV_PROFILE_PRORES_4444 : AV_PROFILE_PRORES_HQ;
            options.set("profile", std::to_string(codec.profile));
        } else {
            set_h264(encoding, options);
        }
        stream_ = muxer.add(codec, options);
        renew();
    }

    /// The pixels are stretched if the show's size has changed.
    void convert(const std::byte* rgba, Size size) {
        renew();
        scaler_.reset(sws_getCachedContext(
            scaler_.release(), static_cast<int>(size.width), static_cast<int>(size.height), AV_PIX_FMT_RGBA,
            static_cast<int>(size_.width), static_cast<int>(size_.height), codec_->pix_fmt,
            SWS_BILINEAR | (live_ ? 0 : SWS_ACCURATE_RND), nullptr, nullptr, nullptr));
        if (!scaler_) {
            fail("cannot convert a picture of {}x{} pixels", size.width, size.height);
        }
        const int* matrix = sws_getCoefficients(SWS_CS_ITU709);
        sws_setColorspaceDetails(scaler_.get(), matrix, 1, matrix, 0, 0, 1 << 16, 1 << 16);
        const std::array<const std::uint8_t*, 4> planes{reinterpret_cast<const std::uint8_t*>(rgba)};
        const std::array<int, 4> pitches{static_cast<int>(size.width * 4)};
        check(sws_scale(scaler_.get(), planes.data(), pitches.data(), 0, static_cast<int>(size.height), frame_->data,
                        frame_->linesize),
              "cannot convert a picture");
    }

    void write(std::int64_t number) {
        frame_->pts = number;
        frame_->duration = 1;
        muxer_.write(stream_, *codec_, frame_.get());
    }

    void end() { muxer_.write(stream_, *codec_, nullptr); }

private:
    /// 29.97 means 30000/1001.
    static AVRational rate_of(double fps) {
        const double nominal = std::round(fps * 1.001);
        const bool slowed = fps != std::round(fps) && std::abs(fps - (nominal / 1.001)) < 5e-4;
        return slowed ? AVRational{static_cast<int>(nominal) * 1000, 1001} : av_d2q(fps, 100'000);
    }

    void set_h264(const Encoding& encoding, Options& options) {
        constexpr std::uint64_t most_pixels = std::uint64_t{4096} * 2304;
        AVCodecContext& codec = *codec_;
        if (size_.area() > most_pixels) {
            fail("H.264 takes at most 4096x2304 pixels; a .mov takes more");
        }
        const double bits_a_pixel = encoding.stream ? 0.05 : (encoding.live ? 0.15 : 0.3);
        const double fitting = std::max(bits_a_pixel * static_cast<double>(size_.area()) * encoding.fps, 1e6);
        codec.pix_fmt = AV_PIX_FMT_YUV420P;
        codec.profile = AV_PROFILE_H264_HIGH;
        codec.bit_rate = std::llround(std::min(encoding.megabits > 0 ? encoding.megabits * 1e6 : fitting, 200e6));
        codec.gop_size = static_cast<int>(std::ceil(encoding.fps * (encoding.stream ? 2 : 1)));
        codec.qmin = 10;
        codec.qmax = encoding.live ? 46 : 24;
        // Its threads share a frame out by how long each took, which differs from run to run.
        codec.thread_count = encoding.live ? std::min(codec.thread_count, 4) : 1;
        codec.slices = size_.height >= 256 ? codec.thread_count : 1; // A thread can only take a slice.
        options.set("coder", "cabac");
    }

    /// Makes the frame one that the encoder does not hold.
    void renew() {
        if (frame_ && av_frame_is_writable(frame_.get()) != 0) {
            return;
        }
        frame_.reset(av_frame_alloc());
        frame_->format = codec_->pix_fmt;
        frame_->width = codec_->width;
        frame_->height = codec_->height;
        frame_->color_range = codec_->color_range;
        frame_->colorspace = codec_->colorspace;
        frame_->color_primaries = codec_->color_primaries;
        frame_->color_trc = codec_->color_trc;
        check(av_frame_get_buffer(frame_.get(), 0), "cannot make a frame");
        const std::array<std::ptrdiff_t, 4> pitches{frame_->linesize[0], frame_->linesize[1], frame_->linesize[2],
                                                    frame_->linesize[3]};
        av_image_fill_black(frame_->data, pitches.data(), codec_->pix_fmt, AVCOL_RANGE_MPEG, frame_->width,
                            frame_->height);
    }

    Muxer& muxer_;
    Size size_;
    bool live_;
    Codec codec_;
    int stream_ = 0;
    Scaler scaler_;
    Picture frame_;
};

class SoundTrack {
public:
    explicit SoundTrack(Muxer& muxer) : muxer_(muxer), codec_(make_encoder(muxer.is_prores() ? "pcm_s24le" : "aac")) {
        codec_->sample_fmt = muxer.is_prores() ? AV_SAMPLE_FMT_S32 : AV_SAMPLE_FMT_FLTP;
        codec_->sample_rate = audio::sample_rate;
        codec_->time_base = {1, audio::sample_rate};
        codec_->bit_rate = 256'000;
        av_channel_layout_default(&codec_->ch_layout, 2);
        // The two that are off save bits, at a cost that this rate need not pay.
        Options options{{"aac_coder", "fast"}, {"aac_is", "0"}, {"aac_pns", "0"}};
        stream_ = muxer.add(*codec_, options);
    }

    void write(std::span<const audio::Stereo> samples) {
        waiting_.append_range(samples);
        while (waiting_.size() >= block) {
            send(block);
        }
    }

    void end() {
        if (!waiting_.empty()) {
            send(static_cast<int>(waiting_.size()));
        }
        muxer_.write(stream_, *codec_, nullptr);
    }

private:
    static constexpr int block = 1024; ///< AAC's.

    void send(int count) {
        const Picture frame(av_frame_alloc());
        frame->format = codec_->sample_fmt;
        frame->nb_samples = count;
        frame->pts = std::exchange(sent_, sent_ + count);
        av_channel_layout_default(&frame->ch_layout, 2);
        check(av_frame_get_buffer(frame.get(), 0), "cannot make a frame");
        for (int at = 0; at < 2 * count; ++at) {
            const float sample = std::clamp(at % 2 == 0 ? waiting_[at / 2].left : waiting_[at / 2].right, -1.0F, 1.0F);
            if (codec_->sample_fmt == AV_SAMPLE_FMT_S32) {
                reinterpret_cast<std::int32_t*>(frame->data[0])[at] =
                    static_cast<std::int32_t>(std::min(std::lround(sample * 0x1p23), 0x7fffffL) * 256);
            } else {
                reinterpret_cast<float*>(frame->data[at % 2])[at / 2] = sample;
            }
        }
        waiting_.erase(waiting_.begin(), waiting_.begin() + count);
        muxer_.write(stream_, *codec_, frame.get());
    }

    Muxer& muxer_;
    Codec codec_;
    int stream_ = 0;
    std::vector<audio::Stereo> waiting_;
    std::int64_t sent_ = 0;
};

} // namespace

void serve_encode(Client& client, std::string_view request) {
    const auto encoding = unpack<Encoding>(request);
    Muxer muxer(encoding);
    PictureTrack pictures(muxer, encoding);
    const std::unique_ptr<SoundTrack> sound = encoding.sound ? std::make_unique<SoundTrack>(muxer) : nullptr;
    muxer.begin();
    client.reply(muxer.name());
    std::unique_ptr<Mapping> memory;
    bool whole = false;
    // If the engine dies, the file is still finished.
    while (const auto message = client.receive()) {
        const auto next = unpack<Take>(*message);
        if (sound) {
            sound->write(next.samples);
        }
        whole = next.frame < 0;
        if (whole) {
            break;
        }
        if (const std::uint64_t bytes = next.size.area() * 4; bytes != 0) {
            if (!memory || memory->bytes().size() < bytes) {
                memory = std::make_unique<Mapping>(client.memory(), Extent{0, bytes});
            }
            pictures.convert(memory->bytes().data(), next.size);
        }
        client.reply(""); // The next picture can be copied in while this one is encoded.
        pictures.write(next.frame);
    }
    pictures.end();
    if (sound) {
        sound->end();
    }
    muxer.end(whole);
    client.reply("");
}

} // namespace ghost::video
