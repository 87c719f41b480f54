#pragma once

#include "support/mcp_client.hpp"
#include "support/program.hpp"

#include <gmock/gmock.h>

#include <memory>

namespace ghost::test {

/// A show in a folder of its own, played offscreen by the shipped program.
class Playing : public testing::Test {
protected:
    /// `nodes` is the inside of "nodes". The picture is 16×9, and is that of the node "out" if there is one.
    static std::string show_of(std::string_view nodes);
    void play(std::string_view nodes, const std::vector<std::string>& options = {"--paused"});

    Json call(std::string_view tool, const Json& arguments = Json::object()) { return host->call(tool, arguments); }
    Json status() { return call("status"); }
    Json step(int frames = 1) { return call("clock_step", {{"frames", frames}}); }
    Json pin(std::string_view name) { return call("pin_get", {{"pin", name}})["value"]; }
    Json get(std::string_view path) { return call("show_get", {{"path", path}})["value"]; }
    Json set(std::string_view node, std::string_view input, const Json& value);
    Rgba color() { return pixel(host->screenshot(), 8, 4); }

    /// The next event of this kind. Throws if none comes.
    Json await(std::string_view kind);
    /// Throws if the status never satisfies the condition.
    Json await_status(const std::function<bool(const Json&)>& condition);

    Scratch folder;
    std::unique_ptr<McpClient> host;

private:
    std::int64_t cursor_ = 0;
};

/// Counts the frames that ran on "sum", and leaves a brightening trail on "out".
constexpr std::string_view stateful = R"(
    "sum": {"type": "math.add", "inputs": {"a": {"from": "last"}, "b": 1}},
    "last": {"type": "flow.delay", "inputs": {"x": {"from": "sum"}}},
    "ink": {"type": "image.solid", "inputs": {"color": [1, 0, 0, 1]}},
    "trail": {"type": "image.feedback", "inputs": {"image": {"from": "out"}}},
    "out": {"type": "image.blend", "inputs": {"a": {"from": "trail"}, "b": {"from": "ink"}, "opacity": 0.05}})";

} // namespace ghost::test
