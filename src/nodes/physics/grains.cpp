#include "base/hash.hpp"
#include "nodes/physics/flocks.hpp"

#include <numbers>

namespace ghost::nodes::bodies {
namespace {

namespace device = physics::device;

constexpr auto pinnings = std::to_array<std::string_view>({"none", "two_corners", "four_corners", "edge"});
constexpr auto pin_bits = std::to_array<std::uint32_t>({0, 3, 15, 16});

/// The sides of a lattice, with each vertex at the place of its grain. Cloth has only a top and a bottom.
scene::MeshData lattice_mesh(glm::uvec3 lattice) {
    scene::MeshData mesh{.simplified = false};
    for (int side = 0; side < 6; ++side) {
        const int axis = side / 2;
        const bool far = side % 2 != 0;
        const int u = (axis + (far ? 1 : 2)) % 3;
        const int v = (axis + (far ? 2 : 1)) % 3;
        if (lattice[u] == 1 || lattice[v] == 1) {
            continue;
        }
        for (std::uint32_t at = 0; at < lattice[u] * lattice[v]; ++at) {
            glm::uvec3 place(0);
            place[axis] = far ? lattice[axis] - 1 : 0;
            place[u] = at % lattice[u];
            place[v] = at / lattice[u];
            if (const auto own = static_cast<std::uint32_t>(mesh.positions.size()); place[u] != 0 && place[v] != 0) {
                const std::uint32_t below = own - lattice[u];
                mesh.indices.append_range(std::array{below - 1, below, own, below - 1, own, own - 1});
            }
            // The two sides of cloth are a little apart, so that they are not taken for one.
            mesh.normals.emplace_back(0)[axis] = far ? 1 : -1;
            mesh.positions.push_back(glm::vec3(place) + (0.1F * mesh.normals.back()));
            const glm::vec3 share = glm::vec3(place) / glm::vec3(glm::max(lattice, 2U) - 1U);
            mesh.uvs.emplace_back(axis == 0 ? share.z : share.x, axis == 1 ? share.z : 1 - share.y);
        }
    }
    return mesh;
}

/// An icosahedron of radius 1.
scene::MeshData blob_mesh() {
    scene::MeshData mesh{.simplified = false};
    for (int corner = 0; corner < 12; ++corner) {
        glm::vec3 point(0);
        point[corner / 4] = (corner & 1) != 0 ? 1 : -1;
        point[((corner / 4) + 1) % 3] = (corner & 2) != 0 ? std::numbers::phi_v<float> : -std::numbers::phi_v<float>;
        mesh.positions.push_back(glm::normalize(point));
    }
    const std::vector<glm::vec3>& at = mesh.positions;
    for (std::uint32_t three = 0; three < 12 * 12 * 12; ++three) {
        const std::uint32_t a = three % 12;
        const std::uint32_t b = three / 12 % 12;
        const std::uint32_t c = three / 144;
        if (a < b && a < c &&
            std::min({glm::dot(at[a], at[b]), glm::dot(at[b], at[c]), glm::dot(at[c], at[a])}) > 0.4F &&
            glm::dot(at[a], glm::cross(at[b], at[c])) > 0.1F) {
            mesh.indices.append_range(std::array{a, b, c});
        }
    }
    return mesh;
}

/// A block of grains, as it starts.
struct Block {
    device::Traits traits;
    physics::Motion motion;
    float width; ///< Of a grain.
    double mass; ///< Of all.
    Color color;

    glm::uvec3 lattice() const { return std::bit_cast<glm::uvec3>(traits.lattice); }
    std::size_t count() const { return std::size_t{traits.lattice.x} * traits.lattice.y * traits.lattice.z; }
    glm::vec3 place(glm::uvec3 cell) const {
        const glm::vec3 own = glm::vec3(cell) - (glm::vec3(lattice() - 1U) / 2.0F);
        return motion.position + (motion.rotation * (own * std::bit_cast<glm::vec3>(traits.spacing)));
    }
};

class Grains {
public:
    explicit Grains(const Context& context)
        : things_(world(context).scene), mesh_(things_.meshes), shape_(things_.objects), group_(things_.objects),
          herd(context) {}

