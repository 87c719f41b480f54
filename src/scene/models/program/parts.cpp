#include "scene/models/program/parts.hpp"

#include "scene/limits.hpp"

#include <glm/gtc/color_space.hpp>

#include <algorithm>

namespace ghost::scene::importing {
namespace {

using Halves = std::array<std::array<std::uint16_t, 4>, 2>; ///< A Skin: the joints, and their weights.

template <typename To, typename From>
std::vector<To> converted(const From* values, std::size_t count, auto convert) {
    std::vector<To> list(values == nullptr ? 0 : count);
    std::transform(values, values + list.size(), list.begin(), convert);
    return list;
}

MeshData surface_of(const aiMesh& mesh, bool is_gltf) {
    const std::size_t count = mesh.mNumVertices;
    const auto point = [](const aiVector3D& v) { return to_glm(v); };
    const auto uv = [](const aiVector3D& v) { return glm::vec2(v.x, 1 - v.y); };
    const auto color = [&](const aiColor4D& c) {
        return is_gltf ? std::bit_cast<glm::vec4>(c) : glm::convertSRGBToLinear(std::bit_cast<glm::vec4>(c));
    };
    MeshData data{.positions = converted<glm::vec3>(mesh.mVertices, count, point),
                  .normals = converted<glm::vec3>(mesh.mNormals, count, point),
                  .uvs = converted<glm::vec2>(mesh.mTextureCoords[0], count, uv),
                  .second_uvs = converted<glm::vec2>(mesh.mTextureCoords[1], count, uv),
                  .colors = converted<glm::vec4>(mesh.mColors[0], count, color),
                  .flat = !mesh.HasNormals()};
    for (std::size_t at = 0; at < count && mesh.HasNormals() && mesh.HasTangentsAndBitangents(); ++at) {
        const glm::vec3 tangent = to_glm(mesh.mTangents[at]);
        data.tangents.emplace_back(tangent,
                                   glm::dot(glm::cross(data.normals[at], tangent), to_glm(mesh.mBitangents[at])));
    }
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        data.indices.append_range(std::span(face.mIndices, face.mNumIndices == 3 ? 3 : 0));
    }
    return data;
}

void add_morphs(const aiMesh& mesh, MeshData& data, ModelFile::Mesh& made) {
    for (const aiAnimMesh* target : std::span(mesh.mAnimMeshes, mesh.mNumAnimMeshes)) {
        made.weights.push_back(target->mWeight);
        float& reach = made.reaches.emplace_back(0.0F);
        for (std::size_t at = 0; at < data.positions.size(); ++at) {
            const auto change = [&](const aiVector3D* to, const std::vector<glm::vec3>& from) {
                return to != nullptr && at < target->mNumVertices && !from.empty() ? to_glm(to[at]) - from[at]
                                                                                   : glm::vec3(0);
            };
            reach = std::max(reach, glm::length(change(target->mVertices, data.positions)));
            data.morphs.push_back({std::bit_cast<vec3>(change(target->mVertices, data.positions)),
                                   std::bit_cast<vec3>(change(target->mNormals, data.normals))});
        }
    }
}

/// Each vertex keeps its four heaviest joints. One with none follows the mesh's own node.
void add_skin(const Import& import, const aiMesh& mesh, std::uint32_t own_node, MeshData& data, ModelFile::Mesh& made) {
    struct Pull {
        float weight = 0;
        std::uint32_t bone = 0;
    };
    std::vector<std::array<Pull, 4>> pulls(data.positions.size());
    for (std::uint32_t bone = 0; bone < mesh.mNumBones; ++bone) {
        for (const aiVertexWeight& each : std::span(mesh.mBones[bone]->mWeights, mesh.mBones[bone]->mNumWeights)) {
            Pull& lightest = *std::ranges::min_element(pulls.at(each.mVertexId), {}, &Pull::weight);
            lightest = each.mWeight > lightest.weight ? Pull{each.mWeight, bone} : lightest;
        }
    }
    std::map<std::uint32_t, std::uint16_t> numbers;
    std::vector<std::pair<glm::vec3, glm::vec3>> boxes;
    const auto joint_of = [&](std::uint32_t bone, glm::vec3 position) {
        const auto [known, added] = numbers.try_emplace(bone, static_cast<std::uint16_t>(numbers.size()));
        if (added && numbers.size() > UINT16_MAX) {
            fail("a mesh has more than {} joints", UINT16_MAX);
        }
        if (added) {
            const auto node = bone == absent ? import.nodes.end() : import.nodes.find(mesh.mBones[bone]->mName.C_Str());
            made.joints.push_back(node == import.nodes.end()
                                      ? ModelFile::Joint{own_node, glm::mat4(1)}
                                      : ModelFile::Joint{node->second, to_glm(mesh.mBones[bone]->mOffsetMatrix)});
            boxes.emplace_back(position, position);
        }
        auto& [low, high] = boxes[known->second];
        low = glm::min(low, position);
        high = glm::max(high, position);
        return known->second;
    };
    for (std::size_t at = 0; at < pulls.size(); ++at) {
        std::ranges::sort(pulls[at], std::greater(), &Pull::weight);
        pulls[at][0] = pulls[at][0].weight > 0 ? pulls[at][0] : Pull{1, absent};
        Halves skin{};
        for (std::size_t part = 0; part < 4 && pulls[at][part].weight > 0; ++part) {
            skin[0][part] = joint_of(pulls[at][part].bone, data.positions[at]);
            skin[1][part] =
                static_cast<std::uint16_t>(std::lround(pulls[at][part].weight / pulls[at][0].weight * UINT16_MAX));
        }
        data.skin.push_back(std::bit_cast<Skin>(skin));
    }
    for (std::size_t joint = 0; joint < boxes.size(); ++joint) {
        const auto [low, high] = boxes[joint];
        made.joints[joint].sphere = {(low + high) * 0.5F, glm::distance(low, high) * 0.5F};
    }
}

} // namespace

