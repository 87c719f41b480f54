#pragma once

#include "base/posted.hpp"
#include "io/audio/samples.hpp"

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace ghost::audio {

class Decoder;
class Reader;

/// A file that has been found to be sound.
struct Recording {
    std::filesystem::path path;
    std::int64_t length = 0;  ///< At `sample_rate`.
    std::uint64_t serial = 0; ///< Differs from probe to probe.
    /// For what is not a sound file: gives the samples, which are stretched to `length`.
    std::function<std::unique_ptr<Reader>()> open;
};

/// Blocks, and throws as SoundFile does.
Recording probe(const std::filesystem::path& file);

/// How a file lies along the show, in samples.
struct Placement {
    std::int64_t begin = 0; ///< The show's position at which it starts,
    std::int64_t skip = 0;  ///< this far into the file.
    bool loop = false;

    bool operator==(const Placement&) const = default;
};

/// A gain that changes by `slope` with each sample.
struct Ramp {
    Stereo gain;
    Stereo slope;
};

/// Wakes the threads that decode.
using Bell = std::atomic<std::uint32_t>;

inline void ring(Bell& bell) {
    ++bell;
    bell.notify_all();
}

/// The parts of a file that are about to be needed, in memory of a fixed size. The frame thread and the audio callback
/// each say where they are, and read without locks; a third thread decodes.
class Stream {
public:
    Stream(Recording recording, std::shared_ptr<Bell> bell);
    ~Stream();

    const Recording& recording() const { return recording_; }

    // For any thread. Positions are the show's.

    /// Adds the file from `position` on to `samples`. What has not been decoded is left out.
    void add_to(std::span<Stereo> samples, const Placement& placement, std::int64_t position, Ramp ramp) const;
    /// Whether all of that has been decoded.
    bool holds(const Placement& placement, std::int64_t position, std::int64_t count) const;

    /// For the audio callback, which goes on when the frames stall.
    void hear(const Placement& placement, std::int64_t position);

    // For the frame thread.

    /// Says where the frame is. An `exact` one must go on to `settle`. If that part is damaged, it is silent, and
    /// `fault` is set unless it has been.
    void see(const Placement& placement, std::int64_t position, bool exact, std::string& fault);
    /// Waits, so that the decoder takes the same steps on every run: a lossy file's last bits depend on them. Returns
    /// whether the frame lacked samples that are now there.
    bool settle();
    bool is_settled() const { return ready_ && latest_ == posted_; }

    /// For a decoding thread: does one piece of work, if there is any and no other thread is at it.
    bool decode();

private:
    static constexpr std::int64_t chunk_length = 8192;
    static constexpr std::int64_t ahead = 7 * chunk_length;
    static constexpr std::int64_t none = -1;

    struct Slot {
        std::atomic<std::int64_t> chunk = none;
        mutable std::atomic<int> readers = 0; ///< The decoder clears `chunk`, and waits for these to leave.
        std::vector<Stereo> samples;
        std::string fault;
    };

    /// In samples from the start of the file, counting on through its laps.
    struct Need {
        std::int64_t place = none; ///< Rounded down to a whole number of chunks.
        std::int64_t skip = 0;
        std::int64_t loop = 0;

        bool operator==(const Need&) const = default;
    };

    static Need need_at(const Placement& placement, std::int64_t position);
    void for_each_run(const Placement& placement, std::int64_t position, std::int64_t count, auto&& visit) const;
    bool with_chunk(std::int64_t chunk, auto&& read) const;
    void ask();
    void wait() const;
    void list_wanted();
    void fill(Slot& slot, std::int64_t chunk);

    Recording recording_;
    std::shared_ptr<Bell> bell_;
    std::array<Slot, 26> slots_; ///< As many as `list_wanted` can name.
    Posted<Need> seen_{};
    std::atomic<std::int64_t> heard_ = none;
    std::atomic<std::uint32_t> asked_ = 0;
    std::atomic<std::uint32_t> served_ = 0;

    Need posted_; ///< These three are the frame thread's.
    Need latest_;
    bool ready_ = true;

    std::atomic_flag decoding_; ///< Guards the rest.
    std::unique_ptr<Decoder> decoder_;
    std::vector<std::int64_t> wanted_;
};

} // namespace ghost::audio
