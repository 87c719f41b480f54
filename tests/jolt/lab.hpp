#pragma once

#include "scene/studio.hpp"
#include "support/mcp_client.hpp"

#include <glm/vec3.hpp>
#include <gtest/gtest.h>

namespace ghost::test {

/// A show without a picture, on a paused host that starts when it is first needed.
class Lab : public ::testing::Test, public SceneStudio {
public:
    void add_floor() { add("physics.collider", R"("shape": "plane")", "floor"); }
    std::string text(int fps = 60) const;

    McpClient& host();
    void run(int frames) { host().call("clock_step", {{"frames", frames}}); }
    /// `pin` is "node/input".
    void set(std::string_view pin, const Json& value);
    /// Runs one frame with the input true.
    void pulse(std::string_view pin);

    Json values(std::string_view pin) { return host().call("pin_get", {{"pin", pin}})["value"]; }
    double number(std::string_view pin, std::size_t index = 0) { return values(pin).at(index); }
    glm::dvec3 point(std::string_view pin, std::size_t index = 0);
    /// Empty if it has none.
    std::string error(std::string_view node);

private:
    std::optional<McpClient> host_;
};

} // namespace ghost::test
