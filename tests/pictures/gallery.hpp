#pragma once

#include "support/program.hpp"

#include <glm/glm.hpp>

#include <functional>
#include <optional>

namespace ghost::test {

/// A pixel's centre, in the two ways that nodes count.
struct Spot {
    glm::dvec2 uv;       ///< From the top left.
    glm::dvec2 position; ///< In heights from the centre, y up.
};

/// sRGB with straight alpha.
using Paint = glm::dvec4;

/// A node, and what it should give. Nothing where that is too close to an edge to say.
struct Exhibit {
    std::string type;
    std::string inputs; ///< JSON members, in which @name is a wire.
    std::function<std::optional<Paint>(Spot)> expected;
    double tolerance = 1; ///< In 8-bit levels.
};

constexpr Size gallery_size{64, 32};

/// Shows each exhibit for one frame of one show. `others` holds more nodes, as JSON members. The node `ramp` is always
/// there, and gives `ramp(uv)`.
std::vector<io::Picture> render_gallery(std::span<const Exhibit> exhibits, std::string_view others = "",
                                        std::vector<std::string> options = {});
/// Also checks every pixel.
void expect_gallery(const std::vector<Exhibit>& exhibits, std::string_view others = "");

/// Opaque and smooth: red rises to the right and green upwards. Edges clamp.
Paint ramp(glm::dvec2 uv);
Paint ramp_at(glm::dvec2 position);

glm::dvec3 decoded(glm::dvec3 code);
glm::dvec3 encoded(glm::dvec3 light);
double luma(glm::dvec3 color);

} // namespace ghost::test
