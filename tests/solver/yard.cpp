#include "solver/yard.hpp"

#include <fmt/format.h>

namespace ghost::test {

std::string yard_show(std::string_view nodes, std::string_view settings) {
    std::string text(nodes);
    for (std::size_t at = text.find('@'); at != std::string::npos; at = text.find('@', at)) {
        const std::size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz_.", at + 1);
        text.replace(at, end - at, fmt::format(R"({{"from": "{}"}})", text.substr(at + 1, end - at - 1)));
    }
    return fmt::format(R"({{"ghostlight": 1, "size": [96, 64], {}, "nodes": {{{},
        "floor": {{"type": "physics.collider", "inputs": {{"shape": "plane"}}}}}}}})",
                       nodes.contains(R"("picture")") ? fmt::format(R"({}, "output": "picture")", settings) : settings,
                       text);
}

std::vector<glm::dvec3> Yard::points(std::string_view name) {
    std::vector<glm::dvec3> all;
    for (const Json& point : pin(name)) {
        all.emplace_back(point[0].get<double>(), point[1].get<double>(), point[2].get<double>());
    }
    return all;
}

void Yard::set(std::string_view node, std::string_view input, std::string_view value) {
    client.patch(fmt::format(R"([{{"op": "add", "path": "/nodes/{}/inputs/{}", "value": {}}}])", node, input, value));
}

} // namespace ghost::test
