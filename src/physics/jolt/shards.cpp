#include "physics/jolt/shards.hpp"

#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace ghost::physics::jolt {
namespace {

using Face = std::vector<glm::vec3>;

/// The points go round a spiral, at uneven depths.
glm::vec3 seed(std::uint32_t index, std::uint32_t count) {
    const auto turn = static_cast<float>(index);
    const float y = 1 - (((2 * turn) + 1) / static_cast<float>(count));
    const float ring = std::sqrt(1 - (y * y));
    const float depth = 0.2F + (0.2F * std::fmod(turn * 0.7548777F, 1.0F));
    return glm::vec3(ring * std::cos(turn * 2.3999632F), y, ring * std::sin(turn * 2.3999632F)) * depth;
}

/// Keeps what is behind a plane, and closes the cut.
void cut(std::vector<Face>& faces, glm::vec3 point, glm::vec3 normal) {
    Face cap;
    for (Face& face : faces) {
        Face kept;
        for (std::size_t at = 0; at < face.size(); ++at) {
            const glm::vec3 from = face[at];
            const glm::vec3 to = face[(at + 1) % face.size()];
            const float here = glm::dot(from - point, normal);
            const float there = glm::dot(to - point, normal);
            if (here <= 0) {
                kept.push_back(from);
            }
            if ((here <= 0) != (there <= 0)) {
                kept.push_back(glm::mix(from, to, here / (here - there)));
            }
            if (here <= 0 && there > 0) {
                cap.push_back(kept.back());
            }
        }
        face = std::move(kept);
    }
    if (cap.size() > 2) {
        const glm::vec3 middle =
            std::ranges::fold_left(cap, glm::vec3(0), std::plus()) / static_cast<float>(cap.size());
        const glm::vec3 across = cap[0] - middle;
        const glm::vec3 up = glm::cross(normal, across);
        std::ranges::sort(cap, {}, [&](glm::vec3 corner) {
            return std::atan2(glm::dot(corner - middle, up), glm::dot(corner - middle, across));
        });
        faces.push_back(std::move(cap));
    }
    std::erase_if(faces, [](const Face& face) { return face.size() < 3; });
}

/// Its share is its volume.
Shard shard_of(const std::vector<Face>& faces, glm::vec3 center) {
    Shard shard{{.flat = true, .simplified = false}, center, 0};
    for (const Face& face : faces) {
        const auto first = static_cast<std::uint32_t>(shard.mesh.positions.size());
        shard.mesh.positions.append_range(face);
        for (std::uint32_t at = 2; at < face.size(); ++at) {
            shard.mesh.indices.append_range(std::array{first, first + at - 1, first + at});
            shard.share += glm::dot(face[0], glm::cross(face[at - 1], face[at])) / 6;
        }
    }
    return shard;
}

std::vector<Shard> cells(const std::vector<Face>& outside, std::span<const glm::vec3> seeds, glm::vec3 center) {
    std::vector<Shard> shards;
    float volume = 0;
    for (const glm::vec3& own : seeds) {
        std::vector<Face> faces = outside;
        for (const glm::vec3& other : seeds) {
            if (&other != &own) {
                cut(faces, (own + other) / 2.0F, glm::normalize(other - own));
            }
        }
        volume += shards.emplace_back(shard_of(faces, own - center)).share;
    }
    std::ranges::for_each(shards, [volume](Shard& shard) { shard.share /= volume; });
    return shards;
}

} // namespace

std::vector<Shard> shatter(const scene::MeshData& whole, std::uint32_t pieces) {
    std::vector<Face> outside;
    for (std::size_t at = 0; at < whole.indices.size(); at += 3) {
        const auto corner = [&](std::size_t which) { return whole.positions[whole.indices[at + which]]; };
        outside.push_back({corner(0), corner(1), corner(2)});
    }
    std::vector<glm::vec3> seeds(pieces);
    for (std::uint32_t piece = 0; piece < pieces; ++piece) {
        seeds[piece] = seed(piece, pieces);
    }
    return cells(outside, seeds, glm::vec3(0));
}

std::vector<Shard> shatter(const Convex& whole, std::uint32_t pieces) {
    std::vector<Face> outside;
    outside.reserve(whole.faces.size());
    for (const Convex::Face& face : whole.faces) {
        outside.emplace_back(std::from_range, face.corners | std::views::transform([&](std::uint32_t corner) {
                                                  return glm::vec3(whole.points[corner]);
                                              }));
    }
    // The seeds are stretched as it is, and each lies as far towards its surface as it would in the ball.
    std::vector<glm::vec3> seeds(pieces);
    for (std::uint32_t piece = 0; piece < pieces; ++piece) {
        const glm::dvec3 round = seed(piece, pieces);
        const glm::dvec3 way = round * glm::sqrt(whole.squares);
        double nearness = 0;
        for (const auto& [normal, corners] : whole.faces) {
            nearness =
                std::max(nearness, glm::dot(way, normal) / glm::dot(whole.points[corners[0]] - whole.center, normal));
        }
        seeds[piece] = whole.center + (way * (2 * glm::length(round) / nearness));
    }
    return cells(outside, seeds, whole.center);
}

} // namespace ghost::physics::jolt
