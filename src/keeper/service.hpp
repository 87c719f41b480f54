#pragma once

#include "base/descriptor.hpp"
#include "keeper/condition.hpp"

#include <string>

namespace ghost::keeper {

/// Reports to systemd by the protocol of sd_notify(3), if it started this process.
class Service {
public:
    /// Takes systemd's variables out of the environment, so that no child has them. Make it before any thread starts.
    Service();

    explicit operator bool() const { return static_cast<bool>(socket_); }

    /// An Observer.
    Clock::time_point report(const Condition& condition);

private:
    /// False if it is worth trying again.
    bool send(std::string_view message);

    std::string address_;
    Descriptor socket_;
    Clock::duration ping_interval_{};
    Clock::time_point next_ping_ = Clock::time_point::max();
    std::string_view status_; ///< The last that was sent.
    bool ready_ = false;
    bool warned_ = false;
};

} // namespace ghost::keeper
