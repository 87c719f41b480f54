#pragma once

#include "support/mcp_client.hpp"
#include "support/program.hpp"
#include "support/rig.hpp"

#include <gmock/gmock.h>

namespace ghost::test {

/// JSON from text in which ' stands for " and @name for a wire.
std::string spell(std::string_view text);

/// A show with no images, at 10 frames a second, whose position can jump.
class Rehearsal : public Rig {
public:
    explicit Rehearsal(std::string_view nodes) : Rig("{" + spell(nodes) + "}") {}

    Rehearsal& run(int frames = 1);
    /// Runs one frame, there.
    Rehearsal& locate(double seconds);
    /// Runs one frame on which a trigger fires, and one more if it fired on the last.
    Rehearsal& press(std::string_view node, std::string_view input);
    void put(std::string_view node, std::string_view input, std::string_view value) { set(node, input, spell(value)); }
    std::string text(std::string_view pin) { return strings(pin).at(0); }

    graph::Frame frame{.delta = 0.1, .beat_delta = 0.2}; ///< The next.

private:
    std::string pressed_;
};

/// A show of 32×18 pixels at 10 frames a second and 120 beats a minute, played offscreen by the shipped program.
class Performing : public testing::Test {
protected:
    static std::string show_of(std::string_view nodes);
    void play(std::string_view nodes, const std::vector<std::string>& options = {"--paused"});

    Json call(std::string_view tool, std::string_view arguments = "") { return host->call(tool, object(arguments)); }
    std::string refusal(std::string_view tool, std::string_view arguments) {
        return host->refusal(tool, object(arguments));
    }
    void step(int frames = 1) { host->call("clock_step", {{"frames", frames}}); }
    /// The first element.
    Json pin(std::string_view name) { return host->call("pin_get", {{"pin", name}})["value"][0]; }
    Json get(std::string_view path) { return host->call("show_get", {{"path", path}})["value"]; }
    void set(std::string_view node, std::string_view input, std::string_view value);
    Rgba color(std::uint32_t x = 16, std::uint32_t y = 9) { return pixel(host->screenshot(), x, y); }
    /// Returns at once.
    void kill_engine();
    void await_engine();

    static Json object(std::string_view members) { return Json::parse("{" + spell(members) + "}"); }

    Scratch folder;
    std::unique_ptr<McpClient> host;

private:
    int kills_ = 0;
};

constexpr Rgba black{0, 0, 0, 255};
constexpr Rgba red{255, 0, 0, 255};
constexpr Rgba green{0, 255, 0, 255};
constexpr Rgba blue{0, 0, 255, 255};

} // namespace ghost::test
