#pragma once

#include "base/mailbox.hpp"
#include "base/posted.hpp"
#include "clock/lead.hpp"

#include <memory>
#include <thread>

namespace ghost::engine {

/// The thread that listens to the clock's live sources, also while the show is held.
class Listener {
public:
    struct Heard {
        clock::Leads leads;
        std::uint64_t link_peers;
    };

    /// `assumed` is the rate of LTC that an earlier engine found, if one did.
    explicit Listener(TimecodeRate assumed);
    ~Listener();

    /// Opens and closes inputs to match, in the background. One whose settings are the same stays as it is.
    void configure(std::shared_ptr<const show::ClockSettings> settings);
    Heard heard() const { return heard_.read(); }

private:
    struct Inputs;

    void run(TimecodeRate assumed);

    std::unique_ptr<Inputs> inputs_; ///< The thread's own.
    Posted<Heard> heard_{};
    Mailbox mailbox_;
    std::jthread thread_;
};

} // namespace ghost::engine
