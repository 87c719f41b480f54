#pragma once

#include "control/desk.hpp"
#include "control/event.hpp"

#include <set>

namespace ghost::graph {
class Evaluator;
} // namespace ghost::graph

namespace ghost::control {

class Mouth;

/// What nodes know of the outside: the events of this frame, and nothing else, so that the same events always give the
/// same show. Devices (control/live.hpp) or a recording supply them. For the frame thread.
class Service {
public:
    // For nodes. One that is not run on every frame has an Ear (control/ear.hpp) to be woken by.

    const Desk& desk() const { return desk_; }

    /// Calls `visit(event)` for each of this frame's events on either topic, oldest first.
    void for_each(Topic first, Topic second, auto&& visit) const {
        std::span ours = find(first);
        std::span others = find(second);
        while (!ours.empty() || !others.empty()) {
            auto& older = others.empty() || (!ours.empty() && ours[0].second < others[0].second) ? ours : others;
            visit(events_.at(older[0].second));
            older = older.subspan(1);
        }
    }

    /// Makes any other live input part of recordings. Call it once in each frame that runs, with what the device gave,
    /// and use what it returns: the same bytes or, in a replay, those that were recorded under that name.
    std::span<const std::byte> stream(std::string_view name, std::span<const std::byte> live);
    bool replaying() const { return mode_ == Mode::replay; }

    // For the engine.

    enum class Mode : std::uint8_t { offline, live, recording, replay };
    void set_mode(Mode mode) { mode_ = mode; }

    /// Starts a frame with these events, and leaves the last frame's in their place.
    void deliver(Events& events);
    /// As it stood in another process. `desk` has these events in it already.
    void restore(const Desk& desk, Events events);
    /// Once the evaluator has advanced.
    void wake(graph::Evaluator& evaluator);
    /// Once a frame has run: moves what its nodes said to `outgoing`.
    void gather();

    const Events& events() const { return events_; }
    /// These grow, while it is live, until the caller clears them.
    Events& streams() { return streams_; }
    Events& claims() { return claims_; }
    Events& outgoing() { return outgoing_; }

private:
    friend class Claim;
    friend class Ear;
    friend class Mouth;

    using Entry = std::pair<Topic, std::uint32_t>; ///< With a place in `events_`.

    bool is_live() const { return mode_ == Mode::live || mode_ == Mode::recording; }
    std::span<const Entry> find(Topic topic) const;
    void index(const Event& event, std::uint32_t place);
    void index_all();

    Mode mode_ = Mode::offline;
    Desk desk_{};
    Events events_;
    std::vector<Entry> index_;                            ///< Sorted.
    std::vector<Entry> last_index_;                       ///< Its nodes run once more, to end their triggers.
    std::set<std::pair<Topic, std::uint64_t>> listeners_; ///< With their nodes' keys.
    std::vector<Mouth*> speaking_;
    Events streams_;
    Events claims_;
    Events outgoing_;
};

} // namespace ghost::control
