#pragma once

#include "base/descriptor.hpp"
#include "support/mcp_client.hpp"
#include "support/program.hpp"

#include <gmock/gmock.h>

#include <functional>

namespace ghost::test {

/// Throws, saying what was awaited, if the condition never comes to hold.
void await(std::string_view what, const std::function<bool()>& condition);

/// A show played by the shipped program, with a venue.
class Hall : public testing::Test {
protected:
    /// Its output is "flat", a white solid. "wave" is a solid whose green moves, and "fault" is there to be set.
    static Json plain_show(Size size = {64, 36});

    /// `venue` lacks only its version. Returns once an engine has drawn.
    void play(const Json& show, Json venue, std::vector<std::string> options = {"--offscreen", "--paused"},
              std::vector<std::string> environment = {});
    /// The files that are there.
    void start(std::vector<std::string> options = {"--offscreen", "--paused"},
               std::vector<std::string> environment = {});

    Json status() { return host->call("status"); }
    Json master(const Json& arguments) { return host->call("master", arguments); }
    void set(std::string_view node, std::string_view input, const Json& value);
    static Json adding(const std::string& path, const Json& value);
    void edit(const std::string& path, const Json& value) { host->call("venue_patch", adding(path, value)); }
    io::Picture shot(std::string_view output) { return host->screenshot({{"output", output}}); }
    void write_png(std::string_view name, Size size, const std::function<Rgba(int x, int y)>& color);
    /// Returns once another has drawn.
    void restart_engine();
    /// Kills each engine as soon as it is started, until the condition holds.
    void with_no_engine(std::string_view what, const std::function<bool()>& condition);

    Scratch folder;
    std::unique_ptr<McpClient> host;
};

/// A UDP port on the loopback, standing in for an LED controller.
class Controller {
public:
    using Packet = std::vector<std::uint8_t>;

    /// Or, inside a network namespace, in a multicast group there.
    explicit Controller(std::uint32_t group = 0);

    /// A fixture that is sent here.
    Json fixture(std::string_view protocol, Json settings) const;
    /// Empty if none has come.
    Packet receive() const;
    /// The first to come that fits.
    Packet await(std::string_view what, const std::function<bool(const Packet&)>& fits) const;
    /// Until an Art-Net packet comes for this universe whose levels start with these.
    void await_levels(int universe, const Packet& levels) const;

private:
    Descriptor socket_;
    int port_ = 0;
};

} // namespace ghost::test
