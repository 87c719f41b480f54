#include "physics/gpu/hulls.hpp"

#include "base/error.hpp"
#include "physics/convex.hpp"
#include "scene/meshes.hpp"

#include <glm/geometric.hpp>

#include <bit>

namespace ghost::physics::device {
namespace {

using Point = glm::dvec3;

static_assert(hull_vertices == Convex::most_points);

vec3 narrow(Point point) { return std::bit_cast<vec3>(glm::vec3(point)); }

void add_face(Hull& hull, const Convex::Face& face, Point halves, std::map<std::pair<uint, uint>, uint>& open_edges) {
    const uint number = hull.face_count++;
    const std::size_t corners = face.corners.size();
    const std::size_t sides = std::min<std::size_t>(corners, hull_sides);
    hull.faces[number] = std::bit_cast<vec4>(glm::vec4(glm::normalize(face.normal * halves), sides));
    std::array<std::uint8_t, hull_sides> loop{};
    for (std::size_t side = 0; side < hull_sides; ++side) {
        loop[side] = static_cast<std::uint8_t>(face.corners[side % sides * corners / sides]);
    }
    hull.loops[number] = std::bit_cast<uvec2>(loop);
    for (std::size_t side = 0; side < corners; ++side) {
        const uint from = face.corners[side];
        const uint to = face.corners[(side + 1) % corners];
        if (const auto twin = open_edges.find({to, from}); twin != open_edges.end() && hull.edge_count < hull_edges) {
            hull.edges[hull.edge_count++] = from | (to << 8) | (number << 16) | (twin->second << 24);
        }
        open_edges[{from, to}] = number;
    }
}

Hull pack(const Convex& convex) {
    const auto& [points, faces, center, squares] = convex;
    Point halves(0);
    for (const Point& point : points) {
        halves = glm::max(halves, glm::abs(point - center));
    }
    Hull hull{.center = narrow(center), .halves = narrow(halves), .squares = narrow(squares / (halves * halves))};
    for (const Point& point : points) {
        hull.vertices[hull.vertex_count++] = narrow((point - center) / halves);
    }
    std::map<std::pair<uint, uint>, uint> open_edges;
    for (const Convex::Face& face : faces) {
        if (hull.face_count < hull_faces) {
            add_face(hull, face, halves, open_edges);
        }
    }
    return hull;
}

} // namespace

Hulls::Hulls(gpu::Gpu& gpu, const scene::Meshes& meshes) : table(gpu, gpu::Label("physics.hulls")), meshes_(meshes) {
    std::vector<Point> corners;
    corners.reserve(8);
    for (int corner = 0; corner < 8; ++corner) {
        corners.push_back(Point(corner & 1, (corner >> 1) & 1, corner >> 2) - 0.5);
    }
    table.set(0, pack(Convex(corners)));
}

void Hulls::follow(Source& source) {
    if (const Surface surface = surface_of(meshes_, source.mesh);
        surface.geometry && surface.geometry != source.geometry.lock() && !source.coming.valid()) {
        source.geometry = surface.geometry;
        source.coming = std::async(hurried ? std::launch::async : std::launch::deferred,
                                   [surface] { return pack(Convex(surface.vertices)); });
    }
    if (!source.coming.valid() ||
        (hurried && source.coming.wait_for(std::chrono::seconds(0)) == std::future_status::timeout)) {
        return;
    }
    source.version = ++version;
    source.failure.clear();
    try {
        table.set(source.number, source.coming.get());
    } catch (const Error& error) {
        source.failure = error.what();
    }
}

Hulls::Found Hulls::find(scene::MeshHandle mesh) {
    if (!meshes_.geometry(mesh)) {
        return {};
    }
    Source& source = sources_.try_emplace(mesh.index, static_cast<std::uint32_t>(sources_.size() + 1)).first->second;
    if (source.mesh != mesh) {
        source = {source.number, mesh};
    }
    follow(source);
    if (!hurried) { // What it has just waited for may have been an older shape.
        follow(source);
    }
    if (!source.failure.empty()) {
        fail("{}", source.failure);
    }
    return source.version != 0 ? Found{source.number, false, source.version} : Found{.pending = true};
}

} // namespace ghost::physics::device
