#include "engine/host.hpp"
#include "engine/watch/arguments.hpp"
#include "engine/watch/scenes.hpp"
#include "graph/element.hpp"

#define GLM_ENABLE_EXPERIMENTAL
#include <fmt/format.h>
#include <glm/gtx/intersect.hpp>

#include <algorithm>
#include <cstring>

/// Finds what a pixel of a 3D picture shows, on the CPU: bounding spheres on the frame thread, and triangles off it.
namespace ghost::engine {
namespace {

using scene::ObjectHandle;
using Matrix = glm::dmat4;
using Vector = glm::dvec3;

constexpr std::size_t most_instances = 200'000;
constexpr int most_depth = 128;

Matrix widen(const scene::Affine& affine) {
    const auto row = [](const auto& values) { return glm::dvec4(std::bit_cast<glm::vec4>(values)); };
    return glm::transpose(Matrix(row(affine.x), row(affine.y), row(affine.z), {0, 0, 0, 1}));
}

std::string json_of(Vector v) {
    const auto finite = [](double x) { return std::isfinite(x) ? x : 0.0; };
    return fmt::format("[{:.7g},{:.7g},{:.7g}]", finite(v.x), finite(v.y), finite(v.z));
}

/// The first output that carries each handle of a type, by the handle's index.
std::map<std::uint32_t, std::uint32_t> outputs_of(graph::Evaluator& evaluator, graph::Type type) {
    std::map<std::uint32_t, std::uint32_t> outputs;
    for (const std::uint32_t value : evaluator.handle_outputs()) {
        if (const graph::View view =
                evaluator.netlist().values[value].type == type ? evaluator.read(value) : graph::View{};
            view.count == 1 && graph::load<ObjectHandle>(view.words)) {
            outputs.emplace(graph::load<ObjectHandle>(view.words).index, value);
        }
    }
    return outputs;
}

/// Empty if no node puts it out, as with the parts of a model.
std::string_view name_of(graph::Evaluator& evaluator, ObjectHandle object) {
    const graph::Netlist& netlist = evaluator.netlist();
    for (const std::uint32_t value : object ? evaluator.handle_outputs() : std::span<const std::uint32_t>()) {
        if (netlist.values[value].type == graph::Type::object && evaluator.read(value).count == 1 &&
            graph::load<ObjectHandle>(evaluator.read(value).words) == object) {
            return netlist.path(netlist.nodes[netlist.values[value].node].entry);
        }
    }
    return "";
}

struct Step {
    ObjectHandle object;
    std::uint32_t element;
};

/// Visits every instance that the CPU knows the place of, with the way down to it, until `visit` returns false.
class Walk {
public:
    using Visit = std::function<bool(std::span<const Step> way, const Matrix& parent, const Matrix& world)>;

    Walk(const scene::Objects& objects, Visit visit) : objects_(objects), visit_(std::move(visit)) {}

