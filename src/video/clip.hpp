#pragma once

#include "base/archive.hpp"

#include <filesystem>
#include <vector>

namespace ghost::video {

/// A packet at which decoding can start.
struct Key {
    std::int64_t stamp; ///< As in Clip::stamps.
    std::int64_t seek;  ///< The time that the container knows it by.
    std::int64_t byte;
};

/// All the frames of a file or a sequence. They are numbered in the order in which they are shown.
struct Clip {
    struct Facts {
        std::uint64_t version = 0; ///< Changes when the file does.
        std::uint64_t pixels = 0;  ///< In a frame.
        double origin = 0;         ///< The container's time of the first frame, in seconds.
        double shortest = 0;       ///< The least time that a frame lasts.
        int stream = 0;
        int sound_rate = 0; ///< 0 if it has no sound.
        int sound_channels = 0;
        bool independent = false; ///< Each frame can be decoded by itself.
        bool counted = false;     ///< Its packets have no times, so their stamps are their numbers.
    };

    std::string path;
    std::vector<std::string> files; ///< One for each frame, if it is a sequence.
    /// When each frame starts, from 0, and then when the last ends. In seconds, or for a sequence in frames.
    std::vector<double> times;
    std::vector<std::int64_t> stamps; ///< The same starts, in the container's own ticks.
    std::vector<Key> keys;
    std::string fault; ///< Why only a part of it is there.
    Facts facts;

    std::uint32_t frames() const { return static_cast<std::uint32_t>(times.size() - 1); }
    /// The place in `keys` from which a frame is decoded.
    std::size_t key_of(std::uint32_t frame) const;
};
GHOST_MEMBERS(Clip, path, files, times, stamps, keys, fault, facts)

/// Blocks. Throws Error, naming the file, if it is missing or holds no video.
Clip probe(const std::filesystem::path& file);

} // namespace ghost::video
