#pragma once

#include "video/helper/program/slots.hpp"

namespace ghost::video {

/// Decodes a stream of video, straight into shared memory where its codec allows.
class Decoder {
public:
    /// `threads` work on different frames, which delays each by as many, unless it is for a `live` stream.
    Decoder(const AVStream& stream, Slots& slots, int threads, bool live = false);

    /// Null ends the stream. False if the packet is damaged.
    bool send(const AVPacket* packet);
    /// Null if it needs a packet, or has ended. Sets `damaged` if a frame was.
    std::shared_ptr<AVFrame> receive(bool& damaged);
    /// Forgets the stream so far.
    void flush() { avcodec_flush_buffers(codec_.get()); }

    /// The one frame of a packet that depends on no other. Throws Error if there is none.
    std::shared_ptr<AVFrame> decode(const AVPacket& packet);

    /// Copies or converts a frame into shared memory, unless it is there.
    Decoded share(std::shared_ptr<AVFrame> frame, const AVStream& stream);

private:
    Slots& slots_;
    Codec codec_;
    Scaler scaler_{sws_alloc_context()};
};

/// Converts the pixels into a frame that has its planes.
void convert(SwsContext& scaler, AVFrame& from, AVFrame& to);

} // namespace ghost::video