    /// Hands on its settings, restarts it if it has to, and returns what it is drawn as.
    ObjectHandle describe(const Context& context, const Block& block, bool reset, std::size_t batches,
                          MaterialHandle material) {
        if (!physics::in_range(block.motion) || !physics::in_range(physics::Shape{.size = glm::vec3(block.width)}) ||
            !is_mass(block.mass / static_cast<double>(block.count()))) {
            fail("it has no mass, or a value that is out of range or not a number");
        }
        const bool fluid = block.traits.matter == device::fluid_matter;
        const glm::uvec3 lattice = block.lattice();
        const std::array<std::uint32_t, 4> sides{lattice.x, lattice.y, lattice.z, block.traits.matter};
        const std::uint64_t kind = hash(std::as_bytes(std::span(sides)));
        const std::uint64_t build = kind + std::bit_cast<std::uint32_t>(block.width);
        const ObjectHandle drawn = fluid ? group_.handle : shape_.handle;
        restarted = herd.restarts(context, reset, block.count() * batches, build);
        if (!herd.fits(block.count() * batches, build)) {
            return drawn;
        }
        Flock::Settings& settings = herd.flock.settings;
        settings.form = Form::sphere;
        settings.mesh = mesh_.handle;
        settings.object = fluid ? group_.handle : ObjectHandle();
        settings.contacts = 6;
        settings.traits = block.traits;
        things_.meshes.make(mesh_.handle, fluid ? hash("blob") : kind, context.key,
                            [=] { return fluid ? blob_mesh() : lattice_mesh(lattice); });
        things_.objects.set_shape(shape_.handle, mesh_.handle.index, things_.materials.number(material),
                                  scene::casts_shadow);
        const auto fill = [&](std::size_t /*first*/, std::span<scene::Local> locals) {
            locals[0] = local_of({}, glm::vec3(1), scene::narrow(scenes::linear(block.color)));
        };
        things_.objects.place(shape_.handle, 1, std::cref(fill));
        things_.objects.set_children(group_.handle, {&shape_.handle, 1});
        return drawn;
    }

    void sow(const Block& block, std::size_t batch) {
        const auto count = static_cast<std::uint32_t>(block.count());
        const glm::uvec3 lattice = block.lattice();
        const bool fluid = block.traits.matter == device::fluid_matter;
        const std::span<Seed> seeds = herd.flock.sow(static_cast<std::uint32_t>(batch * count), count);
        for (std::uint32_t at = 0; at < count; ++at) {
            glm::vec3 place = block.place({at % lattice.x, at / lattice.x % lattice.y, at / (lattice.x * lattice.y)});
            // Without a flaw, a fluid would stand in columns and cloth would not fold.
            const glm::vec3 flaw = (glm::uvec3(0x9e3779b1, 0x85ebca6b, 0xc2b2ae35) * (at * at + at + 1)) >> 24U;
            place += (flaw / 255.0F - 0.5F) * (0.004F * block.width);
            seeds[at] = seed_of({place, fluid ? glm::quat(1, 0, 0, 0) : block.motion.rotation, block.motion.velocity},
                                glm::vec3(block.width), block.mass / count, glm::vec4(1));
        }
    }

