#include "lab.hpp"

#include <fmt/format.h>

namespace ghost::test {

std::string Lab::text(int fps) const {
    Json document = Json::parse(show(""));
    document.erase("output");
    document["fps"] = fps;
    return document.dump();
}

McpClient& Lab::host() {
    if (!host_) {
        folder.write("show.json", text());
        return host_.emplace(folder);
    }
    return *host_;
}

void Lab::set(std::string_view pin, const Json& value) {
    const std::size_t slash = pin.find('/');
    host().patch(fmt::format(R"([{{"op": "add", "path": "/nodes/{}/inputs{}", "value": {}}}])", pin.substr(0, slash),
                             pin.substr(slash), value.dump()));
}

void Lab::pulse(std::string_view pin) {
    set(pin, true);
    run(1);
    set(pin, false);
}

glm::dvec3 Lab::point(std::string_view pin, std::size_t index) {
    const Json one = values(pin).at(index);
    return {one[0].get<double>(), one[1].get<double>(), one[2].get<double>()};
}

std::string Lab::error(std::string_view node) {
    const Json status = host().call("status");
    for (const Json& one : status["errors"]) {
        if (one["node"].get<std::string>() == node) {
            return one["message"];
        }
    }
    return "";
}

} // namespace ghost::test
