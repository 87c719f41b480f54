#pragma once

#include "base/jobs.hpp"
#include "image/text/module.hpp"

namespace ghost::image::text {

/// Sets text on a thread of its own, which starts with the first. All calls are for the frame thread.
class Typesetter {
public:
    /// A node's place in the queue. One copy of it is set at a time, so a text that changes fast skips versions.
    struct Galley {
        std::uint64_t node = 0;
        Copy copy; ///< Not to be touched while it is `busy`.
        bool busy = false;
        std::shared_ptr<const Layout> layout; ///< The latest that has been collected.
        std::string error;                    ///< Why the latest copy has none.
    };

    void start(const std::shared_ptr<Galley>& galley);
    /// Until `collect` has all that was started.
    void wait() { jobs_.wait(); }
    /// Brings the galleys whose copy has been set up to date.
    void collect();
    /// The nodes of those, since the last time that the caller cleared this.
    std::vector<std::uint64_t>& collected() { return collected_; }
    bool busy() const { return unfinished_ != 0; }

private:
    struct Proof {
        std::shared_ptr<Galley> galley;
        std::shared_ptr<const Layout> layout;
        std::string error;
    };

    std::unique_ptr<Foundry> foundry_; ///< The thread's own.
    std::size_t unfinished_ = 0;
    std::vector<std::uint64_t> collected_;
    std::mutex mutex_;
    std::vector<Proof> proofs_;
    Jobs jobs_{1}; ///< Last, so that no job outlives the rest.
};

/// Loads the module. Throws Error if it cannot.
std::unique_ptr<Foundry> open_foundry();

} // namespace ghost::image::text
