#include "cli/bench/scene_file.hpp"

#include "scene/primitives.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/color_space.hpp>
#include <nlohmann/json.hpp>

#include <cstring>
#include <map>

namespace ghost::cli::bench {
namespace {

using Node = nlohmann::json; // Its objects are maps, and a show has 50,000 nodes.
using Floats = std::vector<float>;

void add_list(std::string& file, const auto& list) {
    const auto bytes = std::as_bytes(std::span(list));
    const auto words = static_cast<std::uint32_t>(bytes.size() / 4);
    file.append(reinterpret_cast<const char*>(&words), sizeof words);
    file.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
}

/// Adds numbers and vectors to a list.
void put(Floats& list, const auto&... values) {
    const auto one = [&]<typename T>(const T& value) {
        if constexpr (std::is_arithmetic_v<T>) {
            list.push_back(static_cast<float>(value));
        } else {
            list.append_range(std::array{value.x, value.y, value.z});
        }
    };
    (one(values), ...);
}

template <typename T>
T element(const scene::Geometry& geometry, std::size_t list, std::size_t index) {
    T value{};
    std::memcpy(&value, &geometry.bytes[list + (index * sizeof(T))], sizeof(T));
    return value;
}

/// With the levels of detail that we draw.
void add_mesh(std::string& file, const scene::MeshData& mesh) {
    const scene::Geometry geometry(mesh);
    const scene::MeshRecord& record = geometry.record;
    std::vector<std::uint32_t> indices;
    Floats levels;
    for (std::uint32_t level = 0; level < record.lod_count; ++level) {
        const auto lod = element<scene::Lod>(geometry, record.lods, level);
        const auto last = element<scene::Meshlet>(geometry, record.meshlets, lod.first_meshlet + lod.meshlets - 1);
        const std::size_t first = indices.size();
        while (indices.size() < std::size_t{3} * (last.first_triangle + last.triangles)) {
            indices.push_back(element<std::uint32_t>(geometry, record.triangles, indices.size()));
        }
        put(levels, first, indices.size() - first, lod.error);
    }
    Floats normals;
    for (const glm::vec3& normal : mesh.normals) {
        put(normals, glm::normalize(normal));
    }
    add_list(file, mesh.positions);
    add_list(file, normals);
    add_list(file, mesh.uvs);
    add_list(file, indices);
    add_list(file, levels);
}

struct Batch {
    Floats objects;
    Floats path;
    glm::vec3 low{INFINITY};
    glm::vec3 high{-INFINITY};
    float scale = 0;
};

class Reader {
public:
    Reader(const std::string& show, Setup setup) : show_(Node::parse(show)), setup_(std::move(setup)) {
        for (const Node& wire : show_.at("nodes").at("all").at("inputs").at("objects")) {
            const Node& inputs = source(wire).at("inputs");
            if (const std::string type = source(wire).at("type"); type == "scene.object") {
                add_object(inputs);
            } else if (type == "light.sun") {
                put(sun_, glm::normalize(value(inputs.at("direction"))), inputs.at("intensity").get<float>());
            } else if (type == "light.point") {
                for (std::size_t at = 0; at < inputs.at("position").size(); ++at) {
                    put(points_, value(inputs.at("position").at(at)), color(inputs.at("color").at(at)),
                        inputs.at("intensity").get<float>(), inputs.at("range").get<float>());
                }
            } else if (type == "light.environment") {
                pictures_[0] = inputs.at("image").at("from");
            } else {
                fail("the peers cannot draw {}", type);
            }
        }
    }

    std::string write() const {
        const Node& camera = show_.at("nodes").at("camera").at("inputs");
        Floats head;
        put(head, setup_.size.width, setup_.size.height, camera.at("fov").get<float>(), 0.05F,
            camera.value("far", 1000.0F), pictures_.size(), meshes_.size(), batches_.size());
        Floats views;
        for (std::int64_t frame = 0; frame < setup_.frames; ++frame) {
            put(views, value(camera.at("position"), frame), value(camera.at("target"), frame));
        }
        std::string file;
        for (const Floats& list : {head, views, sun_, points_, materials_}) {
            add_list(file, list);
        }
        add_pictures(file);
        std::ranges::for_each(meshes_, [&](const scene::MeshData& mesh) { add_mesh(file, mesh); });
        for (const auto& [key, batch] : batches_) {
            Floats about;
            put(about, key[0], key[1], (batch.low + batch.high) / 2.0F, glm::distance(batch.low, batch.high) / 2,
                batch.scale);
            add_list(file, about);
            add_list(file, batch.objects);
            add_list(file, batch.path);
        }
        return file;
    }

private:
    const Node& source(const Node& wire) const {
        const std::string from = wire.at("from");
        return show_.at("nodes").at(from.substr(0, from.find('.')));
    }

