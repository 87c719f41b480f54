#pragma once

#include "engine/engine.hpp"
#include "engine/report.hpp"
#include "graph/library.hpp"

namespace ghost::engine {

class Replay;

/// Runs a show's frames one after another as fast as they go, each exact, and times them.
class Offline {
public:
    /// Throws Error, listing them, if the show has faults. The first frame is timed from `began`.
    Offline(const show::Document& show, Options options, Clock::time_point began);

    /// `run` then takes its frames from there.
    void follow(Replay& replay) { replay_ = &replay; }

    /// `each(index, changed)` is called when a frame has been recorded, and may add a read-back of the picture. It
    /// returns how long it had to wait. Throws Error, naming the node, at the first frame with a node in error.
    void run(std::int64_t frames, double start, const std::function<Clock::duration(std::int64_t, bool)>& each = {});

    Report report();
    Engine& engine() { return *engine_; }

private:
    /// Logs new warnings, and throws Error for the rest.
    graph::Netlist link();
    bool relink();
    graph::Frame next_replayed();
    void check_nodes(std::int64_t frame);

    show::Document show_;
    graph::Library library_{graph::Declarations::Rule::by_node};
    std::set<std::string> warned_;
    std::unique_ptr<Engine> engine_;
    Replay* replay_ = nullptr;
    Clock::time_point began_;
    Clock::duration first_frame_{};
    std::vector<Clock::duration> later_frames_;
    std::uint64_t errors_version_ = 0;
};

} // namespace ghost::engine
