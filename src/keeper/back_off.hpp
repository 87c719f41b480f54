#pragma once

#include "base/time.hpp"

#include <algorithm>

namespace ghost::keeper {

/// How long to wait before starting another engine, and when to show the safe image meanwhile.
class BackOff {
public:
    /// An engine has ended after drawing for `drew`. A failure that is `explained` cannot come again, because its node
    /// is now quarantined. Returns the wait.
    Clock::duration after_failure(Clock::duration drew, bool explained) {
        using namespace std::chrono_literals;
        score_ = drew >= healthy ? 0 : std::max(score_ - static_cast<int>(drew / 50ms), 0);
        // An engine that got a picture out, however briefly, still shows more than a wait would.
        score_ += explained ? 0 : (drew > Clock::duration{} ? 1 : 4);
        if (explained || score_ < 3) {
            return {};
        }
        return given_up() ? std::min<Clock::duration>(500ms * (1 << std::min((score_ - most_score) / 4, 8)), 5s)
                          : 10ms * score_;
    }

    bool given_up() const { return score_ >= most_score; }

    /// An engine that has drawn for this long wipes the slate clean; a shorter life wipes some of it.
    static constexpr Clock::duration healthy = std::chrono::seconds(1);

private:
    static constexpr int most_score = 20;
    int score_ = 0;
};

} // namespace ghost::keeper
