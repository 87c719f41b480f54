#pragma once

#include "base/time.hpp"

#include <cstdint>
#include <optional>
#include <string>

namespace ghost::keeper {

/// Decides from an engine's signs of life whether it has hung. It holds no clock, and asks nothing of the engine.
class Watchdog {
public:
    struct Signs {
        std::uint64_t progress = 0; ///< Changes with every turn, and every node that is called.
        bool in_node = false;
        bool stopped = false; ///< By a signal.
        bool owing = false;   ///< It is within a turn, or starting.
        bool patient = false; ///< It is starting, or waiting for the GPU, a load or a compile.
        bool on_cpu = false;  ///< Its driver draws and compiles on the CPU, so that any call may be slow.
    };

    static constexpr Clock::duration interval = std::chrono::milliseconds(100);

    /// Call it about once an interval while `suspicious`. Returns what the engine has done, if it has hung.
    std::optional<std::string> check(const Signs& signs, Clock::time_point now);

    /// Whether the last signs could turn into a hang with no further word to the engine.
    bool suspicious() const { return suspicious_; }

private:
    std::uint64_t progress_ = 0;
    Clock::time_point checked_;
    Clock::duration stalled_{};
    bool patient_ = false;
    bool suspicious_ = false;
};

} // namespace ghost::keeper
