#pragma once

#include "cli/scenario/outcome.hpp"
#include "cli/scenario/scenario.hpp"

#include <map>
#include <mutex>

namespace ghost::io {
struct Picture;
}

namespace ghost::cli::scenario {

std::optional<Failure> compare_pixel(const Step& step, const io::Picture& picture);

/// The reference images of one run of `test`. For any number of threads.
class References {
public:
    /// The pictures of failures go in `failures`.
    References(std::filesystem::path failures, bool update) : failures_(std::move(failures)), update_(update) {}

    /// An update rewrites a reference only on its first use, so that later uses still check that they agree with it.
    std::optional<Failure> compare(const Step& step, const std::string& png, Outcome& outcome);

    bool updates() const { return update_; }

private:
    struct Use {
        std::mutex mutex;
        bool first = true;
    };

    std::filesystem::path failures_;
    bool update_;
    std::mutex mutex_;
    std::map<std::filesystem::path, Use> uses_;
};

} // namespace ghost::cli::scenario
