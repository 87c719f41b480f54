#include "cli/scenario/host.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace ghost::cli::scenario {

Host::Host(const std::string& gpu, std::optional<Size> size)
    : size_(size), keeper_({.show = "blank.json",
                            .gpu = gpu,
                            .size = size,
                            .paused = true,
                            .text = R"({"ghostlight": 1, "size": [1, 1], "nodes": {}})",
                            .isolated = true}),
      playing_(std::async(std::launch::async, [this] { keeper_.run(); })) {
    std::future<engine::Reply> status = send("status");
    const bool late = status.wait_for(from_seconds(timeout_)) != std::future_status::ready;
    if (late || !status.get().error.empty()) {
        keeper_.quit();
        playing_.get(); // Throws the reason, if the keeper has one.
        fail("the engine did not start within {} s", timeout_);
    }
}

Host::~Host() { keeper_.quit(); }

std::future<engine::Reply> Host::send(std::string command, std::string arguments, std::string client) {
    const auto reply = std::make_shared<std::promise<engine::Reply>>();
    std::future<engine::Reply> future = reply->get_future();
    keeper_.call({.command = std::move(command),
                  .arguments = std::move(arguments),
                  .client = std::move(client),
                  .done = [reply](engine::Reply made) { reply->set_value(std::move(made)); }});
    return future;
}

engine::Reply Host::wait(std::future<engine::Reply> reply) {
    constexpr int looks = 10; // In each timeout, so a hang is found at most a tenth late.
    std::int64_t seen = -1;
    for (int still = 0; reply.wait_for(from_seconds(timeout_ / looks)) != std::future_status::ready;) {
        const std::int64_t frames = frames_run();
        still = std::exchange(seen, frames) == frames ? still + 1 : 0;
        if (still == looks) {
            throw HostLost(fmt::format("the engine did not answer for {} s, the scenario's \"timeout\"", timeout_));
        }
    }
    return reply.get();
}

std::int64_t Host::frames_run() { return Json::parse(keeper_.ask({"status"}).json).value("frame", std::int64_t{0}); }

Json Host::take_events() {
    Json events = Json::array();
    while (true) {
        const engine::Reply reply = keeper_.ask({"events", fmt::format(R"({{"after":{}}})", cursor_)});
        if (!reply.error.empty()) {
            throw HostLost(reply.error);
        }
        Json page = Json::parse(reply.json);
        if (page["missed"]) {
            throw HostLost("nodes failed and recovered too often to follow");
        }
        if (std::exchange(cursor_, page["cursor"]) == page["cursor"]) {
            return events;
        }
        for (Json& event : page["events"]) {
            if (event["kind"] == "engine_restarted") {
                const auto blame =
                    std::ranges::find(events, "node_quarantined", [](Json& each) { return each["kind"]; });
                throw HostLost(event["message"].get<std::string>() +
                               (blame == events.end() ? "" : " in node " + to_text((*blame)["node"])));
            }
            events.push_back(std::move(event));
        }
    }
}

} // namespace ghost::cli::scenario
