#include "graph/registry.hpp"
#include "nodes/images/images.hpp"
#include "support/program.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace ghost::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// Every image node, with each of its numbers wired to `value`, and a sum of them all.
std::string every_node() {
    graph::Registry registry;
    nodes::add_images(registry);
    std::string text;
    int count = 0;
    for (const auto& [name, type] : registry.types()) {
        if (!name.starts_with("image.") || name == "image.feedback") {
            continue;
        }
        std::string inputs;
        for (const graph::Pin& pin : type.inputs) {
            // A huge size is refused, and has a test of its own.
            if (pin.type != graph::Type::choice && !(name == "image.fit" && pin.name == "size")) {
                inputs += fmt::format(R"({}"{}": {{"from": "{}"}})", inputs.empty() ? "" : ", ", pin.name,
                                      pin.type == graph::Type::image ? "source" : "value");
            }
        }
        ++count;
        text +=
            fmt::format(R"("n{0}": {{"type": "{1}", "inputs": {{{2}}}}}, "sum{0}": {{"type": "image.blend", "inputs":
            {{"a": {{"from": "sum{3}"}}, "b": {{"from": "n{0}"}}, "opacity": 0.1}}}},)",
                        count, name, inputs, count - 1);
    }
    return text + fmt::format(R"("all": {{"type": "image.tint", "inputs": {{"image": {{"from": "sum{}"}}}}}})", count);
}

TEST(ImageNodes, TakeAnyNumberAndAreNoneTheWorse) {
    // 0.3, infinity, minus infinity, NaN, 1e300, 0, 1e-300, -2, and 0.3 again.
    const auto frames = render(Scratch(),
                               R"({"ghostlight": 1, "size": [32, 16], "output": "all", "nodes": {
        "time": {"type": "time.clock"},
        "large": {"type": "math.multiply",
                  "inputs": {"a": [0, 1e300, -1e300, 1e300, 1, 0, 0, 0, 0], "b": 1e300}},
        "other": {"type": "math.multiply",
                  "inputs": {"a": [0.3, 0, 0, -1e300, 0, 0, 1e-300, -2, 0.3], "b": [1, 1, 1, 1e300, 1, 1, 1, 1, 1]}},
        "values": {"type": "math.add", "inputs": {"a": {"from": "large"}, "b": {"from": "other"}}},
        "value": {"type": "spread.get", "inputs": {"x": {"from": "values"}, "index": {"from": "time.frame"}}},
        "source": {"type": "image.checker"},
        "sum0": {"type": "image.solid"},)" +
                                   every_node() + "}}",
                               9);
    EXPECT_TRUE(std::ranges::equal(frames.at(0).bytes(), frames.at(8).bytes()));
    EXPECT_FALSE(std::ranges::equal(frames.at(0).bytes(), frames.at(5).bytes()));
}

TEST(ImageNodes, RefuseWhatTheyCannotDrawByName) {
    const auto rendering = [](const std::string& node) {
        return [node] { render(Scratch(), R"({"ghostlight": 1, "output": "odd", "nodes": {"odd": )" + node + "}}"); };
    };
    EXPECT_THAT(rendering(R"({"type": "image.fit", "inputs": {"size": [20000, 10]}})"),
                ThrowsMessage<std::exception>(testing::AllOf(HasSubstr("odd"), HasSubstr("limit of 16384"))));
    EXPECT_THAT(
        rendering(R"({"type": "image.gradient", "inputs": {"positions": [0, 0.5, 1]}})"),
        ThrowsMessage<std::exception>(testing::AllOf(HasSubstr("odd"), HasSubstr("3 positions for 2 colours"))));
}

} // namespace
} // namespace ghost::test
