#pragma once

#include "physics/colliders.hpp"

#include <memory>

namespace ghost::graph {
class Evaluator;
} // namespace ghost::graph

namespace ghost::scene {
class World;
} // namespace ghost::scene

namespace ghost::physics {

/// The hooks of a solver, in the order in which a frame calls them.
class Solver {
public:
    virtual ~Solver() = default;

    /// A frame that runs has started, and no node has run yet.
    virtual void advance() {}
    /// After the nodes, and before scene::World::settle, perhaps several times. Returns true to have the frame drawn
    /// again, because a `hurried` one had to do without something.
    virtual bool settle(bool /*hurried*/) { return false; }
    /// Once for each frame that is drawn, before anything is rendered.
    virtual void record() {}
    /// Gives `World::trace` all that it still owes. It may wait.
    virtual void finish_trace() {}
};

/// A show's one physical world. It belongs to the frame thread, and outlives every node.
///
/// A frame's ticks cover the time that leads up to it, so what a node asks for counts from the next frame's ticks, and
/// what is made on a frame is drawn there as it was made.
class World {
public:
    /// The state of each of a node's bodies as a tick ended.
    struct Hashes {
        std::int64_t tick;
        std::uint64_t key;
        std::vector<std::uint32_t> bodies;
        std::size_t first = 0; ///< The body that they start at.
    };

    explicit World(scene::World& things) : scene(things) {}

    /// The solver of this type, which is made from the world when it is first asked for.
    template <typename T>
    T& solver() {
        T* found = find<T>();
        return found != nullptr ? *found : static_cast<T&>(*solvers_.emplace_back(std::make_unique<T>(*this)));
    }
    /// Null if there is none yet.
    template <typename T>
    T* find() const {
        for (const std::unique_ptr<Solver>& known : solvers_) {
            if (auto* found = dynamic_cast<T*>(known.get())) {
                return found;
            }
        }
        return nullptr;
    }
    std::size_t solver_count() const { return solvers_.size(); }

    /// Starts a frame, which is null if it is held, and so has no ticks.
    void begin(const graph::Frame* frame, graph::Evaluator& evaluator);
    bool settle(bool hurried);
    void record();

    /// Whether the frame runs, and is not held.
    bool runs() const { return runs_; }
    const Step& step() const { return step_; }
    /// Has the node run on this frame, if the nodes have not begun, and otherwise on the next that runs.
    void wake(std::uint64_t key) { woken_.push_back(key); }

    /// Whether solvers are to give `trace` every tick's hashes, in any order. Otherwise they work out none.
    bool tracing() const { return tracing_; }
    void trace(Hashes hashes);
    /// About so many of those since the last call, by tick and key. The first call starts the tracing. Throws Error if
    /// that has stopped because too many were left untaken.
    std::vector<Hashes> take_trace(std::size_t most);
    bool has_trace() const { return !trace_.empty(); }
    void stop_trace();

    scene::World& scene;
    Colliders colliders;
    Settings settings;
    std::uint64_t settings_owner = 0; ///< The key of the node that sets them.

private:
    bool waits_for_mesh() const;

    Ticker ticker_;
    Step step_;
    bool runs_ = false;
    std::vector<std::uint64_t> woken_;
    std::vector<Hashes> trace_;
    std::size_t traced_ = 0; ///< Since hashes were last taken.
    bool tracing_ = false;
    std::vector<std::unique_ptr<Solver>> solvers_;
};

} // namespace ghost::physics