    void down(std::span<const ObjectHandle> handles, const Matrix& parent) {
        for (const ObjectHandle handle : handles) {
            const scene::Objects::Object* object = objects_.find(handle);
            if (object == nullptr || handle.index >= objects_.table.records.size() || way_.size() > most_depth) {
                continue;
            }
            const scene::ObjectRecord& record = objects_.table.records[handle.index];
            const bool posed = (record.flags & scene::is_posed) != 0 && !way_.empty() && record.count != 0;
            const std::uint32_t first = posed ? way_.back().element % record.count : 0;
            const std::uint32_t end = (record.flags & scene::is_driven) != 0 ? 0 : (posed ? first + 1 : record.count);
            for (std::uint32_t element = first; element < end && left_ != 0; ++element) {
                const Matrix world = parent * widen(objects_.locals.records[record.first_local + element].transform);
                way_.push_back({handle, element});
                left_ = visit_(way_, parent, world) ? left_ - 1 : 0;
                down(object->children, world);
                way_.pop_back();
            }
        }
    }
    bool cut_short() const { return left_ == 0; }

private:
    const scene::Objects& objects_;
    Visit visit_;
    std::vector<Step> way_;
    std::size_t left_ = most_instances;
};

struct Candidate {
    std::vector<Step> way;
    Vector from; ///< The ray, in the mesh's own space.
    Vector along;
    double distance; ///< At which it enters the bounding sphere.
    std::uint32_t mesh;
    std::shared_ptr<const scene::Geometry> geometry;
    std::string node;
    std::uint32_t element = 0;
};

template <typename T>
T element_at(const scene::Geometry& geometry, std::uint64_t address, std::size_t index) {
    T value;
    std::memcpy(&value, geometry.bytes.data() + address + (index * sizeof(T)), sizeof(T));
    return value;
}

double distance_to_triangles(const Candidate& candidate) {
    const scene::Geometry& geometry = *candidate.geometry;
    const scene::MeshRecord& record = geometry.record;
    const auto finest = record.lod_count == 0 ? scene::Lod{} : element_at<scene::Lod>(geometry, record.lods, 0);
    const auto corner = [&](std::size_t index) {
        const auto vertex = element_at<std::uint32_t>(geometry, record.triangles, index);
        return Vector(std::bit_cast<glm::vec3>(element_at<scene::Vertex>(geometry, record.vertices, vertex).position));
    };
    double nearest = INFINITY;
    for (std::uint32_t index = 0; index < finest.meshlets; ++index) {
        const auto meshlet = element_at<scene::Meshlet>(geometry, record.meshlets, finest.first_meshlet + index);
        for (std::size_t at = meshlet.first_triangle; at < meshlet.first_triangle + meshlet.triangles; ++at) {
            glm::dvec2 within;
            if (double distance = 0;
                glm::intersectRayTriangle(candidate.from, candidate.along, corner(at * 3), corner((at * 3) + 1),
                                          corner((at * 3) + 2), within, distance) &&
                distance > 0) {
                nearest = std::min(nearest, distance);
            }
        }
    }
    return nearest;
}

/// Names each candidate after the lowest node on its way, and gives it its triangles if a node puts its mesh out.
void identify(Engine& engine, std::vector<Candidate>& candidates) {
    graph::Evaluator& evaluator = engine.evaluator();
    const graph::Netlist& netlist = evaluator.netlist();
    const auto objects = outputs_of(evaluator, graph::Type::object);
    const auto meshes = outputs_of(evaluator, graph::Type::mesh);
    for (Candidate& candidate : candidates) {
        for (const Step& step : candidate.way) {
            if (const auto named = objects.find(step.object.index); named != objects.end()) {
                candidate.node = netlist.path(netlist.nodes[netlist.values[named->second].node].entry);
                candidate.element = step.element;
            }
        }
        if (const auto mesh = meshes.find(candidate.mesh); mesh != meshes.end()) {
            candidate.geometry =
                engine.world().meshes.geometry(graph::load<scene::MeshHandle>(evaluator.read(mesh->second).words));
        }
    }
}

} // namespace

std::optional<Reply> describe_view(Host& host, const Call& call) {
    Engine& engine = host.engine();
    graph::Evaluator& evaluator = engine.evaluator();
    const Sight sight = sight_of(engine, call.string("node").value_or(""), call);
    std::string place = "null";
    if (const auto object = call.string("object");
        object && evaluator.netlist().has_output(*object) &&
        evaluator.netlist().values[evaluator.netlist().find_output(*object)].type == graph::Type::object) {
        const graph::View view = evaluator.read(evaluator.netlist().find_output(*object));
        const Step sought{view.count == 0 ? ObjectHandle{} : graph::load<ObjectHandle>(view.words),
                          static_cast<std::uint32_t>(call.integer("element").value_or(0))};
        Walk(engine.world().objects, [&](std::span<const Step> way, const Matrix& parent, const Matrix& world) {
            if (way.back().object == sought.object && way.back().element == sought.element) {
                place = fmt::format(R"({{"position":{},"axes":[{},{},{}]}})", json_of(world[3]), json_of(parent[0]),
                                    json_of(parent[1]), json_of(parent[2]));
            }
            return place == "null";
        }).down(sight.objects, Matrix(1));
    }
    const scene::Lens& lens = sight.lens;
    return Reply{fmt::format(R"({{"camera":{{"node":{},"position":{},"right":{},"up":{},"ahead":{},"distance":{},)"
                             R"("slope":{},"orthographic":{},"shift":[{},{}]}},"object":{}}})",
                             json_string(name_of(evaluator, sight.camera)), json_of(lens.to_world[3]),
                             json_of(lens.to_world[0]), json_of(lens.to_world[1]), json_of(-lens.to_world[2]),
                             lens.distance, lens.slope, lens.parallel, lens.shift.x, lens.shift.y, place)};
}

std::optional<Reply> pick(Host& host, const Call& call) {
    Engine& engine = host.engine();
    const Sight sight = sight_of(engine, call.string("node").value_or(""), call);
    const std::vector<double> at = numbers_of(call, "at", 2);
    const Size picture = host.picture_size();
    const double aspect = call.number("aspect").value_or(static_cast<double>(picture.width) / picture.height);
    const scene::Lens& lens = sight.lens;
    const glm::dvec2 side = (glm::dvec2((at[0] - 0.5) * aspect, 0.5 - at[1]) + lens.shift) * 2.0 * lens.slope;
    const Vector from = lens.to_world * glm::dvec4(lens.parallel ? side * lens.distance : glm::dvec2(0), 0, 1);
    const Vector along =
        glm::normalize(Vector(lens.to_world * glm::dvec4(lens.parallel ? glm::dvec2(0) : side, -1, 0)));

    const scene::World& world = engine.world();
    std::vector<Candidate> candidates;
    Walk walk(world.objects, [&](std::span<const Step> way, const Matrix& /*parent*/, const Matrix& placed) {
        const scene::ObjectRecord& record = world.objects.table.records[way.back().object.index];
        if ((record.flags & scene::is_shape) == 0 || record.mesh >= world.meshes.table.records.size()) {
            return true;
        }
        const glm::dvec4 sphere(std::bit_cast<glm::vec4>(world.meshes.table.records[record.mesh].sphere));
        const double radius =
            sphere.w * std::max({glm::length(placed[0]), glm::length(placed[1]), glm::length(placed[2])});
        const Vector to_center = Vector(placed * glm::dvec4(Vector(sphere), 1)) - from;
        const double middle = glm::dot(to_center, along);
        const double half = std::sqrt((radius * radius) - glm::dot(to_center, to_center) + (middle * middle));
        if (middle + half > 0) { // Never so for a miss, which is NaN.
            const Matrix back = glm::inverse(placed);
            candidates.push_back({{way.begin(), way.end()},
                                  back * glm::dvec4(from, 1),
                                  back * glm::dvec4(along, 0),
                                  middle - half > 0 ? middle - half : middle + half,
                                  record.mesh});
        }
        return true;
    });
    walk.down(sight.objects, Matrix(1));
    identify(engine, candidates);
    host.reply_later(call, [candidates = std::move(candidates), from, along, partial = walk.cut_short()] {
        std::string hit = "null";
        double nearest = INFINITY;
        for (const Candidate& candidate : candidates) {
            if (const double distance = candidate.geometry ? distance_to_triangles(candidate) : candidate.distance;
                distance < nearest) {
                nearest = distance;
                hit = fmt::format(R"({{"node":{},"element":{},"point":{}}})", json_string(candidate.node),
                                  candidate.element, json_of(from + (along * distance)));
            }
        }
        return Reply{fmt::format(R"({{"hit":{},"partial":{}}})", hit, partial)};
    });
    return std::nullopt;
}

} // namespace ghost::engine
