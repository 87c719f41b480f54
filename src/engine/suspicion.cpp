#include "engine/suspicion.hpp"

#include <algorithm>
#include <utility>

namespace ghost::engine {
namespace {

/// Losses that are further apart than this have nothing to do with each other.
constexpr Clock::duration memory = std::chrono::minutes(1);
/// For a pass that loses the device only now and then. With the decoys below, chance picks one node this often in
/// fewer than one run in 50,000.
constexpr std::uint32_t most_strikes = 5;

} // namespace

std::optional<std::uint32_t> Suspicion::decoys(Clock::time_point now) const {
    if (!replaying_ && now >= watch_until_) {
        return std::nullopt;
    }
    // With so many, a failure that comes by chance or by the count of submits meets a decoy before the suspect.
    return confirming_ ? 64 : 4U << std::min(strikes_, 3U);
}

bool Suspicion::lost(bool isolated, std::uint64_t node, Clock::time_point now) {
    const Clock::time_point before = std::exchange(last_loss_, now);
    const Clock::duration gap = before != Clock::time_point{} ? now - before : memory;
    strikes_ = node == 0 ? 0 : (node == suspect_ ? strikes_ + 1 : 1);
    const bool guilty = (confirming_ && strikes_ > 1) || strikes_ >= most_strikes;
    if (guilty || (isolated && node == 0)) {
        *this = {};
        return guilty;
    }
    suspect_ = node;
    replaying_ = true;
    confirming_ = node != 0;
    watch_until_ = gap < memory ? now + std::min(3 * gap, memory) : now;
    return false;
}

} // namespace ghost::engine
