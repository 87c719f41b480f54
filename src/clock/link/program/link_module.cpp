#include "clock/link/module.hpp"

#include <ableton/Link.hpp>

#include <atomic>
#include <memory>
#include <thread>

namespace ghost::clock {
namespace {

/// The steady clock, but for one reading.
///
/// When two sessions meet, Link keeps the older, and tosses a coin if they are within half a second. Ours would then
/// give its tempo to peers that came later, or were out of reach at first. A session's age counts from the first
/// reading that Link's thread takes once it is enabled, so that reading is a year ahead: ours is younger than any.
struct YoungestClock {
    static inline std::atomic<std::thread::id> founder; ///< Set to the thread that enables Link, until that reading.

    static std::chrono::microseconds micros() {
        const auto now =
            std::chrono::floor<std::chrono::microseconds>(std::chrono::steady_clock::now().time_since_epoch());
        if (const std::thread::id id = founder; id == std::thread::id() || id == std::this_thread::get_id()) {
            return now;
        }
        founder = std::thread::id();
        return now + std::chrono::years(1);
    }
};

class Peer : public LinkPeer {
public:
    LinkState read(std::int64_t microseconds, double quantum) override {
        if (!link_ || deserted_) {
            found();
        }
        // Link counts a session's peers only once it has taken its tempo.
        const auto peers = static_cast<std::uint32_t>(link_->numPeers());
        const auto state = link_->captureAppSessionState();
        tempo_ = state.tempo();
        return {link_->numPeers() == 0 ? 0 : peers, tempo_,
                state.beatAtTime(std::chrono::microseconds(microseconds), quantum)};
    }

private:
    using Link = ableton::BasicLink<YoungestClock>;

    void found() {
        link_.reset();
        deserted_ = false;
        link_ = std::make_unique<Link>(tempo_);
        // Left alone, Link founds a session of its own accord, which would grow old.
        link_->setNumPeersCallback([this, link = link_.get()](std::size_t peers) {
            if (peers == 0) {
                link->enable(false);
                deserted_ = true;
            }
        });
        YoungestClock::founder = std::this_thread::get_id();
        link_->enable(true);
    }

    double tempo_ = 120;
    std::atomic<bool> deserted_ = false;
    std::unique_ptr<Link> link_;
};

} // namespace
} // namespace ghost::clock

ghost::clock::LinkPeer* ghostlight_link_peer() { return new ghost::clock::Peer; }
