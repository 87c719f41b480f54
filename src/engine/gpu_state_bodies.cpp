#include "engine/engine.hpp"
#include "engine/gpu_state.hpp"
#include "physics/gpu/solver.hpp"

namespace ghost::engine {
namespace {

using physics::device::Solver;

constexpr std::uint32_t bodies_part = UINT32_MAX - 1; ///< No other kind of state has it.

class BodyState : public GpuState {
public:
    explicit BodyState(physics::World& world) : world_(world) {}

    void list(std::vector<Piece>& pieces, bool /*held*/) override {
        if (const Solver* solver = world_.find<Solver>()) {
            solver->list_state(
                [&pieces](std::uint64_t key, gpu::Buffer buffer, std::uint64_t bytes, std::uint64_t version) {
                    pieces.push_back({{.key = key, .part = bodies_part, .bytes = bytes}, buffer, version});
                });
        }
    }

    void restore(CheckpointStore& store, std::int64_t /*frames_run*/) override {
        std::map<std::uint64_t, std::vector<std::byte>> saved;
        for (const CheckpointStore::Entry& entry : store.entries()) {
            if (entry.part == bodies_part) {
                saved[entry.key].assign_range(store.bytes(entry));
            }
        }
        if (!saved.empty()) {
            world_.solver<Solver>().restore(std::move(saved));
        }
    }

    bool restoring() const override {
        const Solver* solver = world_.find<Solver>();
        return solver != nullptr && solver->restoring();
    }

private:
    physics::World& world_;
};

} // namespace

std::unique_ptr<GpuState> body_state(Engine& engine) { return std::make_unique<BodyState>(engine.physics()); }

} // namespace ghost::engine
