#pragma once

#include "support/eventually.hpp"
#include "support/mcp_client.hpp"
#include "support/program.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace ghost::test {

using testing::HasSubstr;

/// A show of 16×8 whose output is "look", a shader.pixel with these further inputs, beside `others`.
inline std::string look_show(std::string_view file, std::string_view inputs = "", std::string_view others = "") {
    return fmt::format(R"({{"ghostlight": 1, "size": [16, 8], "output": "look", "nodes": {{
        "look": {{"type": "shader.pixel", "inputs": {{"file": "{}"{}{}}}}}{}{}}}}})",
                       file, inputs.empty() ? "" : ", ", inputs, others.empty() ? "" : ", ", others);
}

/// Plain GLSL whose colour is three levels from 0 to 255.
inline std::string glsl(std::string_view levels, std::string_view declarations = "") {
    return fmt::format("{}\nvoid main() {{ gl_FragColor = vec4(vec3({}) / 255., 1.); }}\n", declarations, levels);
}

/// ISF whose red is a sum that it keeps, to which each frame adds `rate`, and whose green is its frame's number.
constexpr std::string_view summing = R"(/*{"INPUTS": [{"NAME": "rate", "TYPE": "float", "DEFAULT": 1}],
    "PASSES": [{"TARGET": "sum", "PERSISTENT": true, "FLOAT": true}, {}]}*/
void main() {
    float kept = IMG_THIS_PIXEL(sum).r;
    gl_FragColor = PASSINDEX == 0 ? vec4(kept + rate, 0, 0, 1) : vec4(vec3(kept, FRAMEINDEX, 0) / 255., 1);
})";

using Rgb = std::array<int, 3>;

inline Rgb middle(const io::Picture& picture) {
    const Rgba color = pixel(picture, picture.size.width / 2, picture.size.height / 2);
    return {color[0], color[1], color[2]};
}

inline Rgb look(McpClient& client, const Json& arguments = Json::object()) {
    return middle(client.screenshot(arguments));
}

inline bool shows(McpClient& client, Rgb color) {
    return eventually([&] { return look(client) == color; });
}

inline std::string errors(McpClient& client) { return client.call("status")["errors"].dump(); }

inline bool reports(McpClient& client, std::string_view part) {
    return eventually([&] { return errors(client).contains(part); });
}

inline void step(McpClient& client, int frames = 1) { client.call("clock_step", {{"frames", frames}}); }

inline void set(McpClient& client, std::string_view pin, std::string_view value) {
    client.patch(fmt::format(R"([{{"op": "add", "path": "/nodes/look/inputs/{}", "value": {}}}])", pin, value));
}

inline std::vector<std::string> playing() { return {"show.json", "--offscreen"}; }

} // namespace ghost::test
