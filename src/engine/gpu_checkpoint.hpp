#pragma once

#include "base/time.hpp"
#include "engine/gpu_checkpoint_copier.hpp"
#include "engine/gpu_state.hpp"

namespace ghost::engine {

/// Keeps a recent copy of the state that lives on the GPU in shared memory, where it outlasts the device and the
/// process. The state is copied to buffers within one frame, and those are read back over the frames that follow.
class GpuCheckpoint {
public:
    /// One is begun this often and read back in this time, so the latest is never older than their sum.
    static constexpr Clock::duration period = std::chrono::milliseconds(1200);
    static constexpr Clock::duration reading = std::chrono::milliseconds(500);

    GpuCheckpoint(Engine& engine, SharedMemory& memory);

    /// Adds this turn's passes, if there are any, to a frame that has been drawn whole. The show is `held` if no frame
    /// is about to run.
    void record(std::int64_t frames_run, bool held);
    /// After the submit that followed.
    void sent() { copier_.hand_over(); }
    /// Ends the checkpoint that is under way. Unless all of it has been sent, it does not count.
    void conclude();
    /// When a held show next has something to record.
    Clock::time_point next_turn() const;
    /// Saves a held show without waiting to see whether it stays held. Returns whether there is anything left to save.
    bool hurry();

    /// On a new device, records the passes that put the state back.
    void restore(std::int64_t frames_run);
    /// For a show that starts from nothing.
    void clear();

private:
    using Piece = GpuState::Piece;
    struct Snapshot {
        gpu::Buffer buffer;
        std::uint64_t bytes = 0;
    };

    /// Fills `listed_`, with a place for each piece that has one. Returns whether it differs from `saved_`.
    bool list(bool held);
    void begin(CheckpointStore::Moment moment);
    void snap(std::size_t index, const Piece& piece);

    gpu::Gpu& gpu_;
    std::vector<std::unique_ptr<GpuState>> states_;
    CheckpointStore store_;
    std::vector<Piece> saved_; ///< What the store's latest holds, if this device made it. By key and version.
    bool known_ = false;       ///< Whether it did.
    std::vector<Piece> listed_;
    std::vector<CheckpointStore::Entry> entries_;
    std::vector<Snapshot> snapshots_;
    Clock::time_point due_;
    Clock::time_point began_;
    Clock::time_point ran_; ///< When `frames_run_` last changed.
    std::int64_t frames_run_ = 0;
    bool behind_ = false; ///< The show is held, and has changed since `saved_`.
    bool failed_ = false; ///< The last could not be made.
    CheckpointCopier copier_{gpu_, store_};
};

} // namespace ghost::engine
