#pragma once

#include "host/playing.hpp"
#include "io/osc/udp.hpp"
#include "support/eventually.hpp"

namespace ghost::test {

/// A held show that listens for OSC on a loopback port of the test's choosing.
class Booth : public Playing {
protected:
    /// In `nodes`, ' stands for ". The picture is that of the node "out", if there is one.
    void open(std::string nodes, const std::vector<std::string>& options = {"--offscreen", "--paused"},
              std::vector<std::string> environment = {});

    /// Through liblo's own program: an address, type tags and values.
    void oscsend(std::vector<std::string> words, const std::string& to = "localhost") const;
    void send(std::string_view packet) const { io::UdpSender("127.0.0.1", port).send(packet); }
    /// The values of pins, which are named with spaces between them, as one text.
    std::string now(std::string_view names);
    /// Likewise, after another frame.
    std::string next(std::string_view names);
    void restart_engine();

    static std::uint16_t free_port() { return io::UdpListener("127.0.0.1", 0).port(); }

    std::uint16_t port = free_port();
    Json settings{{"osc", {{"port", port}}}};
};

std::string osc_message(std::string_view address, const std::vector<double>& numbers = {});
/// Its time tag is in the year 2036.
std::string osc_bundle(const std::vector<std::string>& elements);

} // namespace ghost::test
