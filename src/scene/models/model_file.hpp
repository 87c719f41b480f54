#pragma once

#include "base/size.hpp"
#include "scene/geometry.hpp"

#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>

#include <filesystem>
#include <string>

namespace ghost::scene {

/// What a model file is read as.
enum class Reading : std::uint8_t {
    scene,
    mesh,        ///< All its parts as one mesh, at rest.
    fitted_mesh, ///< And that centred, with a longest side of 1.
};

/// A model as the program ghostlight-models hands it over, whatever its format.
struct ModelFile {
    struct Node {
        std::uint32_t parent; ///< An earlier one, or `absent`.
        glm::mat4 matrix;     ///< At rest; and the same in parts, for a node that has tracks.
        glm::vec3 position;
        glm::quat rotation;
        glm::vec3 scale;
        bool has_tracks = false;
        bool moves = false; ///< It or one above it has.
    };

    struct Joint {
        std::uint32_t node;
        glm::mat4 unbind; ///< From the mesh's space to the node's.
        glm::vec4 sphere; ///< Around the vertices that it moves, in the mesh's.
    };

    struct Mesh {
        Geometry geometry;
        std::uint32_t material = 0;
        std::vector<Joint> joints;
        std::vector<float> weights; ///< Of its morph targets, at rest,
        std::vector<float> reaches; ///< and the farthest that each moves a vertex.
    };

    struct Part {
        std::uint32_t node;
        std::uint32_t mesh;
        std::uint32_t first_weight; ///< Among those of all parts.
    };

    struct Image {
        enum class Use : std::uint8_t { color, light, data }; ///< Only the first has alpha.

        Use use = Use::color;
        std::string name;
        std::string path; ///< Of its file, unless the model holds its bytes.
        std::string bytes;
    };

    struct Material {
        MaterialRecord record;
        std::array<std::uint32_t, map_count> images; ///< Or `absent`.
    };

    struct Track {
        enum class Target : std::uint8_t { position, rotation, scale, weights };
        enum class Curve : std::uint8_t { step, linear, cubic };

        Target target = Target::position;
        Curve curve = Curve::linear;
        std::uint32_t first = 0; ///< The node, or the first of the weights.
        std::uint32_t width = 0;
        std::vector<float> times; ///< Seconds. Never empty.
        /// `width` numbers for each, a rotation being x, y, z, w. A cubic's come between two tangents, as in glTF.
        std::vector<float> values;
    };

    struct Clip {
        std::string name;
        double seconds = 0;
        std::vector<Track> tracks;
    };

    std::vector<Node> nodes;
    std::vector<Mesh> meshes;
    std::vector<Part> parts;
    std::vector<Image> images;
    std::vector<Material> materials;
    std::vector<Clip> clips;
    std::vector<float> weights; ///< Of all parts, at rest.
    glm::vec3 low{0};           ///< Its bounds at rest.
    glm::vec3 high{0};
    std::string complaint; ///< What is missing from it.

    /// Centres it, and makes its longest side 1.
    glm::mat4 fitting() const;
};

/// What that program prints, even if it fails.
struct ModelReply {
    std::vector<std::string> needs; ///< The further files that it read or looked for.
    std::string error;
    ModelFile model;
};

GHOST_MEMBERS(ModelFile::Mesh, geometry, material, joints, weights, reaches)
GHOST_MEMBERS(ModelFile::Image, use, name, path, bytes)
GHOST_MEMBERS(ModelFile::Track, target, curve, first, width, times, values)
GHOST_MEMBERS(ModelFile::Clip, name, seconds, tracks)
GHOST_MEMBERS(ModelFile, nodes, meshes, parts, images, materials, clips, weights, low, high, complaint)
GHOST_MEMBERS(ModelReply, needs, error, model)

/// Runs that program, so that no file can crash, hang or exhaust this one, and keeps what it says in the disk cache.
ModelReply read_model(const std::filesystem::path& file, Reading reading);

} // namespace ghost::scene
