#include "shows.hpp"

#include "support/eventually.hpp"

#include <fmt/format.h>

#include <csignal>

namespace ghost::test {

std::string spell(std::string_view text) {
    std::string json;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '@') {
            const std::string_view name = text.substr(at + 1, text.find_first_of(",]} \n", at) - at - 1);
            json += fmt::format(R"({{"from": "{}"}})", name);
            at += name.size();
        } else {
            json += text[at] == '\'' ? '"' : text[at];
        }
    }
    return json;
}

Rehearsal& Rehearsal::run(int frames) {
    for (; frames > 0; --frames) {
        frame.beat = frame.seconds * 2;
        evaluator().advance(frame);
        evaluator().evaluate();
        evaluator().hold();
        ++frame.index;
        frame.seconds += frame.delta;
        pressed_.clear();
    }
    return *this;
}

Rehearsal& Rehearsal::locate(double seconds) {
    frame.seconds = seconds;
    ++frame.locates;
    return run();
}

Rehearsal& Rehearsal::press(std::string_view node, std::string_view input) {
    run(pressed_ == input ? 1 : 0);
    set(node, input, "true");
    run();
    set(node, input, "false");
    pressed_ = input;
    return *this;
}

std::string Performing::show_of(std::string_view nodes) {
    return fmt::format(R"({{"ghostlight": 1, "size": [32, 18], "fps": 10, {}"nodes": {{{}}}}})",
                       nodes.contains("'out': {") ? R"("output": "out", )" : "", spell(nodes));
}

void Performing::play(std::string_view nodes, const std::vector<std::string>& options) {
    folder.write("show.json", show_of(nodes));
    std::vector<std::string> arguments{"show.json", "--offscreen"};
    arguments.append_range(options);
    host = std::make_unique<McpClient>(folder, arguments);
}

void Performing::set(std::string_view node, std::string_view input, std::string_view value) {
    host->patch(
        fmt::format(R"([{{"op": "add", "path": "/nodes/{}/inputs/{}", "value": {}}}])", node, input, spell(value)));
}

void Performing::kill_engine() {
    await_engine();
    kill(call("status")["engine_pid"], SIGKILL);
    ++kills_;
}

void Performing::await_engine() {
    ASSERT_TRUE(eventually([&] {
        const Json status = call("status");
        return status["restarts"] == kills_ && status["gpu"]["state"] == "ok";
    })) << host->log();
}

} // namespace ghost::test
