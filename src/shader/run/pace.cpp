#include "shader/run/pace.hpp"

#include <algorithm>
#include <utility>

namespace ghost::shader {
namespace {

using namespace std::chrono_literals;

constexpr Clock::duration least_wait = 250ms;
constexpr Clock::duration most_hold = 16s;
constexpr Clock::duration most_retry_wait = 2s;
constexpr Clock::duration probation = 2s;

/// Shares of the time allowed: what a rise may come to, and what several passes that were each in time may add up to.
constexpr double safe_load = 0.6;
constexpr double overload = 1.25;

} // namespace

void Pace::cut(Clock::time_point now) {
    load_ = INFINITY;
    if (frozen_ || (forgiving_ && !std::exchange(forgiven_, true))) {
        return;
    }
    if (step_ == last_step) {
        frozen_ = true;
        retry_wait_ = least_wait;
        retried(now);
    }
    descend(2, now);
}

void Pace::descend(int steps, Clock::time_point now) {
    if (now < std::exchange(probation_ends_, {})) {
        hold_ = std::min(2 * hold_, most_hold);
    } else if (step_ == 0) {
        hold_ = least_wait;
    }
    step_ = std::min(step_ + steps, last_step);
    rise_at_ = now + hold_;
    load_ = INFINITY;
}

void Pace::whole(double load, Clock::time_point now) {
    frozen_ = false;
    forgiven_ &= load > safe_load;
    load_ = load;
    if (load > overload) {
        descend(1, now);
    }
}

void Pace::rise(Clock::time_point now) {
    if (frozen_ || now < rise_at_ || step_ == 0 || 2 * load_ > safe_load) {
        return;
    }
    for (; step_ > 0 && 2 * load_ <= safe_load; --step_) {
        load_ *= 2;
    }
    load_ = INFINITY;
    probation_ends_ = now + probation;
}

void Pace::retried(Clock::time_point now) {
    retry_at_ = now + retry_wait_;
    retry_wait_ = std::min(2 * retry_wait_, most_retry_wait);
}

} // namespace ghost::shader
