#include "io/audio/stream.hpp"

#include "io/audio/decoder.hpp"

#include <thread>
#include <utility>

namespace ghost::audio {

Recording probe(const std::filesystem::path& file) {
    static std::atomic<std::uint64_t> probes;
    return {file, Decoder::length_of(SoundFile(file)), ++probes};
}

Stream::Stream(Recording recording, std::shared_ptr<Bell> bell)
    : recording_(std::move(recording)), bell_(std::move(bell)) {}

Stream::~Stream() = default;

/// Calls `visit(chunk, first in the chunk, count, samples from position)` for each stretch that is not silence.
void Stream::for_each_run(const Placement& placement, std::int64_t position, std::int64_t count, auto&& visit) const {
    const std::int64_t length = recording_.length;
    for (std::int64_t done = std::max<std::int64_t>(placement.begin - position, 0); done < count;) {
        const std::int64_t laps = position + done - placement.begin + placement.skip;
        const std::int64_t place = placement.loop ? laps % length : laps;
        if (place >= length) {
            return;
        }
        const std::int64_t run = std::min({count - done, length - place, chunk_length - (place % chunk_length)});
        visit(place / chunk_length, place % chunk_length, run, done);
        done += run;
    }
}

bool Stream::with_chunk(std::int64_t chunk, auto&& read) const {
    for (const Slot& slot : slots_) {
        if (slot.chunk == chunk) {
            ++slot.readers;
            const bool still = slot.chunk == chunk;
            if (still) {
                read(slot);
            }
            --slot.readers;
            return still;
        }
    }
    return false;
}

void Stream::add_to(std::span<Stereo> samples, const Placement& placement, std::int64_t position, Ramp ramp) const {
    for_each_run(placement, position, std::ssize(samples),
                 [&](std::int64_t chunk, std::int64_t first, std::int64_t count, std::int64_t done) {
                     with_chunk(chunk, [&](const Slot& slot) {
                         const Stereo* from = &slot.samples[first];
                         Stereo* to = &samples[done];
                         const Stereo slope = ramp.slope;
                         const Stereo gain = ramp.gain + (slope * static_cast<float>(done));
                         for (int at = 0, end = static_cast<int>(count); at < end; ++at) {
                             to[at] = to[at] + (from[at] * (gain + (slope * static_cast<float>(at))));
                         }
                     });
                 });
}

bool Stream::holds(const Placement& placement, std::int64_t position, std::int64_t count) const {
    bool all = true;
    for_each_run(placement, position, count,
                 [&](std::int64_t chunk, auto...) { all &= with_chunk(chunk, [](const Slot&) {}); });
    return all;
}

Stream::Need Stream::need_at(const Placement& placement, std::int64_t position) {
    const std::int64_t place = std::max<std::int64_t>(position - placement.begin, 0) + placement.skip;
    return {place - (place % chunk_length), placement.skip, placement.loop ? 1 : 0};
}

void Stream::hear(const Placement& placement, std::int64_t position) {
    if (const std::int64_t place = need_at(placement, position).place; place != heard_) {
        heard_ = place;
        ask();
    }
}

void Stream::ask() {
    ++asked_;
    ring(*bell_);
}

void Stream::see(const Placement& placement, std::int64_t position, bool exact, std::string& fault) {
    latest_ = need_at(placement, position);
    if (!exact && latest_ != posted_) {
        seen_.post(posted_ = latest_);
        ask();
    }
    // Anywhere else, a chunk may be left over from before, and about to go.
    const bool foreseen = posted_.place != none && latest_.skip == posted_.skip && latest_.loop == posted_.loop &&
                          latest_.place >= posted_.place && latest_.place < posted_.place + ahead;
    ready_ = foreseen;
    for_each_run(placement, position - longest_window, foreseen ? longest_window : 0, [&](std::int64_t chunk, auto...) {
        ready_ &= with_chunk(chunk, [&](const Slot& slot) {
            if (!slot.fault.empty() && fault.empty()) {
                fault = slot.fault;
            }
        });
    });
}

void Stream::wait() const {
    const std::uint32_t asked = asked_;
    for (std::uint32_t served = served_; static_cast<std::int32_t>(asked - served) > 0; served = served_) {
        served_.wait(served);
    }
}

bool Stream::settle() {
    if (latest_ != posted_) {
        wait();
        seen_.post(posted_ = latest_);
        ask();
    }
    if (!ready_) {
        wait();
    }
    return !std::exchange(ready_, true);
}

void Stream::list_wanted() {
    const Need seen = seen_.read();
    const Placement placement{.begin = seen.skip, .skip = seen.skip, .loop = seen.loop != 0};
    wanted_.clear();
    const auto want = [&](std::int64_t first, std::int64_t count) {
        for_each_run(placement, first, count, [this](std::int64_t chunk, auto...) {
            if (!std::ranges::contains(wanted_, chunk)) {
                wanted_.push_back(chunk);
            }
        });
    };
    want(seen.place - longest_window, longest_window + ahead);
    if (const std::int64_t heard = heard_; heard != none) {
        want(heard, ahead);
    }
    want(seen.skip, 2 * chunk_length); // For a restart.
}

void Stream::fill(Slot& slot, std::int64_t chunk) {
    slot.chunk = none;
    while (slot.readers != 0) {
        std::this_thread::yield();
    }
    slot.samples.resize(std::min(chunk_length, recording_.length - (chunk * chunk_length)));
    slot.fault.clear();
    try {
        if (!decoder_) {
            decoder_ = recording_.open ? std::make_unique<Decoder>(recording_.open(), recording_.length)
                                       : std::make_unique<Decoder>(recording_.path);
        }
        decoder_->read(chunk * chunk_length, slot.samples);
    } catch (const std::exception& error) {
        std::ranges::fill(slot.samples, Stereo{});
        slot.fault = error.what();
    }
    slot.chunk = chunk;
}

bool Stream::decode() {
    if (served_ == asked_ || decoding_.test_and_set()) {
        return false;
    }
    const std::uint32_t asked = asked_;
    list_wanted();
    const auto chunk_of = [](const Slot& slot) { return slot.chunk.load(); };
    const auto missing = std::ranges::find_if(
        wanted_, [&](std::int64_t chunk) { return !std::ranges::contains(slots_, chunk, chunk_of); });
    if (missing != wanted_.end()) {
        fill(*std::ranges::find_if(
                 slots_, [this](std::int64_t chunk) { return !std::ranges::contains(wanted_, chunk); }, chunk_of),
             *missing);
    } else {
        served_ = asked;
        served_.notify_all();
    }
    decoding_.clear();
    return true;
}

} // namespace ghost::audio
