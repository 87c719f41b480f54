#pragma once

#include "base/archive.hpp"
#include "scene/records.h"

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <cstddef>
#include <vector>

namespace ghost::scene {

/// Triangles as they are made or read. Each list of vertex data is as long as `positions`, or else empty.
struct MeshData {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;  ///< Without them it is smooth wherever triangles share a vertex.
    std::vector<glm::vec4> tangents; ///< As in glTF.
    std::vector<glm::vec2> uvs;      ///< From the top left of a texture.
    std::vector<glm::vec2> second_uvs;
    std::vector<glm::vec4> colors;      ///< Linear.
    std::vector<std::uint32_t> indices; ///< Anticlockwise from the front.
    std::vector<Skin> skin;
    std::vector<Morph> morphs; ///< Target after target.
    bool flat = false;
    bool simplified = true; ///< Whether it may have levels of detail.
};

/// A mesh as the GPU takes it: meshlets, at several levels of detail, over vertices that keep their numbers.
struct Geometry {
    Geometry() = default;
    /// Takes some time, so it is for a background thread. Throws Error for a bad index, or past the limit.
    /// Triangles with a corner that is not finite are left out.
    explicit Geometry(MeshData mesh);

    std::vector<std::byte> bytes;
    MeshRecord record{};              ///< Its addresses count from the start of `bytes`.
    std::uint32_t triangle_count = 0; ///< Of all levels together.
    Address skin = 0;                 ///< These two likewise.
    Address morphs = 0;
};
GHOST_MEMBERS(Geometry, bytes, record, triangle_count, skin, morphs)

} // namespace ghost::scene
