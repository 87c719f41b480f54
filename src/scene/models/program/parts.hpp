#pragma once

#include "scene/models/model_file.hpp"
#include "scene/models/program/folder.hpp"

#include <assimp/scene.h>

#include <bit>
#include <map>
#include <span>

/// From Assimp's scene to a ModelFile. Each throws Error.
namespace ghost::scene::importing {

struct Import {
    const aiScene& scene;
    const Folder& folder;
    bool is_gltf;
    ModelFile model;
    std::map<std::string, std::uint32_t, std::less<>> nodes; ///< By name.
    std::vector<MeshData> meshes;                            ///< The model's, before they are geometries.
};

inline glm::vec3 to_glm(const aiVector3D& v) { return {v.x, v.y, v.z}; }
inline glm::mat4 to_glm(const aiMatrix4x4& m) { return glm::transpose(std::bit_cast<glm::mat4>(m)); }

/// The nodes, the parts and their meshes.
void add_parts(Import& import);
/// Where a part's vertices are, in the model's space and at rest.
MeshData at_rest(const Import& import, const ModelFile::Part& part, std::span<const glm::mat4> worlds);

void add_materials(Import& import);
void add_clips(Import& import);

} // namespace ghost::scene::importing
