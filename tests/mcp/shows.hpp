#pragma once

#include "support/mcp_client.hpp"

namespace ghost::test {

/// A folder whose show.json has the value node "sum" and no picture.
struct SmallShow : Scratch {
    SmallShow() {
        write("show.json", R"({"ghostlight": 1, "size": [16, 16], "nodes": {"sum": {"type": "math.add"}}})");
    }
};

/// The arguments of a `show_patch` that sets an input of "sum".
inline Json set_input(const std::string& pin, const Json& value) {
    return {{"patch", Json::array({{{"op", "add"}, {"path", "/nodes/sum/inputs/" + pin}, {"value", value}}})}};
}

/// A request as the versions with a handshake write it.
inline Json plain_request(const Json& id, std::string_view method, const Json& parameters = Json::object()) {
    return {{"jsonrpc", "2.0"}, {"id", id}, {"method", method}, {"params", parameters}};
}

inline Json tool(std::string_view name, const Json& arguments = Json::object()) {
    return {{"name", name}, {"arguments", arguments}};
}

constexpr int hour_ms = 3'600'000;

} // namespace ghost::test
