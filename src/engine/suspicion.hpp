#pragma once

#include "base/time.hpp"

#include <cstdint>
#include <optional>

namespace ghost::engine {

/// Decides from a run of device losses whether a node causes them. A loss names no pass unless passes are isolated
/// (Gpu::isolate), and even then may only happen to fall on one. It is plain bytes, all zero at first, so that it can
/// outlast the engine.
class Suspicion {
public:
    /// The argument for Gpu::isolate.
    std::optional<std::uint32_t> decoys(Clock::time_point now) const;
    /// Whether each pass must be of one node. Until a loss has fallen on a pass, fused ones will do.
    bool unfused(Clock::time_point now) const { return strikes_ > 0 && decoys(now); }

    /// `node` is the key of the one whose isolated pass was running, or 0. Returns whether it is to blame.
    bool lost(bool isolated, std::uint64_t node, Clock::time_point now);
    /// A whole frame has been drawn with its passes isolated.
    void survived() { replaying_ = confirming_ = false; }

private:
    Clock::time_point last_loss_;
    Clock::time_point watch_until_;
    std::uint64_t suspect_ = 0;
    std::uint32_t strikes_ = 0; ///< How many losses in a row have named it.
    bool replaying_ = false;    ///< The frame that was lost has not been drawn again yet.
    bool confirming_ = false;   ///< And it was lost in a pass of the suspect.
};

} // namespace ghost::engine
