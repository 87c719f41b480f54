#pragma once

#include "video/helper/program/ffmpeg.hpp"
#include "video/helper/protocol.hpp"

namespace ghost::video {

/// The file or the connection that an Encoding goes to.
class Muxer {
public:
    explicit Muxer(const Encoding& encoding);
    /// Removes a draft that was not kept, and a file that got nothing.
    ~Muxer();

    /// For messages. A live file's may have gained a number.
    const std::string& name() const { return name_; }
    bool is_prores() const { return std::string_view(output_->oformat->name) == "mov"; }

    /// Opens the encoder, and returns its stream's index.
    int add(AVCodecContext& codec, Options& options);
    void begin();
    /// Encodes a frame, or with null what the encoder still holds.
    void write(int stream, AVCodecContext& codec, const AVFrame* frame);
    /// A render that is not `whole` replaces no file.
    void end(bool whole);

private:
    bool live_;
    std::string name_;
    std::string file_; ///< Being written. For a render it is a draft beside the target.
    std::unique_ptr<AVFormatContext, void (*)(AVFormatContext*)> output_{nullptr, avformat_free_context};
};

} // namespace ghost::video
