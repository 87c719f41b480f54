#include "engine/engine.hpp"
#include "engine/gpu_state.hpp"
#include "scene/world.hpp"

namespace ghost::engine {
namespace {

constexpr std::uint32_t particles_part = UINT32_MAX; ///< No other kind of state has it.

class ParticleState : public GpuState {
public:
    explicit ParticleState(scene::Particles& particles) : particles_(particles) {}

    void list(std::vector<Piece>& pieces, bool /*held*/) override {
        particles_.list_state(
            [&pieces](std::uint64_t key, gpu::Buffer buffer, std::uint64_t bytes, std::uint64_t version) {
                pieces.push_back({{.key = key, .part = particles_part, .bytes = bytes}, buffer, version});
            });
    }

    void restore(CheckpointStore& store, std::int64_t /*frames_run*/) override {
        std::map<std::uint64_t, std::vector<std::byte>> saved;
        for (const CheckpointStore::Entry& entry : store.entries()) {
            if (entry.part == particles_part) {
                saved[entry.key].assign_range(store.bytes(entry));
            }
        }
        particles_.restore(std::move(saved));
    }

    bool restoring() const override { return particles_.restoring(); }

private:
    scene::Particles& particles_;
};

} // namespace

std::unique_ptr<GpuState> particle_state(Engine& engine) {
    return std::make_unique<ParticleState>(engine.world().particles);
}

} // namespace ghost::engine
