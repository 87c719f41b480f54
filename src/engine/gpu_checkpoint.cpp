#include "engine/gpu_checkpoint.hpp"

#include "base/log.hpp"
#include "engine/engine.hpp"

#include <algorithm>

namespace ghost::engine {
namespace {

using namespace std::chrono_literals;

/// A held show is saved once no frame has run for this long, which leaves a stream of single steps alone.
constexpr Clock::duration quiet = 25ms;
/// It is then read back as fast as this many slices at a time allow.
constexpr std::size_t most_hurried_slices = 8;
/// After a start, so that engines that do not last still move the state on.
constexpr Clock::duration first_delay = 100ms;

const gpu::Label copy_label("checkpoint.copy");

auto identity(const GpuState::Piece& piece) { return std::pair(piece.entry.key, piece.version); }
auto name(const CheckpointStore::Entry& entry) { return std::pair(entry.key, entry.part); }

} // namespace

GpuCheckpoint::GpuCheckpoint(Engine& engine, SharedMemory& memory) : gpu_(engine.gpu()), store_(memory) {
    states_.push_back(body_state(engine)); // Their nodes ask for it when they first run, which the next makes them do.
    states_.push_back(feedback_state(engine));
    states_.push_back(shader_state(engine));
    states_.push_back(particle_state(engine));
}

bool GpuCheckpoint::list(bool held) {
    if (std::ranges::any_of(states_, &GpuState::restoring)) {
        return false;
    }
    listed_.clear();
    for (const auto& state : states_) {
        state->list(listed_, held);
    }
    bool differs = listed_.size() != saved_.size() || (!known_ && !store_.entries().empty());
    for (Piece& piece : listed_) {
        const auto same = std::ranges::lower_bound(saved_, identity(piece), {}, identity);
        const bool found = same != saved_.end() && identity(*same) == identity(piece);
        piece.entry.offset = found ? same->entry.offset : 0;
        differs |= !found || same->entry.part != piece.entry.part;
    }
    return differs;
}

void GpuCheckpoint::snap(std::size_t index, const Piece& piece) {
    snapshots_.resize(std::max(snapshots_.size(), index + 1));
    Snapshot& snapshot = snapshots_[index];
    if (snapshot.bytes != piece.entry.bytes) {
        gpu_.destroy(std::exchange(snapshot, {}).buffer);
        snapshot = {gpu_.create_buffer(piece.entry.bytes), piece.entry.bytes};
    }
    std::visit([&](auto source) { gpu_.copy(copy_label, source, snapshot.buffer); }, piece.source);
    copier_.add(snapshot.buffer, store_.bytes(piece.entry));
}

void GpuCheckpoint::begin(CheckpointStore::Moment moment) {
    std::ranges::sort(listed_, {}, [](const Piece& piece) { return name(piece.entry); });
    entries_.clear();
    for (const Piece& piece : listed_) {
        entries_.push_back(piece.entry);
    }
    store_.plan(entries_, moment);
    std::size_t used = 0;
    for (std::size_t index = 0; index < listed_.size(); ++index) {
        if (std::exchange(listed_[index].entry.offset, entries_[index].offset) == 0) {
            snap(used++, listed_[index]);
        }
    }
    for (; snapshots_.size() > used; snapshots_.pop_back()) {
        gpu_.destroy(snapshots_.back().buffer);
    }
    std::ranges::sort(listed_, {}, identity);
    if (used == 0) {
        store_.commit();
        saved_ = listed_;
        known_ = true;
    }
}

void GpuCheckpoint::record(std::int64_t frames_run, bool held) {
    const Clock::time_point now = Clock::now();
    if (std::exchange(frames_run_, frames_run) != frames_run) {
        ran_ = now;
    }
    const bool resting = held && now >= ran_ + quiet;
    if (copier_.slices() > 0 && copier_.finished()) {
        conclude();
    }
    try {
        if (copier_.slices() == 0) {
            const bool differs = frames_run > 0 && (held || now >= due_) && list(held);
            const bool begins = differs && (now >= due_ || (resting && !failed_));
            behind_ = differs && !begins;
            if (begins) {
                began_ = now;
                due_ = now + period;
                begin({frames_run, held});
            }
        }
        const auto paced = static_cast<std::size_t>(copier_.slices() * (now - began_) / reading) + 1;
        copier_.read(resting ? copier_.slices_copied() + most_hurried_slices : paced);
    } catch (const gpu::DeviceLost&) {
        throw;
    } catch (const Error& error) {
        conclude();
        behind_ = true;
        if (!std::exchange(failed_, true)) {
            log::warning("feedback has no checkpoint for now: {}", error.what());
        }
    }
}

void GpuCheckpoint::conclude() {
    if (copier_.end()) {
        saved_ = listed_;
        known_ = true;
        failed_ = false;
    }
}

Clock::time_point GpuCheckpoint::next_turn() const {
    if (copier_.slices() > 0) {
        return std::max(Clock::now() + 1ms, ran_ + quiet);
    }
    return behind_ ? (failed_ ? due_ : ran_ + quiet) : Clock::time_point::max();
}

bool GpuCheckpoint::hurry() {
    ran_ = std::min(ran_, Clock::now() - quiet);
    return !failed_ && (behind_ || copier_.slices() > 0);
}

void GpuCheckpoint::restore(std::int64_t frames_run) {
    conclude();
    saved_.clear();
    known_ = false;
    due_ = Clock::now() + first_delay;
    if (store_.moment().frames_run > frames_run) { // It is of a show that was closed while no engine ran.
        store_.clear();
    }
    for (const auto& state : states_) {
        state->restore(store_, frames_run);
    }
}

void GpuCheckpoint::clear() {
    conclude();
    saved_.clear();
    store_.clear();
}

} // namespace ghost::engine
