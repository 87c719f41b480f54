#include "cli/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

namespace ghost::cli {

Progress::Progress(std::int64_t total) : total_(total), terminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
    if (line_open_) {
        std::fputc('\n', stderr);
    }
}

void Progress::update(std::int64_t done) {
    const Clock::time_point now = Clock::now();
    if (done != total_ && milliseconds(now - shown_) < (terminal_ ? 100 : 5000)) {
        return;
    }
    shown_ = now;
    constexpr int bar_width = 30;
    const double share = static_cast<double>(done) / static_cast<double>(total_);
    const double seconds = milliseconds(now - start_) / 1000;
    fmt::print(stderr, "{}[{:<{}}] {}/{} frames, {:.1f} a second, {:.0f} s {}{}", terminal_ ? "\r" : "",
               std::string(static_cast<std::size_t>(share * bar_width), '#'), bar_width, done, total_,
               static_cast<double>(done) / seconds, done == total_ ? seconds : (seconds / share) - seconds,
               done == total_ ? "in all" : "left", terminal_ ? "\033[K" : "\n");
    line_open_ = terminal_;
}

} // namespace ghost::cli
