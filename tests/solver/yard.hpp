#pragma once

#include "loss/faulty.hpp"

#include <glm/vec3.hpp>

namespace ghost::test {

/// A show with these nodes, which are JSON members, and a plane called "floor". In them, `@name` is a wire.
std::string yard_show(std::string_view nodes, std::string_view settings = R"("fps": 60)");

/// Plays one, held.
struct Yard : Faulty {
    explicit Yard(std::string_view nodes) : Faulty(yard_show(nodes)) {}

    Json pin(std::string_view name) { return client.call("pin_get", {{"pin", name}})["value"]; }
    std::vector<glm::dvec3> points(std::string_view name);
    void set(std::string_view node, std::string_view input, std::string_view value);
    using Faulty::set;
    /// Those of all nodes, as text.
    std::string errors() { return status()["errors"].dump(); }
};

} // namespace ghost::test
