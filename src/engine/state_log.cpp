#include "engine/state_log.hpp"

namespace ghost::engine {

SharedMemory& StateLog::memory(const Standing& standing) {
    return board_.memory(standing.log == 0 ? Board::Part::state_log : Board::Part::other_state_log);
}

void StateLog::write(graph::Evaluator& evaluator, Standing& standing, bool whole) {
    constexpr std::uint64_t least_bytes = 256 << 10;
    whole = whole || standing.log_bytes > (4 * whole_bytes_) + least_bytes;
    if (whole) {
        standing.log = 1 - board_.read().log;
        standing.log_bytes = 0;
    }
    const auto room = [&](std::size_t bytes) { return memory(standing).map(standing.log_bytes += bytes).last(bytes); };
    evaluator.save(std::cref(room), whole);
    whole_bytes_ = whole ? standing.log_bytes : whole_bytes_;
}

void StateLog::restore(graph::Evaluator& evaluator, const Standing& standing) {
    evaluator.restore(memory(standing).map(standing.log_bytes), standing.timeline.frame());
}

} // namespace ghost::engine