void add_parts(Import& import) {
    ModelFile& model = import.model;
    std::vector<std::pair<const aiNode*, std::uint32_t>> found{{import.scene.mRootNode, absent}};
    for (std::uint32_t index = 0; index < found.size(); ++index) {
        const auto [node, parent] = found[index];
        aiVector3D scale;
        aiQuaternion rotation;
        aiVector3D position;
        node->mTransformation.Decompose(scale, rotation, position);
        model.nodes.push_back({parent, to_glm(node->mTransformation), to_glm(position),
                               glm::quat(rotation.w, rotation.x, rotation.y, rotation.z), to_glm(scale)});
        import.nodes.emplace(node->mName.C_Str(), index);
        for (const aiNode* child : std::span(node->mChildren, node->mNumChildren)) {
            found.emplace_back(child, index);
        }
    }
    std::map<unsigned, std::uint32_t> meshes;
    std::uint64_t triangles = 0;
    for (std::uint32_t index = 0; index < found.size(); ++index) {
        for (const unsigned number : std::span(found[index].first->mMeshes, found[index].first->mNumMeshes)) {
            const aiMesh& mesh = *import.scene.mMeshes[number];
            if ((mesh.mPrimitiveTypes & aiPrimitiveType_TRIANGLE) == 0 || !mesh.HasPositions()) {
                continue;
            }
            const auto [known, added] = meshes.try_emplace(number, static_cast<std::uint32_t>(meshes.size()));
            if (added) {
                triangles += mesh.mNumFaces;
                if (triangles > limits::model_triangles) {
                    fail("it has more than {} triangles", limits::model_triangles);
                }
                MeshData& data = import.meshes.emplace_back(surface_of(mesh, import.is_gltf));
                ModelFile::Mesh& made = model.meshes.emplace_back(Geometry(), mesh.mMaterialIndex);
                add_morphs(mesh, data, made);
                if (mesh.HasBones()) {
                    add_skin(import, mesh, index, data, made);
                }
            }
            model.parts.push_back({index, known->second, static_cast<std::uint32_t>(model.weights.size())});
            model.weights.append_range(model.meshes[known->second].weights);
        }
    }
    if (model.parts.empty()) {
        fail("it has no triangles");
    }
}

MeshData at_rest(const Import& import, const ModelFile::Part& part, std::span<const glm::mat4> worlds) {
    const MeshData& mesh = import.meshes[part.mesh];
    const ModelFile::Mesh& made = import.model.meshes[part.mesh];
    MeshData moved{mesh.positions, mesh.normals, {}, mesh.uvs, {}, mesh.colors, mesh.indices};
    moved.flat = mesh.flat;
    glm::mat4 world = worlds[part.node];
    glm::mat3 for_normals = glm::inverse(glm::transpose(glm::mat3(world)));
    for (std::size_t at = 0; at < moved.positions.size(); ++at) {
        for (std::size_t target = 0; target < made.weights.size(); ++target) {
            const Morph& morph = mesh.morphs[(target * mesh.positions.size()) + at];
            moved.positions[at] += std::bit_cast<glm::vec3>(morph.position) * made.weights[target];
        }
        if (!mesh.skin.empty()) {
            const auto [joints, weights] = std::bit_cast<Halves>(mesh.skin[at]);
            world = glm::mat4(0);
            for (std::size_t each = 0; each < 4; ++each) {
                const ModelFile::Joint& joint = made.joints[joints[each]];
                world += worlds[joint.node] * joint.unbind * static_cast<float>(weights[each]);
            }
            world /= world[3][3];
            for_normals = glm::inverse(glm::transpose(glm::mat3(world)));
        }
        moved.positions[at] = world * glm::vec4(moved.positions[at], 1);
        if (!moved.normals.empty()) {
            moved.normals[at] = for_normals * moved.normals[at];
        }
    }
    if (glm::determinant(world) < 0) {
        std::ranges::reverse(moved.indices);
    }
    return moved;
}

} // namespace ghost::scene::importing