    /// All the rest, for a node that has one block.
    void keep(const Context& context, const Block& block, const Herd::Care& care, bool reset, MaterialHandle material,
              Out<ObjectHandle> out, Out<Vec3> positions) {
        herd.tend(care);
        out.push(describe(context, block, reset, 1, material));
        if (restarted) {
            sow(block, 0);
        }
        herd.report(positions);
    }

private:
    scene::World& things_;
    scene::Owned<scene::Meshes> mesh_;
    scene::Owned<scene::Objects> shape_;
    scene::Owned<scene::Objects> group_; ///< A fluid's shape is in it once for each grain.

public:
    Herd herd;
    bool restarted = false;
};

float share(double value) { return static_cast<float>(within(value, 0, 1)); }

/// Fills a box with grains about so far apart.
Block filled(Vec3 sides, double spacing, double density, bool stretches) {
    spacing = within(spacing, physics::least_size, 1e3);
    if (!physics::in_range(physics::Shape{.size = sides})) {
        fail("its size is out of range or not a number");
    }
    const Vec3 cells = glm::clamp(glm::round(sides / spacing), stretches ? 2.0 : 1.0, double{device::most_bodies});
    const glm::vec3 apart = stretches ? sides / cells : Vec3(spacing);
    return {.traits = {.lattice = std::bit_cast<device::uvec3>(glm::uvec3(cells)),
                       .spacing = std::bit_cast<device::vec3>(apart)},
            .width = std::min({apart.x, apart.y, apart.z}),
            .mass = density * cells.x * cells.y * cells.z * apart.x * apart.y * apart.z};
}

constexpr Pin center = pin::vec3("position").doc("Metres: its centre");
constexpr Pin turned = pin::vec3("rotation").range(0, 1).doc("Turns about x, then y, then z");
constexpr Pin thrown = pin::vec3("velocity").doc("Metres a second, as it starts");
constexpr Pin density = number("density", 1000).range(0, 10000).doc("Kilograms a cubic metre");
constexpr Pin grain = number("spacing", 0.05).range(0.01, 1).doc("Metres from grain to grain");
constexpr Pin paint = pin::color("color").doc("Multiplies that of its material");

NodeType cloth() {
    return node(
        "physics.cloth", "A sheet on the GPU, which starts level. It pushes the GPU's bodies, and they push it.",
        {pin::vec2("size", 2, 2).doc("Metres, along x and z"), grain,
         pin::vec3("position").doc("Metres: its centre as it starts. Its pins follow this and the rotation"), turned,
         choice("pins", pinnings, 1).doc("Two corners, or the edge, are on its -z side"),
         number("mass", 2).range(0, 20).doc("Kilograms"), fraction("stiffness", 0.2).doc("Against folding"), friction,
         number("damping", 0.5).range(0, 5).doc("How fast it loses its speed, a second"), restart, fields, substeps,
         watch, pin::material("material"), paint},
        {pin::object("out"), watched_positions},
        [](Context& context, Vec2 sides, double spacing, Vec3 place, Vec3 turns, double pinning, double mass,
           double stiffness, double grip, double damping, bool reset, In<ObjectHandle> forces, Integer steps,
           In<Integer> watched, MaterialHandle material, Color color, Out<ObjectHandle> out, Out<Vec3> positions) {
            auto& grains = context.local<Grains>(context);
            Block block = filled({sides.x, std::max(sides.x, sides.y), sides.y}, spacing, 0, true);
            device::Traits& traits = block.traits;
            traits = {.friction = static_cast<float>(within(grip, 0, 100)),
                      .damping = static_cast<float>(within(damping, 0, 1e3)),
                      .matter = device::cloth_matter,
                      .lattice = {traits.lattice.x + 1, 1, traits.lattice.z + 1},
                      .spacing = traits.spacing,
                      .stiffness = share(stiffness),
                      .pins = pin_bits[static_cast<std::size_t>(pinning)]};
            block.motion = motion_of(place, turns);
            block.mass = mass;
            block.color = color;
            for (std::uint32_t corner = 0; corner < 4; ++corner) {
                traits.corners[corner] = std::bit_cast<device::vec3>(
                    block.place(glm::uvec3(corner & 1, 0, corner >> 1) * (block.lattice() - 1U)));
            }
            grains.keep(context, block, {forces, steps, watched}, reset, material, out, positions);
        });
}

NodeType jelly() {
    return node(
        "physics.jelly", "A soft block on the GPU. It pushes the GPU's bodies, and they push it.",
        {pin::vec3("size", 1, 1, 1).doc("Metres"), grain, center, turned, thrown, density, fraction("stiffness", 0.4),
         friction, restart, fields, substeps, watch, pin::material("material"), paint},
        {pin::object("out"), watched_positions},
        [](Context& context, Vec3 sides, double spacing, Vec3 place, Vec3 turns, Vec3 velocity, double weight,
           double stiffness, double grip, bool reset, In<ObjectHandle> forces, Integer steps, In<Integer> watched,
           MaterialHandle material, Color color, Out<ObjectHandle> out, Out<Vec3> positions) {
            auto& grains = context.local<Grains>(context);
            Block block = filled(sides, spacing, weight, true);
            block.traits.friction = static_cast<float>(within(grip, 0, 100));
            block.traits.damping = 0.05F;
            block.traits.matter = device::jelly_matter;
            block.traits.stiffness = share(stiffness);
            block.motion = motion_of(place, turns, velocity);
            block.color = color;
            grains.keep(context, block, {forces, steps, watched}, reset, material, out, positions);
        });
}

NodeType fluid() {
    return node(
        "physics.fluid", "A liquid on the GPU, which starts as a block. The GPU's bodies float or sink in it.",
        {pin::vec3("size", 1, 1, 1).doc("Metres"), grain, center, turned, thrown, density, fraction("viscosity", 0.1),
         pin::trigger("spawn").doc("Adds a block, in place of the oldest"), restart,
         integer("batches", 1).limit(1, device::most_bodies).doc("How many blocks there are at once"), fields, substeps,
         watch, pin::material("material"), paint},
        {pin::object("out"), watched_positions},
        [](Context& context, Integer& spawned, Vec3 sides, double spacing, Vec3 place, Vec3 turns, Vec3 velocity,
           double weight, double viscosity, bool spawn, bool reset, Integer batches, In<ObjectHandle> forces,
           Integer steps, In<Integer> watched, MaterialHandle material, Color color, Out<ObjectHandle> out,
           Out<Vec3> positions) {
            auto& grains = context.local<Grains>(context);
            const auto ring = static_cast<std::size_t>(std::clamp<Integer>(batches, 1, device::most_bodies));
            Block block = filled(sides, spacing, weight, false);
            block.traits.damping = 0.05F;
            block.traits.matter = device::fluid_matter;
            block.traits.stiffness = share(viscosity);
            block.motion = motion_of(place, turns, velocity);
            block.color = color;
            grains.herd.tend({forces, steps, watched});
            out.push(grains.describe(context, block, reset, block.count() > device::most_bodies ? 1 : ring, material));
            const bool goes_on = grains.herd.flock.is_restoring();
            spawned = grains.restarted && !goes_on ? 0 : spawned;
            if (grains.restarted || (spawn && !context.held)) {
                grains.sow(block, static_cast<std::size_t>(spawned) % ring);
                spawned += goes_on ? 0 : 1;
            }
            grains.herd.report(positions);
        });
}

} // namespace

void add_grains(Registry& registry) {
    registry.add(cloth());
    registry.add(jelly());
    registry.add(fluid());
}

} // namespace ghost::nodes::bodies
