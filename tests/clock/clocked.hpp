#pragma once

#include "desk.hpp"
#include "host/playing.hpp"

namespace ghost::test {

/// A show with a "clock", played by the shipped program.
class Clocked : public Playing {
protected:
    void start(std::string_view clock, const std::vector<std::string>& options = {}, std::string_view nodes = "") {
        folder.write("show.json", clocked_show(clock, nodes));
        std::vector<std::string> arguments{"show.json", "--offscreen"};
        arguments.append_range(options);
        host = std::make_unique<McpClient>(folder, arguments);
    }

    Json clock() { return status()["clock"]; }
    Json await_clock(const std::function<bool(const Json&)>& condition) {
        return await_status([&](const Json& now) { return condition(now["clock"]); })["clock"];
    }
    Json await_source(std::string_view source) {
        return await_clock([&](const Json& now) { return now["source"] == source; });
    }

    /// Kills the engine, and returns once the next has run a frame, if the show is playing.
    void crash() {
        const Json before = status();
        kill(before["engine_pid"], SIGKILL);
        await("engine_restarted");
        const Json gap = status();
        await_status([&](const Json& now) { return now["frames_drawn"] > gap["frames_drawn"]; });
    }
};

} // namespace ghost::test
