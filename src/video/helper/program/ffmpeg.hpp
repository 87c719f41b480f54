#pragma once

#include "base/error.hpp"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>
#include <libswresample/swresample.h>
#include <libswscale/swscale.h>
}

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <memory>
#include <string>

/// Owners of FFmpeg's objects.
namespace ghost::video {

template <typename T, auto release>
struct Release {
    void operator()(T* object) const { release(&object); }
};

using Picture = std::unique_ptr<AVFrame, Release<AVFrame, av_frame_free>>;
using Packet = std::unique_ptr<AVPacket, Release<AVPacket, av_packet_free>>;
using Codec = std::unique_ptr<AVCodecContext, Release<AVCodecContext, avcodec_free_context>>;
using Input = std::unique_ptr<AVFormatContext, Release<AVFormatContext, avformat_close_input>>;
using Scaler = std::unique_ptr<SwsContext, Release<SwsContext, sws_free_context>>;
using Resampler = std::unique_ptr<SwrContext, Release<SwrContext, swr_free>>;

/// Throws Error, as "`what`: reason", if `result` is a failure.
inline int check(int result, std::string_view what) {
    if (result < 0) {
        std::array<char, AV_ERROR_MAX_STRING_SIZE> reason{};
        av_strerror(result, reason.data(), reason.size());
        fail("{}: {}", what, reason.data());
    }
    return result;
}

class Options {
public:
    Options(std::initializer_list<std::pair<const char*, std::string>> entries) {
        for (const auto& [name, value] : entries) {
            set(name, value);
        }
    }
    ~Options() { av_dict_free(&dictionary_); }
    Options(const Options&) = delete;
    Options& operator=(const Options&) = delete;

    void set(const char* name, const std::string& value) { av_dict_set(&dictionary_, name, value.c_str(), 0); }
    AVDictionary** get() { return &dictionary_; }

private:
    AVDictionary* dictionary_ = nullptr;
};

/// Limits a URL to the network, and makes it give up after five seconds of silence.
inline void set_network_options(Options& options) {
    options.set("protocol_whitelist", "crypto,http,https,rtmp,rtmps,rtp,rtsp,rtsps,tcp,tls,udp");
    options.set("rw_timeout", "5000000");
    options.set("tls_verify", "1");
    for (const char* roots : {"/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/certs/ca-certificates.crt"}) {
        if (access(roots, R_OK) == 0) {
            options.set("ca_file", roots);
        }
    }
}

} // namespace ghost::video
