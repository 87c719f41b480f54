#pragma once

#include "io/audio/reader.hpp"

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

struct sf_private_tag;

namespace ghost::audio {

/// Reads a WAV, AIFF, FLAC, Ogg Vorbis, Opus or MP3 file, at its own rate. Every call may block, so none is for the
/// frame thread. The first one made loads libsndfile.
class SoundFile : public Reader {
public:
    static constexpr int lowest_rate = 1000;
    static constexpr int highest_rate = 768'000;

    /// Throws Error, naming the file, if it is missing, is not sound, holds none, or is shorter than its header says.
    explicit SoundFile(std::filesystem::path file);

    int rate() const { return rate_; }
    int channels() const override { return channels_; }
    std::int64_t length() const override { return length_; }
    void read(std::int64_t first, std::span<float> samples) override;

private:
    void check_whole();
    void seek(std::int64_t to);
    [[noreturn]] void fail_at(std::int64_t sample, const char* fault);

    std::filesystem::path path_;
    std::unique_ptr<sf_private_tag, int (*)(sf_private_tag*)> file_{nullptr, nullptr};
    int format_ = 0;
    int rate_ = 0;
    int channels_ = 0;
    std::int64_t length_ = 0;
    std::int64_t next_ = 0; ///< Where the decoder is; -1 after a fault.
};

} // namespace ghost::audio
