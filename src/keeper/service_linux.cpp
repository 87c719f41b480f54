#include "base/log.hpp"
#include "keeper/service.hpp"

#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>

namespace ghost::keeper {
namespace {

using namespace std::chrono_literals;

std::string take_variable(const char* name) {
    // NOLINTBEGIN(concurrency-mt-unsafe): no thread has started
    const char* found = std::getenv(name);
    std::string value = found == nullptr ? "" : found;
    unsetenv(name);
    // NOLINTEND(concurrency-mt-unsafe)
    return value;
}

std::string_view describe(const Condition& condition, bool ready) {
    if (condition.ending) {
        return "Stopping";
    }
    if (condition.gpu_failed) {
        return "GPU recovery failed; still trying";
    }
    if (condition.given_up) {
        return "No engine will run; still trying";
    }
    return condition.drawing ? "Playing" : (ready ? "Restarting the engine" : "Starting");
}

} // namespace

Service::Service() : address_(take_variable("NOTIFY_SOCKET")) {
    const std::string timeout = take_variable("WATCHDOG_USEC");
    const std::string watched = take_variable("WATCHDOG_PID");
    if (address_.empty()) {
        return;
    }
    if (!(address_.starts_with('/') || address_.starts_with('@')) || address_.size() > sizeof sockaddr_un::sun_path) {
        log::warning("NOTIFY_SOCKET is not the name of a local socket, so systemd will hear nothing: {}", address_);
        return;
    }
    socket_ = Descriptor(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    std::uint64_t microseconds = 0;
    std::from_chars(timeout.data(), timeout.data() + timeout.size(), microseconds);
    if (microseconds > 0 && (watched.empty() || watched == std::to_string(getpid()))) {
        ping_interval_ = from_seconds(std::clamp(static_cast<double>(microseconds) / 2e6, 0.001, 3600.0));
        next_ping_ = {};
    }
}

Clock::time_point Service::report(const Condition& condition) {
    const Clock::time_point now = Clock::now();
    // The safe image counts as a picture: a start that timed out would only take it off the screen.
    const bool ready = ready_ || condition.drawing || condition.given_up || condition.gpu_failed;
    if (const std::string_view status = describe(condition, ready); status != status_) {
        if (!send(fmt::format("{}{}STATUS={}\n", ready && !ready_ ? "READY=1\n" : "",
                              condition.ending ? "STOPPING=1\n" : "", status))) {
            return now + 50ms;
        }
        status_ = status;
        ready_ = ready;
    }
    if (now >= next_ping_) {
        next_ping_ = now + (send("WATCHDOG=1\n") ? ping_interval_ : 50ms);
    }
    return next_ping_;
}

bool Service::send(std::string_view message) {
    sockaddr_un address{.sun_family = AF_UNIX};
    std::ranges::copy(address_, address.sun_path);
    if (address_.starts_with('@')) {
        address.sun_path[0] = '\0'; // In the abstract namespace.
    }
    const auto length = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + address_.size());
    const bool sent = sendto(socket_.get(), message.data(), message.size(), MSG_NOSIGNAL,
                             reinterpret_cast<const sockaddr*>(&address), length) >= 0;
    const int reason = errno;
    if (!sent && reason != EAGAIN && !std::exchange(warned_, true)) {
        log::warning("cannot report to systemd at {}: {}", address_, std::generic_category().message(reason));
    }
    return sent || reason != EAGAIN;
}

} // namespace ghost::keeper
