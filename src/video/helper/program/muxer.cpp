#include "video/helper/program/muxer.hpp"

#include "base/descriptor.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <filesystem>
#include <map>

namespace ghost::video {
namespace {

namespace fs = std::filesystem;

const char* format_for(const Encoding& encoding) {
    using Formats = std::map<std::string, const char*>;
    const Formats by_scheme{{"rtmp", "flv"},  {"rtmps", "flv"},  {"rtp", "rtp_mpegts"},
                            {"rtsp", "rtsp"}, {"tcp", "mpegts"}, {"udp", "mpegts"}};
    const Formats by_extension{{".mkv", "matroska"}, {".mov", "mov"}, {".mp4", "mp4"}, {".ts", "mpegts"}};
    const Formats& formats = encoding.stream ? by_scheme : by_extension;
    const auto found = formats.find(encoding.stream ? encoding.target.substr(0, encoding.target.find("://"))
                                                    : extension_of(encoding.target));
    if (found == formats.end()) {
        throw Error(encoding.stream ? "the address must start with rtmp://, rtmps://, rtsp://, udp://, rtp:// or tcp://"
                                    : "the name must end in .mp4, .mkv, .ts or .mov");
    }
    return found->second;
}

/// Makes the file, or the first of name-2, name-3 and so on that is not there.
fs::path claim(const fs::path& wanted) {
    fs::path file = wanted;
    for (int number = 2; !Descriptor(open(file.c_str(), O_CREAT | O_EXCL | O_WRONLY, 0666)); ++number) {
        if (errno != EEXIST) {
            fail_errno("cannot write it");
        }
        file.replace_filename(fmt::format("{}-{}{}", wanted.stem().string(), number, wanted.extension().string()));
    }
    return file;
}

} // namespace

Muxer::Muxer(const Encoding& encoding) : live_(encoding.live), name_(host_of(encoding.target)) {
    const char* format = format_for(encoding);
    std::string url = encoding.target;
    if (!encoding.stream) {
        std::error_code told_by_open;
        fs::create_directories(fs::path(url).parent_path(), told_by_open);
        name_ = live_ ? claim(url).native() : url;
        file_ = live_ ? name_ : fmt::format("{}.{}.part", name_, getpid());
        url = "file:" + file_;
    }
    AVFormatContext* output = nullptr;
    check(avformat_alloc_output_context2(&output, nullptr, format, url.c_str()), "cannot write it");
    output_.reset(output);
    output->flags |= AVFMT_FLAG_BITEXACT | (live_ ? AVFMT_FLAG_FLUSH_PACKETS : 0);
    Options options{};
    if (encoding.stream) {
        set_network_options(options);
    }
    if (url.starts_with("udp")) {
        options.set("pkt_size", "1316"); // Seven transport packets, which is what receivers expect.
    }
    if ((output->oformat->flags & AVFMT_NOFILE) == 0) {
        check(avio_open2(&output->pb, url.c_str(), AVIO_FLAG_WRITE, nullptr, options.get()),
              encoding.stream ? "cannot connect" : "cannot write it");
    }
}

Muxer::~Muxer() {
    if (std::error_code gone; !live_ || fs::file_size(file_, gone) == 0) {
        fs::remove(file_, gone);
    }
}

int Muxer::add(AVCodecContext& codec, Options& options) {
    codec.flags |= AV_CODEC_FLAG_BITEXACT;
    codec.flags |= (output_->oformat->flags & AVFMT_GLOBALHEADER) != 0 ? AV_CODEC_FLAG_GLOBAL_HEADER : 0;
    check(avcodec_open2(&codec, nullptr, options.get()), "cannot start the encoder");
    AVStream& stream = *avformat_new_stream(output_.get(), nullptr);
    check(avcodec_parameters_from_context(stream.codecpar, &codec), "cannot start the encoder");
    stream.time_base = codec.time_base;
    stream.avg_frame_rate = codec.framerate;
    return stream.index;
}

void Muxer::begin() {
    // A live file grows by whole pieces of half a second, and is given an ordinary index when it ends.
    Options live{{"movflags", "+hybrid_fragmented+delay_moov"},
                 {"frag_duration", "500000"},
                 {"cluster_time_limit", "500"},
                 {"rtsp_transport", "tcp"},
                 {"timeout", "5000000"},
                 {"flvflags", "no_duration_filesize"}};
    Options offline{{"movflags", is_prores() ? "+write_colr" : "+faststart"}};
    check(avformat_write_header(output_.get(), live_ ? live.get() : offline.get()), "cannot write to it");
}

void Muxer::write(int stream, AVCodecContext& codec, const AVFrame* frame) {
    check(avcodec_send_frame(&codec, frame), "cannot encode");
    const Packet packet(av_packet_alloc());
    for (int result = 0;
         (result = avcodec_receive_packet(&codec, packet.get())) != AVERROR(EAGAIN) && result != AVERROR_EOF;) {
        check(result, "cannot encode");
        packet->stream_index = stream;
        av_packet_rescale_ts(packet.get(), codec.time_base, output_->streams[stream]->time_base);
        check(av_interleaved_write_frame(output_.get(), packet.get()), "cannot write to it");
    }
}

void Muxer::end(bool whole) {
    check(av_write_trailer(output_.get()), "cannot finish it");
    check(avio_closep(&output_->pb), "cannot finish it");
    if (!live_ && (whole || !fs::exists(name_))) {
        fs::rename(file_, name_);
    }
}

} // namespace ghost::video
