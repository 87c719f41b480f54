#include "scene/geometry.hpp"

#include "base/error.hpp"
#include "scene/limits.hpp"

#include <glm/geometric.hpp>
#include <glm/packing.hpp>
#include <meshoptimizer.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

namespace ghost::scene {
namespace {

using Indices = std::vector<std::uint32_t>;

constexpr std::size_t most_lods = 20;
constexpr std::size_t fewest_triangles = 24; ///< A mesh with no more than this is not simplified further.

bool is_finite(const glm::vec3& v) { return std::abs(v.x) + std::abs(v.y) + std::abs(v.z) < 1e18F; }

void check(MeshData& mesh) {
    if (mesh.indices.size() / 3 > limits::mesh_triangles) {
        fail("the mesh has {} triangles, over the limit of {}", mesh.indices.size() / 3, limits::mesh_triangles);
    }
    std::size_t kept = 0;
    for (std::size_t at = 0; at + 2 < mesh.indices.size(); at += 3) {
        const std::array corners{mesh.indices[at], mesh.indices[at + 1], mesh.indices[at + 2]};
        if (std::ranges::max(corners) >= mesh.positions.size()) {
            fail("triangle {} names vertex {}, and there are {}", at / 3, std::ranges::max(corners),
                 mesh.positions.size());
        }
        if (std::ranges::all_of(corners, [&](std::uint32_t index) { return is_finite(mesh.positions[index]); })) {
            std::ranges::copy(corners, &mesh.indices[kept]);
            kept += 3;
        }
    }
    mesh.indices.resize(kept);
    std::ranges::replace_if(mesh.positions, std::not_fn(is_finite),
                            kept == 0 ? glm::vec3(0) : mesh.positions[mesh.indices[0]]);
}

void make_normals(MeshData& mesh) {
    if (mesh.normals.empty()) {
        mesh.normals.assign(mesh.positions.size(), glm::vec3(0));
        for (std::size_t at = 0; at < mesh.indices.size(); at += 3) {
            const auto corner = [&](std::size_t which) { return mesh.positions[mesh.indices[at + which]]; };
            const glm::vec3 area = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
            for (std::size_t which = 0; which < 3; ++which) {
                mesh.normals[mesh.indices[at + which]] += area;
            }
        }
    }
    for (glm::vec3& normal : mesh.normals) {
        normal = std::isnormal(glm::dot(normal, normal)) ? glm::normalize(normal) : glm::vec3(0, 1, 0);
    }
}

std::uint32_t pack_direction(glm::vec3 v) {
    v /= std::abs(v.x) + std::abs(v.y) + std::abs(v.z);
    const auto fold = [](float own, float other) { return (1 - std::abs(other)) * (own >= 0 ? 1.0F : -1.0F); };
    return glm::packSnorm2x16(v.z >= 0 ? glm::vec2(v) : glm::vec2(fold(v.x, v.y), fold(v.y, v.x)));
}

Attributes attributes_of(const MeshData& mesh, std::size_t vertex) {
    const auto uv = [&](const std::vector<glm::vec2>& list) {
        return list.empty() ? vec2{} : vec2{list[vertex].x, list[vertex].y};
    };
    Attributes attributes{uv(mesh.uvs), uv(mesh.second_uvs), 0, UINT32_MAX};
    if (const glm::vec4 tangent = mesh.tangents.empty() ? glm::vec4(0) : mesh.tangents[vertex];
        std::isnormal(glm::length(glm::vec3(tangent)))) {
        attributes.tangent = (pack_direction(tangent) & ~1U) | 2U | (tangent.w < 0 ? 1U : 0U);
    }
    if (!mesh.colors.empty()) {
        attributes.color = glm::packUnorm4x8(glm::sqrt(glm::max(glm::vec4(0), mesh.colors[vertex])));
    }
    return attributes;
}

/// Every edge is matched by one that runs the other way, so a sum over them of anything odd is 0.
bool has_no_rim(const MeshData& mesh) {
    Indices welded(mesh.positions.size());
    meshopt_generatePositionRemap(welded.data(), &mesh.positions[0].x, welded.size(), sizeof(glm::vec3));
    const auto mix = [](std::uint64_t from, std::uint64_t to) {
        const std::uint64_t product = ((from << 32) | to) * 0x9e3779b97f4a7c15;
        return (product ^ (product >> 29)) * 0xbf58476d1ce4e5b9;
    };
    std::uint64_t sum = 0;
    for (std::size_t at = 0; at < mesh.indices.size(); ++at) {
        const std::uint32_t from = welded[mesh.indices[at]];
        const std::uint32_t to = welded[mesh.indices[at % 3 == 2 ? at - 2 : at + 1]];
        sum += mix(from, to) - mix(to, from);
    }
    return sum == 0;
}

/// The levels of detail, one after another.
struct Levels {
    void add(const MeshData& mesh, const Indices& indices, float error) {
        constexpr std::size_t most_vertices = std::size_t{3} * meshlet_triangles;
        constexpr float cone_weight = 0.25F;
        const float* positions = &mesh.positions[0].x;
        std::vector<meshopt_Meshlet> made(meshopt_buildMeshletsBound(indices.size(), most_vertices, meshlet_triangles));
        Indices vertices(indices.size());
        std::vector<unsigned char> corners(indices.size() + (4 * made.size()));
        made.resize(meshopt_buildMeshlets(made.data(), vertices.data(), corners.data(), indices.data(), indices.size(),
                                          positions, mesh.positions.size(), sizeof(glm::vec3), most_vertices,
                                          meshlet_triangles, cone_weight));
        lods.push_back({static_cast<uint>(meshlets.size()), static_cast<uint>(made.size()), error});
        for (const meshopt_Meshlet& one : made) {
            const meshopt_Bounds bounds =
                meshopt_computeMeshletBounds(&vertices[one.vertex_offset], &corners[one.triangle_offset],
                                             one.triangle_count, positions, mesh.positions.size(), sizeof(glm::vec3));
            const std::array cone{bounds.cone_axis_s8[0], bounds.cone_axis_s8[1], bounds.cone_axis_s8[2],
                                  bounds.cone_cutoff_s8};
            meshlets.push_back({sphere_of(bounds), std::bit_cast<uint>(cone), static_cast<uint>(triangles.size() / 3),
                                one.triangle_count});
            for (const unsigned char corner :
                 std::span(corners).subspan(one.triangle_offset, std::size_t{3} * one.triangle_count)) {
                triangles.push_back(vertices[one.vertex_offset + corner]);
            }
        }
    }

