#include "stage.hpp"

#include "base/error.hpp"
#include "support/eventually.hpp"

#include <fmt/format.h>

namespace ghost::test {

using namespace std::chrono_literals;

void eventually(std::string_view what, const std::function<bool()>& condition) {
    if (!eventually(condition)) {
        fail("waited in vain for {}", what);
    }
}

Json Stage::moving_show(Size size) {
    Json show = Json::parse(R"({"ghostlight": 1, "output": "out", "nodes": {
        "wave": {"type": "time.lfo", "inputs": {"shape": "triangle", "frequency": 0.7}},
        "tint": {"type": "color.from_rgb", "inputs": {"green": {"from": "wave"}, "blue": 0}},
        "out": {"type": "image.solid", "inputs": {"color": {"from": "tint"}}},
        "fault": {"type": "debug.fault", "inputs": {"x": {"from": "wave"}, "ms": 30}}}})");
    show["size"] = {size.width, size.height};
    return show;
}

void Stage::play(const Json& show, std::vector<std::string> options, std::vector<std::string> environment) {
    folder.write("show.json", show.dump());
    options.insert(options.begin(), "show.json");
    environment.push_back("DISPLAY=" + display.name());
    host = std::make_unique<McpClient>(folder, options, environment);
    status();
    window = display.windows().at(0);
}

Json Stage::set(std::string_view node, std::string_view input, const Json& value) {
    return host->patch(
        fmt::format(R"([{{"op": "add", "path": "/nodes/{}/inputs/{}", "value": {}}}])", node, input, value.dump()));
}

std::uint32_t Stage::center() {
    const WindowPixels now = pixels();
    return now.at(now.size.width / 2, now.size.height / 2);
}

bool Stage::shows(Size size, Size picture, const std::function<bool(std::uint32_t)>& is_picture) {
    const WindowPixels now = pixels();
    bool right = now.size == size;
    for (std::uint32_t index = 0; right && index < size.area(); ++index) {
        const bool inside = (index % size.width) - ((size.width - picture.width) / 2) < picture.width &&
                            (index / size.width) - ((size.height - picture.height) / 2) < picture.height;
        right = inside ? is_picture(now.colors[index]) : now.colors[index] == 0;
    }
    return right;
}

void Stage::await_motion() {
    // Two changes, because the keeper's own copy may differ from the picture that it replaces.
    for (int change = 0; change < 2; ++change) {
        eventually("the picture to move", [&, before = center()] {
            const std::uint32_t now = center();
            return now != before && is_moving_show(now);
        });
    }
}

void Stage::expose() { display.destroy(display.create_window(screen)); }

void Stage::with_no_engine(std::string_view what, const std::function<bool()>& condition) {
    int last = 0;
    eventually(what, [&] {
        if (const int engine = status()["engine_pid"]; engine != 0 && std::exchange(last, engine) != engine) {
            kill(engine, SIGKILL);
        }
        return condition();
    });
}

} // namespace ghost::test
