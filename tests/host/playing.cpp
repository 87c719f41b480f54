#include "playing.hpp"

#include "base/error.hpp"
#include "support/eventually.hpp"

#include <fmt/format.h>

namespace ghost::test {

std::string Playing::show_of(std::string_view nodes) {
    return fmt::format(R"({{"ghostlight": 1, "size": [16, 9], {}"nodes": {{{}}}}})",
                       nodes.contains(R"("out": {)") ? R"("output": "out", )" : "", nodes);
}

void Playing::play(std::string_view nodes, const std::vector<std::string>& options) {
    folder.write("show.json", show_of(nodes));
    std::vector<std::string> arguments{"show.json", "--offscreen"};
    arguments.append_range(options);
    host = std::make_unique<McpClient>(folder, arguments);
}

Json Playing::set(std::string_view node, std::string_view input, const Json& value) {
    return call(
        "show_patch",
        {{"patch", {{{"op", "add"}, {"path", fmt::format("/nodes/{}/inputs/{}", node, input)}, {"value", value}}}}});
}

Json Playing::await(std::string_view kind) {
    while (true) {
        const Json events = call("events", {{"after", cursor_}, {"wait_ms", 60'000}})["events"];
        if (events.empty()) {
            fail("no {} event came:\n{}", kind, host->log());
        }
        for (const Json& event : events) {
            cursor_ = event["cursor"];
            if (event["kind"] == kind) {
                return event;
            }
        }
    }
}

Json Playing::await_status(const std::function<bool(const Json&)>& condition) {
    Json now;
    if (!eventually([&] { return condition(now = status()); })) {
        fail("the status stayed at {}:\n{}", now.dump(), host->log());
    }
    return now;
}

} // namespace ghost::test
