#include "video/helper/program/demuxer.hpp"
#include "video/helper/program/jobs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace ghost::video {
namespace {

/// A clip's sound as floats, counted from its first frame.
class Track {
public:
    explicit Track(Clip clip)
        : clip_(std::move(clip)), rate_(clip_.facts.sound_rate), channels_(clip_.facts.sound_channels) {
        open();
    }

    std::vector<float> read(const Passage& passage) {
        if (passage.first < kept_from_ || passage.first > std::max(end(), kept_from_) + rate_) {
            seek(passage.first);
        }
        while ((!placed_ || end() < passage.first + passage.count) && decode()) {
        }
        std::vector<float> samples(passage.count * channels_);
        const std::int64_t begin = std::max(passage.first, first_);
        if (const std::int64_t count = std::min(passage.first + passage.count, end()) - begin; count > 0) {
            std::copy_n(&window_[(begin - first_) * channels_], count * channels_,
                        &samples[(begin - passage.first) * channels_]);
        }
        const std::int64_t passed = std::clamp(passage.first, first_, end()) - first_;
        window_.erase(window_.begin(), window_.begin() + (passed * channels_));
        first_ += passed;
        kept_from_ = passage.first;
        std::ranges::replace_if(samples, [](float sample) { return !(std::abs(sample) < 1000); }, 0.0F);
        return samples;
    }

private:
    std::int64_t end() const { return first_ + (std::ssize(window_) / channels_); }

    void open() {
        input_ = open_file(clip_.path);
        if (!is_described(*input_)) {
            avformat_find_stream_info(input_.get(), nullptr);
        }
        const AVCodec* codec = nullptr;
        const int index = av_find_best_stream(input_.get(), AVMEDIA_TYPE_AUDIO, -1, clip_.facts.stream, &codec, 0);
        stream_ = input_->streams[check(index, "cannot decode its sound")];
        keep_only(*input_, *stream_);
        codec_.reset(avcodec_alloc_context3(codec));
        check(avcodec_parameters_to_context(codec_.get(), stream_->codecpar), "cannot decode its sound");
        codec_->pkt_timebase = stream_->time_base;
        check(avcodec_open2(codec_.get(), nullptr, nullptr), "cannot decode its sound");
    }

    void seek(std::int64_t to) {
        // A lossy decoder needs a run-up to give what playing through would.
        const double seconds = (static_cast<double>(to) / rate_) - 0.5;
        const double tick = av_q2d(input_->streams[clip_.facts.stream]->time_base);
        if (seconds <= 0 ||
            av_seek_frame(input_.get(), clip_.facts.stream, std::llround((seconds + clip_.facts.origin) / tick),
                          AVSEEK_FLAG_BACKWARD) < 0) {
            open();
        }
        avcodec_flush_buffers(codec_.get());
        resampler_ = nullptr;
        window_.clear();
        first_ = kept_from_ = to;
        placed_ = false;
    }

    /// Adds a frame's samples to the window. False at the end.
    bool decode() {
        const Picture frame(av_frame_alloc());
        const Packet packet(av_packet_alloc());
        int result = 0;
        for (; (result = avcodec_receive_frame(codec_.get(), frame.get())) == AVERROR(EAGAIN);
             av_packet_unref(packet.get())) {
            const bool more = av_read_frame(input_.get(), packet.get()) >= 0;
            if (!more || packet->stream_index == stream_->index) {
                avcodec_send_packet(codec_.get(), more ? packet.get() : nullptr); // A bad one leaves a gap.
            }
        }
        if (result >= 0) {
            add(*frame);
        }
        return result != AVERROR_EOF;
    }

    void add(AVFrame& frame) {
        const Picture floats(av_frame_alloc());
        floats->format = AV_SAMPLE_FMT_FLT;
        floats->sample_rate = rate_;
        av_channel_layout_default(&floats->ch_layout, channels_);
        if (frame.ch_layout.order == AV_CHANNEL_ORDER_UNSPEC) {
            av_channel_layout_default(&frame.ch_layout, frame.ch_layout.nb_channels);
        }
        if (!resampler_ || swr_convert_frame(resampler_.get(), floats.get(), &frame) < 0) { // Its form may change.
            resampler_.reset(swr_alloc());
            check(swr_convert_frame(resampler_.get(), floats.get(), &frame), "cannot convert its sound");
        }
        if (frame.pts != AV_NOPTS_VALUE) {
            const double seconds = (static_cast<double>(frame.pts) * av_q2d(stream_->time_base)) - clip_.facts.origin;
            const std::int64_t place = std::llround(std::clamp(seconds, -1e9, 1e9) * rate_);
            if (!placed_ || std::abs(place - end()) > std::int64_t{60} * rate_ || place < first_) {
                window_.clear();
                first_ = place;
            } else if (std::abs(place - end()) > rate_ / 20) { // A gap, or an overlap. Less is only rounding.
                window_.resize((place - first_) * channels_);
            }
        }
        placed_ = true;
        window_.append_range(std::span(reinterpret_cast<const float*>(floats->data[0]),
                                       static_cast<std::size_t>(floats->nb_samples) * channels_));
    }

    Clip clip_;
    int rate_;
    int channels_;
    Input input_;
    AVStream* stream_ = nullptr;
    Codec codec_;
    Resampler resampler_;
    std::vector<float> window_;
    std::int64_t first_ = 0;     ///< Of the window.
    std::int64_t kept_from_ = 0; ///< Nothing after this has been passed over.
    bool placed_ = false;
};

} // namespace

void serve_sound(Client& client, std::string_view request) {
    Track track(unpack<Clip>(request));
    while (const auto message = client.receive()) {
        const std::vector<float> samples = track.read(unpack<Passage>(*message));
        client.reply({reinterpret_cast<const char*>(samples.data()), samples.size() * sizeof(float)});
    }
}

} // namespace ghost::video
