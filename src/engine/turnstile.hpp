#pragma once

#include "engine/command.hpp"

#include <deque>
#include <map>

namespace ghost::engine {

/// Gives a client that sends several commands at once the results of sending them one by one. Its later commands wait
/// for its steps, and its edits for its screenshots. Clients never wait for one another.
class Turnstile {
public:
    /// A step of more frames runs in the background, so that it cannot tie its client up.
    static constexpr std::int64_t most_awaited_frames = 1000;

    /// The call, if it may run now. Otherwise `next` gives it back later.
    std::optional<Call> admit(Call call);
    /// A call that was let through has been answered or cancelled.
    void finish(RequestId id);
    /// A call whose turn has come.
    std::optional<Call> next();

private:
    struct Lane {
        std::deque<Call> queued;
        std::size_t steps = 0; ///< These two are running.
        std::size_t screenshots = 0;
    };
    using Lanes = std::map<std::string, Lane>;

    static bool may_pass(const Lane& lane, const Call& call);
    void pass(Lanes::iterator lane, const Call& call);

    Lanes lanes_;
    std::map<RequestId, std::size_t*> running_; ///< The count that each is part of.
};

} // namespace ghost::engine
