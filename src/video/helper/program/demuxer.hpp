#pragma once

#include "video/clip.hpp"
#include "video/helper/program/ffmpeg.hpp"

namespace ghost::video {

/// Opens a local file, which may name no address.
Input open_file(const std::string& path);
/// The stream to show, or failing that throws Error.
AVStream& video_of(AVFormatContext& input);
/// Has FFmpeg work out the times that the container leaves out, for the codecs for which it can.
void fill_in_times(AVFormatContext& input, const AVStream& stream);
/// Skips all others.
void keep_only(AVFormatContext& input, const AVStream& stream);
/// Whether its header says all about its streams. Otherwise some packets have to be read.
bool is_described(const AVFormatContext& input);
bool is_hap(const AVStream& stream);

/// Reads the packets of a clip's video.
class Demuxer {
public:
    explicit Demuxer(const Clip& clip) : clip_(clip) { open(); }

    const AVStream& stream() const { return *input_->streams[clip_.facts.stream]; }

    /// That key's packet is the next. Throws Error if it is not there.
    void seek(std::size_t key);
    /// Null at the end.
    Packet read();

private:
    void open();
    /// Reads on to the key. False if that has been passed.
    bool reach(const Key& key);

    const Clip& clip_;
    Input input_;
    Packet next_;
    std::size_t after_key_ = 0; ///< Of the last seek.
};

} // namespace ghost::video
