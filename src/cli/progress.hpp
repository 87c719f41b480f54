#pragma once

#include "base/time.hpp"

#include <cstdint>

namespace ghost::cli {

/// Shows on standard error how many frames are done: as a bar on a terminal, and a line now and then elsewhere.
class Progress {
public:
    explicit Progress(std::int64_t total);
    ~Progress();

    void update(std::int64_t done);

private:
    std::int64_t total_;
    bool terminal_;
    bool line_open_ = false;
    Clock::time_point start_ = Clock::now();
    Clock::time_point shown_ = start_;
};

} // namespace ghost::cli
