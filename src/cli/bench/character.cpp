#include "cli/bench/character.hpp"

#include "base/files.hpp"
#include "base/json.hpp"
#include "scene/primitives.hpp"

#include <glm/common.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <nlohmann/json.hpp>

namespace ghost::cli::bench {

void write_character(const std::filesystem::path& folder) {
    constexpr float middle = 0.9F;
    scene::MeshData mesh = scene::primitives::cylinder(0.25F, 0.15F, 2 * middle, 16, 17);
    std::vector<std::array<std::uint8_t, 4>> joints(mesh.positions.size(), {0, 1, 0, 0});
    std::vector<glm::vec4> weights;
    for (glm::vec3& position : mesh.positions) {
        const float upper = glm::smoothstep(-0.4F, 0.4F, position.y);
        weights.emplace_back(1 - upper, upper, 0, 0);
        position.y += middle;
    }
    Json gltf = Json::parse(R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"mesh": 0, "skin": 0}, {"children": [2]}, {"translation": [0, 0.9, 0]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.9, 0.5, 0.2, 1], "metallicFactor": 0}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1, "JOINTS_0": 2, "WEIGHTS_0": 3},
                                    "indices": 4, "material": 0}]}],
        "skins": [{"joints": [1, 2], "inverseBindMatrices": 5}],
        "animations": [{"samplers": [{"input": 6, "output": 7}],
                        "channels": [{"sampler": 0, "target": {"node": 2, "path": "rotation"}}]}]})");
    std::string buffer;
    const auto add = [&](const auto& list, std::string_view type, int component) {
        const std::span bytes = std::as_bytes(std::span(list));
        gltf["accessors"].push_back({{"bufferView", gltf["bufferViews"].size()},
                                     {"componentType", component},
                                     {"count", list.size()},
                                     {"type", type}});
        gltf["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", bytes.size()}});
        buffer.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    };
    constexpr int byte = 5121;
    constexpr int word = 5125;
    constexpr int real = 5126;
    gltf["accessors"] = gltf["bufferViews"] = Json::array();
    add(mesh.positions, "VEC3", real);
    add(mesh.normals, "VEC3", real);
    add(joints, "VEC4", byte);
    add(weights, "VEC4", real);
    add(mesh.indices, "SCALAR", word);
    add(std::array{glm::mat4(1), glm::translate(glm::mat4(1), {0, -middle, 0})}, "MAT4", real);
    add(std::array{0.0F, 0.5F, 1.0F}, "SCALAR", real);
    add(std::array{glm::vec4(0, 0, 0.6, 0.8), glm::vec4(0, 0, -0.6, 0.8), glm::vec4(0, 0, 0.6, 0.8)}, "VEC4", real);
    gltf["buffers"] = {{{"uri", "character.bin"}, {"byteLength", buffer.size()}}};
    write_file(folder / "character.bin", buffer, Durability::crash);
    write_file(folder / character_file, gltf.dump(), Durability::crash);
}

} // namespace ghost::cli::bench
