#pragma once

#include <cstdint>

/// What libghostlight-link.so offers. It can only listen: nothing here sets a session's tempo or phase.
namespace ghost::clock {

struct LinkState {
    std::uint32_t peers;
    double tempo;
    double beat; ///< In phase with the session, within the quantum.
};

/// For one thread at a time.
class LinkPeer {
public:
    virtual ~LinkPeer() = default;

    /// At a time of the steady clock. Call it many times a second. It may block for a moment.
    virtual LinkState read(std::int64_t microseconds, double quantum) = 0;
};

} // namespace ghost::clock

/// Looks for a session on every network. The caller owns the result.
extern "C" [[gnu::visibility("default")]] ghost::clock::LinkPeer* ghostlight_link_peer();
