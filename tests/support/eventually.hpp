#pragma once

#include "base/time.hpp"

#include <thread>

namespace ghost::test {

/// Polls until the condition holds, and returns false if it does not within a minute.
bool eventually(auto&& holds) {
    const Clock::time_point deadline = Clock::now() + std::chrono::minutes(1);
    while (!holds()) {
        if (Clock::now() > deadline) {
            return false;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(4));
    }
    return true;
}

} // namespace ghost::test