    static vec4 sphere_of(const meshopt_Bounds& bounds) {
        return {bounds.center[0], bounds.center[1], bounds.center[2], bounds.radius * 1.0001F};
    }

    std::vector<Lod> lods;
    std::vector<Meshlet> meshlets;
    Indices triangles;
};

/// How a sample bend moves each vertex, so that what only matters in motion is not simplified away.
glm::vec3 sway_of(const MeshData& mesh, std::size_t vertex, float scale) {
    const auto way = [](std::size_t number) {
        const auto along = [&](double step) {
            return static_cast<float>(std::fmod(step * static_cast<double>(number + 1), 1) - 0.5);
        };
        return glm::vec3(along(0.8191725134), along(0.6710436067), along(0.5497004779));
    };
    glm::vec3 sway(0);
    for (std::size_t part = 0; part < 4 && !mesh.skin.empty(); ++part) {
        const auto [joints, weights] = std::bit_cast<std::array<std::array<std::uint16_t, 4>, 2>>(mesh.skin[vertex]);
        sway += glm::cross(way(joints[part]), mesh.positions[vertex] - mesh.positions[0]) *
                (2 * static_cast<float>(weights[part]) / UINT16_MAX);
    }
    for (std::size_t at = vertex; at < mesh.morphs.size(); at += mesh.positions.size()) {
        sway += std::bit_cast<glm::vec3>(mesh.morphs[at].position) * (1 + way(at / mesh.positions.size()).x);
    }
    return is_finite(sway / scale) ? sway / scale : glm::vec3(0);
}

/// Each level has about half the triangles of the last. Bent normals and slid textures count towards its error.
Levels make_levels(const MeshData& mesh) {
    struct Looks {
        glm::vec3 normal;
        glm::vec2 uv;
        glm::vec3 color;
        glm::vec3 sway;
    };
    constexpr float normal = 0.1F;
    constexpr float uv = 0.5F;
    constexpr float color = 0.2F;
    constexpr std::array weights{normal, normal, normal, uv, uv, color, color, color, 1.0F, 1.0F, 1.0F};
    const std::size_t count = mesh.positions.size();
    const std::size_t attributes = weights.size() - (mesh.skin.empty() && mesh.morphs.empty() ? 3 : 0);
    const float* positions = &mesh.positions[0].x;
    const float scale = meshopt_simplifyScale(positions, count, sizeof(glm::vec3));
    std::vector<Looks> looks(count);
    for (std::size_t at = 0; at < count; ++at) {
        looks[at] = {mesh.normals[at], mesh.uvs.empty() || !is_finite({mesh.uvs[at], 0}) ? glm::vec2(0) : mesh.uvs[at],
                     mesh.colors.empty() || !is_finite(mesh.colors[at]) ? glm::vec3(0) : glm::vec3(mesh.colors[at]),
                     sway_of(mesh, at, scale)};
    }

    Levels levels;
    Indices indices = mesh.indices;
    float error = 0;
    for (bool shrank = true; shrank && levels.lods.size() < most_lods;) {
        levels.add(mesh, indices, error * scale);
        const std::size_t before = indices.size();
        if (before <= 3 * fewest_triangles || !mesh.simplified) {
            break;
        }
        float added = 0;
        indices.resize(meshopt_simplifyWithAttributes(
            indices.data(), indices.data(), before, positions, count, sizeof(glm::vec3), &looks[0].normal.x,
            sizeof(Looks), weights.data(), attributes, nullptr, before / 6 * 3, 0.5F,
            meshopt_SimplifyPermissive * (levels.lods.size() > 2 ? 1U : 0U), &added));
        error = std::hypot(error, added);
        shrank = !indices.empty() && indices.size() < before * 7 / 8;
    }
    return levels;
}

/// Halves the leaves along the longest side of their box, again and again.
void add_branches(std::vector<Branch>& tree, std::span<Branch> leaves) {
    const auto point = [](const vec3& v) { return std::bit_cast<glm::vec3>(v); };
    glm::vec3 low = point(leaves[0].low);
    glm::vec3 high = low;
    for (const Branch& leaf : leaves) {
        low = glm::min(low, point(leaf.low));
        high = glm::max(high, point(leaf.high));
    }
    tree.push_back({std::bit_cast<vec3>(low), static_cast<uint>(tree.size() + (2 * leaves.size()) - 1),
                    std::bit_cast<vec3>(high), leaves.size() == 1 ? leaves[0].meshlet : absent});
    if (leaves.size() > 1) {
        const glm::vec3 sides = high - low;
        const int axis = sides.x > std::max(sides.y, sides.z) ? 0 : sides.y > sides.z ? 1 : 2;
        const std::size_t half = leaves.size() / 2;
        std::ranges::nth_element(leaves, leaves.begin() + static_cast<std::ptrdiff_t>(half), {},
                                 [&](const Branch& leaf) { return point(leaf.low)[axis] + point(leaf.high)[axis]; });
        add_branches(tree, leaves.first(half));
        add_branches(tree, leaves.subspan(half));
    }
}

std::vector<Branch> make_tree(const MeshData& mesh, const Levels& levels) {
    std::vector<Branch> leaves;
    for (uint index = 0; index < levels.lods[0].meshlets; ++index) {
        const Meshlet& meshlet = levels.meshlets[index];
        glm::vec3 low(INFINITY);
        glm::vec3 high(-INFINITY);
        for (const std::uint32_t corner :
             std::span(levels.triangles)
                 .subspan(std::size_t{3} * meshlet.first_triangle, std::size_t{3} * meshlet.triangles)) {
            low = glm::min(low, mesh.positions[corner]);
            high = glm::max(high, mesh.positions[corner]);
        }
        leaves.push_back({std::bit_cast<vec3>(low), 0, std::bit_cast<vec3>(high), index});
    }
    std::vector<Branch> tree;
    add_branches(tree, leaves);
    return tree;
}

template <typename T>
Address add_list(std::vector<std::byte>& bytes, const std::vector<T>& list) {
    const Address address = bytes.size();
    bytes.append_range(std::as_bytes(std::span(list)));
    bytes.resize((bytes.size() + 15) / 16 * 16);
    return address;
}

} // namespace

Geometry::Geometry(MeshData mesh) {
    check(mesh);
    if (mesh.indices.empty()) {
        return;
    }
    make_normals(mesh);
    const Levels levels = make_levels(mesh);
    std::vector<Vertex> vertices;
    std::vector<Attributes> attributes;
    for (std::size_t at = 0; at < mesh.positions.size(); ++at) {
        vertices.push_back({std::bit_cast<vec3>(mesh.positions[at]), pack_direction(mesh.normals[at])});
        attributes.push_back(attributes_of(mesh, at));
        record.flags |= attributes.back().color != UINT32_MAX ? mesh_colored : 0;
    }
    bytes.reserve((vertices.size() * (sizeof(Vertex) + sizeof(Attributes))) + (levels.triangles.size() * 5) + 1024);
    record.vertices = add_list(bytes, vertices);
    record.attributes = add_list(bytes, attributes);
    record.triangles = add_list(bytes, levels.triangles);
    record.meshlets = add_list(bytes, levels.meshlets);
    record.lods = add_list(bytes, levels.lods);
    record.tree = add_list(bytes, make_tree(mesh, levels));
    skin = add_list(bytes, mesh.skin);
    morphs = add_list(bytes, mesh.morphs);
    record.vertex_count = static_cast<uint>(vertices.size());
    record.lod_count = static_cast<uint>(levels.lods.size());
    record.flags |= (has_no_rim(mesh) ? mesh_closed : 0) | (mesh.flat ? mesh_flat : 0);
    record.sphere = Levels::sphere_of(
        meshopt_computeSphereBounds(&mesh.positions[0].x, mesh.positions.size(), sizeof(glm::vec3), nullptr, 0));
    triangle_count = static_cast<std::uint32_t>(levels.triangles.size() / 3);
}

} // namespace ghost::scene
