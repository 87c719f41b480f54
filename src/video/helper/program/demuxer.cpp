#include "video/helper/program/demuxer.hpp"

#include <span>
#include <utility>

namespace ghost::video {

Input open_file(const std::string& path) {
    Options options{{"protocol_whitelist", "file"}, {"pattern_type", "none"}};
    AVFormatContext* input = nullptr;
    const int result = avformat_open_input(&input, ("file:" + path).c_str(), nullptr, options.get());
    if (result == AVERROR_INVALIDDATA || result == AVERROR_EOF) {
        fail("it is damaged or cut short, or is no kind of picture or video that FFmpeg reads");
    }
    check(result, "cannot read it");
    return Input(input);
}

AVStream& video_of(AVFormatContext& input) {
    const int index = av_find_best_stream(&input, AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
    if (index < 0) {
        fail("it holds no video");
    }
    return *input.streams[index];
}

void fill_in_times(AVFormatContext& input, const AVStream& stream) {
    const AVCodecID id = stream.codecpar->codec_id;
    if (id == AV_CODEC_ID_MPEG1VIDEO || id == AV_CODEC_ID_MPEG2VIDEO || id == AV_CODEC_ID_MPEG4) {
        input.flags |= AVFMT_FLAG_GENPTS;
    }
}

void keep_only(AVFormatContext& input, const AVStream& stream) {
    for (AVStream* each : std::span(input.streams, input.nb_streams)) {
        each->discard = each == &stream ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
    }
}

bool is_described(const AVFormatContext& input) {
    const std::string_view name = input.iformat->name;
    return name.starts_with("mov,") || name.starts_with("matroska,");
}

bool is_hap(const AVStream& stream) {
    // FFmpeg does not know the newer kinds, Hap7 and HapH.
    return stream.codecpar->codec_id == AV_CODEC_ID_HAP ||
           (stream.codecpar->codec_tag & 0xffffff) == MKTAG('H', 'a', 'p', 0);
}

void Demuxer::open() {
    input_ = open_file(clip_.path);
    if (!is_described(*input_)) {
        avformat_find_stream_info(input_.get(), nullptr);
    }
    if (std::cmp_greater_equal(clip_.facts.stream, input_->nb_streams)) {
        fail("it has changed");
    }
    fill_in_times(*input_, stream());
    keep_only(*input_, stream());
}

Packet Demuxer::read() {
    after_key_ = next_ ? after_key_ : SIZE_MAX;
    if (next_) {
        return std::move(next_);
    }
    for (Packet packet(av_packet_alloc()); av_read_frame(input_.get(), packet.get()) >= 0;
         av_packet_unref(packet.get())) {
        if (packet->stream_index == clip_.facts.stream && packet->size > 0) {
            return packet;
        }
    }
    return nullptr;
}

bool Demuxer::reach(const Key& key) {
    const std::int64_t wanted = clip_.facts.counted ? key.byte : key.stamp;
    next_ = nullptr;
    while (Packet packet = read()) {
        const std::int64_t here = clip_.facts.counted ? packet->pos : packet->pts;
        if (here == wanted) {
            next_ = std::move(packet);
            return true;
        }
        if (here > wanted && (packet->flags & AV_PKT_FLAG_KEY) != 0) {
            break;
        }
    }
    return false;
}

void Demuxer::seek(std::size_t key) {
    const Key& wanted = clip_.keys[key];
    bool found = key == after_key_ && reach(wanted);
    // Some containers land only near a time, so each try starts further back.
    for (std::size_t back = 0; !found && back <= key; back = (4 * back) + 1) {
        const std::int64_t time = clip_.keys[key - back].seek;
        found = time != AV_NOPTS_VALUE &&
                av_seek_frame(input_.get(), clip_.facts.stream, time, AVSEEK_FLAG_BACKWARD) >= 0 && reach(wanted);
    }
    if (!found) {
        open();
        if (!reach(wanted)) {
            fail("it is damaged or cut short");
        }
    }
    after_key_ = key + 1;
}

} // namespace ghost::video