    /// What a pin holds in a frame. A number fills all three parts.
    glm::vec3 value(const Node& pin, std::int64_t frame = 0) const {
        if (pin.is_number()) {
            return glm::vec3(pin.get<float>());
        }
        if (pin.is_array()) {
            return pin.size() == 1 ? value(pin[0])
                                   : glm::vec3(pin.at(0).get<float>(), pin.at(1).get<float>(), pin.at(2).get<float>());
        }
        const std::string type = source(pin).at("type");
        const auto in = [&](const char* name) { return value(source(pin).at("inputs").at(name), frame); };
        if (type == "time.clock") {
            return glm::vec3(static_cast<float>(frame) / 60);
        }
        if (type == "math.multiply") {
            return in("a") * in("b");
        }
        if (type == "math.scale") {
            return (in("x") * in("scale")) + in("offset");
        }
        if (type == "math.sin" || type == "math.cos") {
            return glm::vec3(type == "math.sin" ? std::sin(in("x").x) : std::cos(in("x").x));
        }
        if (type != "vector.join3") {
            fail("the peers cannot follow {}", type);
        }
        return {in("x").x, in("y").x, in("z").x};
    }

    glm::vec3 color(const Node& pin) const { return glm::convertSRGBToLinear(value(pin)); }

    /// The place in the file of what a wire brings. `add` is called once for each node, and returns that.
    int number_of(const Node& wire, const auto& add) {
        const std::string name = wire.at("from");
        if (!numbers_.contains(name)) {
            numbers_[name] = static_cast<int>(add(source(wire).at("inputs")));
        }
        return numbers_[name];
    }

    int mesh_of(const Node& wire) {
        return number_of(wire, [&](const Node& inputs) {
            const float radius = inputs.value("radius", 0.5F);
            if (const std::string type = source(wire).at("type"); type == "mesh.box") {
                meshes_.push_back(scene::primitives::box(glm::vec3(1)));
            } else if (type == "mesh.sphere") {
                meshes_.push_back(scene::primitives::sphere(radius, inputs.at("segments"), inputs.at("rings")));
            } else if (type == "mesh.cylinder") {
                meshes_.push_back(scene::primitives::cylinder(radius, radius * (1 - inputs.value("taper", 0.0F)), 1,
                                                              inputs.at("segments"), inputs.at("rings")));
            } else {
                fail("the peers cannot draw {}", type);
            }
            glm::vec3& reach = reaches_.emplace_back(0);
            for (const glm::vec3& position : meshes_.back().positions) {
                reach = glm::max(reach, glm::abs(position));
            }
            return meshes_.size() - 1;
        });
    }

    int material_of(const Node& wire) {
        return number_of(wire, [&](const Node& inputs) {
            const auto add = [&](const Node&) {
                pictures_.push_back(inputs.at("color_map").at("from"));
                return pictures_.size() - 1;
            };
            put(materials_, color(inputs.at("color")), inputs.value("roughness", 0.5F), inputs.value("metallic", 0.0F),
                inputs.contains("color_map") ? number_of(inputs.at("color_map"), add) : 0);
            return (materials_.size() / 6) - 1;
        });
    }

    void add_object(const Node& inputs) {
        constexpr float cell = 8;
        const int mesh = mesh_of(inputs.at("mesh"));
        const int material = material_of(inputs.at("material"));
        const glm::vec3 scale = value(inputs.value("scale", Node(1)));
        const Node& pin = inputs.at("position");
        const bool moves = pin.is_object();
        for (const Node& place : !moves && pin.at(0).is_array() ? pin : Node::array({pin})) {
            const glm::vec3 position = value(place);
            const glm::ivec3 within(glm::floor(position / cell));
            Batch& batch = batches_[{mesh, material, within.x, within.z, moves ? ++moving_ : 0}];
            put(batch.objects, position, scale);
            batch.low = glm::min(batch.low, position - (reaches_[mesh] * scale));
            batch.high = glm::max(batch.high, position + (reaches_[mesh] * scale));
            batch.scale = std::max({batch.scale, scale.x, scale.y, scale.z});
            for (std::int64_t frame = 0; moves && frame < setup_.frames; ++frame) {
                put(batch.path, value(place, frame));
            }
        }
    }

    /// Draws them in a show that holds only the images, at the size of the textures of `city`.
    void add_pictures(std::string& file) const {
        const Node size{1024, 1024};
        Node images{{"ghostlight", 1}, {"size", size}, {"output", pictures_[0]}};
        for (const auto& [name, node] : show_.at("nodes").items()) {
            if (node.at("type").get<std::string>().starts_with("image.")) {
                images["nodes"][name] = node;
            }
        }
        Setup once = setup_;
        once.frames = 1;
        engine::Offline offline = run(images.dump(), once);
        for (const std::string& name : pictures_) {
            add_list(file, size.get<Floats>());
            add_list(file, pixels_of(offline, name));
        }
    }

    Node show_;
    Setup setup_;
    std::map<std::string, int> numbers_;
    Floats sun_;
    Floats points_;
    Floats materials_;
    std::vector<std::string> pictures_{""};
    std::vector<scene::MeshData> meshes_;
    std::vector<glm::vec3> reaches_;
    std::map<std::array<int, 5>, Batch> batches_;
    int moving_ = 0;
};

} // namespace

std::string scene_file(const std::string& show, const Setup& setup) { return Reader(show, setup).write(); }

} // namespace ghost::cli::bench
