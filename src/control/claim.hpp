#pragma once

#include "control/event.hpp"

#include <string>

namespace ghost::control {

class Service;

/// A node's need of an address, a port or a destination, which stays open while any node has one.
class Claim {
public:
    explicit Claim(Service& service) : service_(service) {}
    ~Claim() { tell(-1); }
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;

    /// In place of the one before. `kind` is one of the last four.
    void set(Event::Kind kind, std::string_view name, int udp_port = 0);
    bool is(std::string_view name, int udp_port) const { return topic_ != 0 && name == name_ && udp_port == udp_port_; }
    Topic topic() const { return topic_; }

private:
    void tell(double change);

    Service& service_;
    Event::Kind kind_{};
    std::string name_;
    int udp_port_ = 0;
    Topic topic_ = 0; ///< 0 while there is none.
};

} // namespace ghost::control
