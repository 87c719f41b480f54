#pragma once

#include "engine/gpu_checkpoint_store.hpp"

#include <variant>

namespace ghost::engine {

class Engine;

/// A kind of state that lives on the GPU and cannot be drawn again, such as feedback. It is for the frame thread.
class GpuState {
public:
    struct Piece {
        CheckpointStore::Entry entry;
        std::variant<gpu::Image, gpu::Buffer> source; ///< Of just the entry's size.
        std::uint64_t version;                        ///< For one key, equal versions are equal bytes.
    };

    virtual ~GpuState() = default;

    /// Adds what the last frame started from and, if `held`, what it left for the next. It must not allocate when
    /// nothing but their contents has changed.
    virtual void list(std::vector<Piece>& pieces, bool held) = 0;

    /// On a new device, puts back the entries whose nodes are its own and still exist. Their sizes may be out of date.
    virtual void restore(CheckpointStore& store, std::int64_t frames_run) = 0;
    /// Whether some of those entries still wait for their nodes, so that a new checkpoint would lose them.
    virtual bool restoring() const { return false; }
};

std::unique_ptr<GpuState> feedback_state(Engine& engine);
std::unique_ptr<GpuState> shader_state(Engine& engine);
std::unique_ptr<GpuState> particle_state(Engine& engine);
std::unique_ptr<GpuState> body_state(Engine& engine);

} // namespace ghost::engine
