#pragma once

#include "support/display.hpp"
#include "support/mcp_client.hpp"

#include <gmock/gmock.h>

#include <functional>

namespace ghost::test {

/// Throws, saying what was awaited, if the condition never comes to hold.
void eventually(std::string_view what, const std::function<bool()>& condition);

/// A show played by the shipped program in a window of a display of the test's own.
class Stage : public testing::Test {
protected:
    static constexpr Size screen{1000, 600};

    /// A show whose picture is one colour: full red, no blue, and a green that rises and falls. It has a node "fault".
    static Json moving_show(Size size = {128, 72});
    static bool is_moving_show(std::uint32_t color) { return (color & 0xff00ff) == 0xff0000; }

    /// Returns once an engine has drawn.
    void play(const Json& show, std::vector<std::string> options = {}, std::vector<std::string> environment = {});

    Json status() { return host->call("status"); }
    Json set(std::string_view node, std::string_view input, const Json& value);
    WindowPixels pixels() { return display.pixels(window); }
    std::uint32_t center();
    /// Whether the window is of this size, with a picture of this shape in the middle and black around it.
    bool shows(Size size, Size picture, const std::function<bool(std::uint32_t)>& is_picture = is_moving_show);
    void await_motion();
    /// Covers the window with a grey one and takes that away.
    void expose();
    /// Kills each engine as soon as it is started, until the condition holds.
    void with_no_engine(std::string_view what, const std::function<bool()>& condition);

    Display display{screen};
    Scratch folder;
    std::unique_ptr<McpClient> host;
    std::uint32_t window = 0;
};

} // namespace ghost::test
