#include "engine/engine.hpp"
#include "engine/gpu_state.hpp"
#include "nodes/shaders/shaders.hpp"

namespace ghost::engine {
namespace {

class ShaderState : public GpuState {
public:
    explicit ShaderState(nodes::Shaders& shaders) : shaders_(shaders) {}

    void list(std::vector<Piece>& pieces, bool held) override {
        shaders_.list_state(held, [&pieces](std::uint64_t key, std::uint64_t frames, const shader::StatePiece& piece) {
            pieces.push_back(
                {{.key = key, .part = piece.part, .spec = piece.spec, .bytes = piece.bytes, .steps = frames},
                 piece.source,
                 piece.version});
        });
    }

    void restore(CheckpointStore& store, std::int64_t frames_run) override {
        std::map<std::uint64_t, nodes::SavedState> saved;
        for (const CheckpointStore::Entry& entry : store.entries()) {
            if (entry.steps != 0) { // No other kind of state counts them.
                nodes::SavedState& state = saved[entry.key];
                state.pieces.push_back({entry.part, entry.spec, {std::from_range, store.bytes(entry)}});
                state.frames = entry.steps;
                state.same_frame = store.moment().frames_run == frames_run;
                state.held = store.moment().held;
            }
        }
        shaders_.restore(std::move(saved));
    }

    bool restoring() const override { return shaders_.restoring(); }

private:
    nodes::Shaders& shaders_;
};

} // namespace

std::unique_ptr<GpuState> shader_state(Engine& engine) { return std::make_unique<ShaderState>(engine.shaders()); }

} // namespace ghost::engine
