#include "video/helper/program/readers.hpp"

#include "base/files.hpp"
#include "base/jobs.hpp"
#include "base/limits.hpp"
#include "io/picture_file.hpp"
#include "video/helper/program/decoder.hpp"
#include "video/helper/program/demuxer.hpp"
#include "video/helper/program/hap.hpp"

#include <algorithm>
#include <cstring>
#include <fstream>

namespace ghost::video {
namespace {

/// Pictures are read as `image.file` reads them.
Decoded read_picture(const std::string& file, Slots& slots) {
    std::string start(8, 0);
    std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
    if (io::is_picture(start)) {
        const io::Picture picture = io::read_picture(file);
        const Plane plane{picture.size, picture.depth == 8 ? gpu::Format::rgba8 : gpu::Format::rgba16,
                          picture.size.width};
        Decoded frame{slots.take(picture.bytes().size()), {{plane}, {picture.size}}};
        std::memcpy(frame.slot->bytes().data(), picture.bytes().data(), picture.bytes().size());
        return frame;
    }
    const Input input = open_file(file);
    const AVStream& stream = video_of(*input);
    const Packet packet(av_packet_alloc());
    check(av_read_frame(input.get(), packet.get()), "it is damaged");
    Decoder decoder(stream, slots, 1);
    return decoder.share(decoder.decode(*packet), stream);
}

/// For frames that can each be decoded alone.
class Picker {
public:
    Picker(const Clip& clip, Slots& slots) : clip_(clip), slots_(slots), demuxer_(clip) {}

    Decoded operator()(std::uint32_t frame) {
        demuxer_.seek(clip_.key_of(frame));
        const Packet packet = demuxer_.read();
        if (is_hap(demuxer_.stream())) {
            return unpack_hap(*packet, demuxer_.stream(), slots_);
        }
        Decoder& decoder = decoder_ ? *decoder_ : decoder_.emplace(demuxer_.stream(), slots_, 1);
        return decoder.share(decoder.decode(*packet), demuxer_.stream());
    }

private:
    const Clip& clip_;
    Slots& slots_;
    Demuxer demuxer_;
    std::optional<Decoder> decoder_;
};

/// For frames that depend on others. It decodes on from where it is, or from the key before.
class Runner {
public:
    Runner(const Clip& clip, Slots& slots)
        : clip_(clip), demuxer_(clip),
          decoder_(demuxer_.stream(), slots,
                   static_cast<int>(std::min<std::uint64_t>({2 + (clip.facts.pixels >> 20), core_count(), 16}))) {}

    Decoded operator()(std::uint32_t frame) {
        constexpr std::int64_t seek_cost = 8; // In frames: a seek empties the decoder's threads.
        const std::int64_t stamp = clip_.stamps[frame];
        const std::size_t key = clip_.key_of(frame);
        const auto reached = std::ranges::lower_bound(clip_.stamps, stamp_) - clip_.stamps.begin();
        const auto keyed = std::ranges::lower_bound(clip_.stamps, clip_.keys[key].stamp) - clip_.stamps.begin();
        if (!latest_ || stamp <= stamp_before_ || keyed > reached + seek_cost) {
            latest_ = nullptr;
            demuxer_.seek(key);
            decoder_.flush();
            stamp_before_ = stamp_ = clip_.keys[key].stamp - 1;
            ended_ = false;
        }
        // A packet may give no frame, and then the next frame stands in for it, or at the end the one before.
        bool damaged = false;
        while (stamp_ < stamp && step(damaged)) {
        }
        if (!latest_) {
            fail("it is damaged");
        }
        Decoded decoded = decoder_.share(latest_, demuxer_.stream());
        decoded.damaged = damaged;
        return decoded;
    }

private:
    bool step(bool& damaged) {
        std::shared_ptr<AVFrame> next = decoder_.receive(damaged);
        for (; !next && !ended_; next = decoder_.receive(damaged)) {
            const Packet packet = demuxer_.read();
            ended_ = !packet;
            damaged |= !decoder_.send(packet.get());
        }
        if (next) {
            stamp_before_ = stamp_;
            stamp_ = clip_.facts.counted || next->pts == AV_NOPTS_VALUE ? stamp_ + 1 : next->pts;
            latest_ = next;
        }
        return next != nullptr;
    }

    const Clip& clip_;
    Demuxer demuxer_;
    Decoder decoder_;
    std::shared_ptr<AVFrame> latest_;
    std::int64_t stamp_ = 0;        ///< Of that frame,
    std::int64_t stamp_before_ = 0; ///< and of the one before it.
    bool ended_ = false;
};

} // namespace

unsigned reader_count(const Clip& clip) {
    const std::uint64_t useful = clip.files.empty() ? 2 + (clip.facts.pixels >> 20) : 8;
    return clip.facts.independent ? static_cast<unsigned>(std::min<std::uint64_t>({useful, core_count(), 8})) : 1;
}

Reader make_reader(const Clip& clip, Slots& slots) {
    if (!clip.files.empty()) {
        return [&](std::uint32_t frame) { return read_picture(clip.files[frame], slots); };
    }
    return clip.facts.independent ? Reader(std::in_place_type<Picker>, clip, slots)
                                  : Reader(std::in_place_type<Runner>, clip, slots);
}

} // namespace ghost::video
