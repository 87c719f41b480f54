#include "scene/primitives.hpp"

#include <cmath>
#include <numbers>

namespace ghost::scene::primitives {
namespace {

constexpr float turn = 2 * std::numbers::pi_v<float>;

struct Corner {
    glm::vec3 position;
    glm::vec3 normal;
    glm::vec2 uv;
};

float share(std::uint32_t at, std::uint32_t of) { return static_cast<float>(at) / static_cast<float>(of); }

/// Exactly the same at 0 and at 1, so that a seam closes.
glm::vec2 around(std::uint32_t at, std::uint32_t of) {
    const float angle = turn * share(at % of, of);
    return {std::sin(angle), std::cos(angle)};
}

/// Adds a sheet of cells. Seen from its front, columns run to the right and rows down.
void add_grid(MeshData& mesh, std::uint32_t columns, std::uint32_t rows, const auto& corner_at) {
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    for (std::uint32_t row = 0; row <= rows; ++row) {
        for (std::uint32_t column = 0; column <= columns; ++column) {
            const Corner corner = corner_at(column, row);
            mesh.positions.push_back(corner.position + 0.0F); // Turns -0 into 0.
            mesh.normals.push_back(corner.normal);
            mesh.uvs.push_back(corner.uv);
        }
    }
    const auto add = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
        const auto& at = mesh.positions;
        if (at[a] != at[b] && at[b] != at[c] && at[c] != at[a]) {
            mesh.indices.append_range(std::array{a, b, c});
        }
    };
    for (std::uint32_t row = 0; row < rows; ++row) {
        for (std::uint32_t column = 0; column < columns; ++column) {
            const std::uint32_t top = first + (row * (columns + 1)) + column;
            const std::uint32_t bottom = top + columns + 1;
            add(top, bottom, top + 1);
            add(top + 1, bottom, bottom + 1);
        }
    }
}

/// A point of an outline that is turned about the y axis. x is the distance from that.
struct Outline {
    glm::vec2 point;
    glm::vec2 normal;
    float v;
};

/// The outline runs down the outside. The middle of the texture faces +z.
void add_turned(MeshData& mesh, std::uint32_t segments, std::uint32_t rows, const auto& outline_at) {
    add_grid(mesh, segments, rows, [&](std::uint32_t column, std::uint32_t row) {
        const Outline outline = outline_at(row);
        const glm::vec2 out = -around(column, segments);
        const auto turned = [&](glm::vec2 flat) { return glm::vec3(out.x * flat.x, flat.y, out.y * flat.x); };
        return Corner{turned(outline.point), turned(outline.normal), {share(column, segments), outline.v}};
    });
}

/// From the top of a circle to its bottom, and exactly on the axis at both.
glm::vec2 down_half_circle(std::uint32_t at, std::uint32_t of) {
    return at == of ? glm::vec2(0, -1) : around(at, 2 * of);
}

void add_cap(MeshData& mesh, float radius, float y, bool top, std::uint32_t segments) {
    const std::size_t first = mesh.positions.size();
    add_turned(mesh, segments, 1,
               [&](std::uint32_t row) { return Outline{{(row == 1) == top ? radius : 0, y}, {0, top ? 1 : -1}, 0}; });
    for (std::size_t at = first; at < mesh.positions.size() && radius != 0; ++at) {
        const glm::vec3 point = mesh.positions[at];
        mesh.uvs[at] = (glm::vec2(point.x, top ? point.z : -point.z) / (2 * radius)) + 0.5F;
    }
}

} // namespace

MeshData box(glm::vec3 size) {
    constexpr glm::vec3 x(1, 0, 0);
    constexpr glm::vec3 y(0, 1, 0);
    constexpr glm::vec3 z(0, 0, 1);
    MeshData mesh;
    for (const std::array<glm::vec3, 3>& face : {std::array{x, -z, y}, std::array{-x, z, y}, std::array{y, x, -z},
                                                 std::array{-y, x, z}, std::array{z, x, y}, std::array{-z, -x, y}}) {
        add_grid(mesh, 1, 1, [&](std::uint32_t column, std::uint32_t row) {
            const auto [normal, right, up] = face;
            const glm::vec2 uv(column, row);
            return Corner{((normal * 0.5F) + (right * (uv.x - 0.5F)) - (up * (uv.y - 0.5F))) * size, normal, uv};
        });
    }
    return mesh;
}

MeshData plane(glm::vec2 size, std::uint32_t columns, std::uint32_t rows) {
    MeshData mesh;
    add_grid(mesh, columns, rows, [&](std::uint32_t column, std::uint32_t row) {
        const glm::vec2 uv(share(column, columns), share(row, rows));
        return Corner{{(uv.x - 0.5F) * size.x, 0, (uv.y - 0.5F) * size.y}, {0, 1, 0}, uv};
    });
    return mesh;
}

MeshData heightfield(glm::vec2 size, std::uint32_t columns, std::span<const float> heights) {
    MeshData mesh = plane(size, columns - 1, static_cast<std::uint32_t>(heights.size() / columns) - 1);
    for (std::size_t at = 0; at < mesh.positions.size(); ++at) {
        mesh.positions[at].y = heights[at];
    }
    mesh.normals.clear();
    return mesh;
}

MeshData sphere(float radius, std::uint32_t segments, std::uint32_t rings) {
    MeshData mesh;
    add_turned(mesh, segments, rings, [&](std::uint32_t row) {
        const glm::vec2 normal = down_half_circle(row, rings);
        return Outline{normal * radius, normal, share(row, rings)};
    });
    return mesh;
}

MeshData capsule(float radius, float height, std::uint32_t segments) {
    const std::uint32_t half = (segments + 3) / 4;
    MeshData mesh;
    add_turned(mesh, segments, (2 * half) + 1, [&](std::uint32_t row) {
        const bool upper = row <= half;
        const glm::vec2 normal = down_half_circle(upper ? row : row - 1, 2 * half);
        const glm::vec2 point = (normal * radius) + glm::vec2(0, upper ? height / 2 : -height / 2);
        return Outline{point, normal, 0.5F - (point.y / (height + (2 * radius)))};
    });
    return mesh;
}

MeshData cylinder(float bottom_radius, float top_radius, float height, std::uint32_t segments, std::uint32_t rings) {
    MeshData mesh;
    add_turned(mesh, segments, rings, [&](std::uint32_t row) {
        const float v = share(row, rings);
        return Outline{
            {std::lerp(top_radius, bottom_radius, v), (0.5F - v) * height}, {height, bottom_radius - top_radius}, v};
    });
    add_cap(mesh, top_radius, height / 2, true, segments);
    add_cap(mesh, bottom_radius, -height / 2, false, segments);
    return mesh;
}

MeshData torus(float radius, float tube_radius, std::uint32_t segments, std::uint32_t sides) {
    MeshData mesh;
    add_turned(mesh, segments, sides, [&](std::uint32_t row) {
        const glm::vec2 normal = around(row, sides);
        return Outline{(normal * tube_radius) + glm::vec2(radius, 0), normal, share(row, sides)};
    });
    return mesh;
}

MeshData sprite() {
    return {.positions = {{-0.5, 0.5, 0}, {-0.5, -0.5, 0}, {0.5, -0.5, 0}, {0.5, 0.5, 0}},
            .uvs = {{0, 0}, {0, 1}, {1, 1}, {1, 0}},
            .indices = {0, 1, 2, 0, 2, 3},
            .flat = true};
}

} // namespace ghost::scene::primitives
