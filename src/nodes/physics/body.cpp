#include "nodes/physics/troupe.hpp"
#include "physics/jolt/shards.hpp"

#include <future>
#include <ranges>

namespace ghost::nodes::bodies {
namespace {

constexpr auto freedoms = std::to_array<std::string_view>({"all", "xy", "xz", "yz", "upright"});
constexpr Integer most_pieces = 32;

struct Piece {
    Piece(scene::Meshes& meshes, float part) : mesh(meshes), share(part) {}

    scene::Owned<scene::Meshes> mesh;
    glm::vec3 center{0};
    float share;
};

class Breaking : public Troupe {
public:
    using Troupe::Troupe;

    /// Gives it so many pieces at once. Those of a hull get their shapes once its mesh has one, and has been cut.
    void cut(const Context& context, Form form, MeshHandle mesh, std::uint32_t count) {
        if (count != 0 && form == Form::capsule) {
            fail("a capsule cannot break into pieces; the hull of a mesh.capsule can");
        }
        scene::Meshes& meshes = world(context).scene.meshes;
        if (std::exchange(form_, form) != form || count != pieces.size()) {
            pieces.clear();
            geometry_.reset();
            is_cut = false;
            while (pieces.size() < count) {
                pieces.emplace_back(meshes, 1 / static_cast<float>(count));
            }
            if (count != 0 && form != Form::hull) {
                take(meshes, jolt::shatter(unit_mesh(form, 1), count));
            }
        }
        if (count != 0 && form == Form::hull) {
            cut_hull(context, meshes, mesh);
        }
    }

    std::deque<Piece> pieces;
    bool is_cut = false;

private:
    void take(scene::Meshes& meshes, std::vector<jolt::Shard> shards) {
        for (auto [piece, shard] : std::views::zip(pieces, shards)) {
            meshes.show(piece.mesh.handle, std::make_shared<scene::Shape>(scene::Geometry(std::move(shard.mesh))));
            piece.center = shard.center;
            piece.share = shard.share;
        }
        is_cut = true;
    }

    void cut_hull(const Context& context, scene::Meshes& meshes, MeshHandle mesh) {
        const physics::Surface surface = physics::surface_of(meshes, mesh);
        const bool hurried = context.services->hurried;
        if (surface.geometry && surface.geometry != geometry_ && (!hurried || !coming_.valid())) {
            geometry_ = surface.geometry;
            const auto count = static_cast<std::uint32_t>(pieces.size());
            coming_ = std::async(hurried ? std::launch::async : std::launch::deferred, [surface, count] {
                try {
                    return jolt::shatter(physics::Convex(surface.vertices), count);
                } catch (const Error&) { // It is flat, which its bodies report.
                    return std::vector<jolt::Shard>();
                }
            });
        }
        if (coming_.valid() && (!hurried || coming_.wait_for(std::chrono::seconds(0)) != std::future_status::timeout)) {
            if (std::vector<jolt::Shard> shards = coming_.get(); shards.size() == pieces.size()) {
                take(meshes, std::move(shards));
            }
        }
        if (coming_.valid() || (surface.geometry && surface.geometry != geometry_) || meshes.awaited(mesh)) {
            world(context).wake(context.key);
        }
    }

    Form form_ = Form::box;
    std::shared_ptr<const scene::Geometry> geometry_; ///< Of the hull that was last cut.
    std::future<std::vector<jolt::Shard>> coming_;
};

} // namespace

void add_body(Registry& registry) {
    registry.add(node(
        "physics.body",
        "Exact rigid bodies, on the CPU, for joints and queries: one for each element of the longest spread.",
        {body_shape,
         size,
         start,
         rotation,
         pin::vec3("velocity").doc("Metres a second, at the start").may_be_empty(),
         pin::vec3("spin").doc("Turns a second, at the start").may_be_empty(),
         mass(1),
         reset,
         kick,
         kick_velocity,
         forces,
         friction,
         bounce,
         number("drag", 0.05).range(0, 2).doc("The share of its speed and spin that it loses in a second"),
         choice("freedom", freedoms).doc("A plane makes it 2D, and an upright body does not turn"),
         boolean("continuous").doc("Sweeps its path, so that it passes through nothing however fast it is"),
         boolean("sleep", true).doc("Whether it stops, and costs nothing, once at rest"),
         iterations(10),
         integer("substeps", 1)
             .limit(1, jolt::most_substeps)
             .doc("Of a tick, for all of Jolt's bodies: a tall tower needs 6"),
         integer("pieces", 1).limit(1, most_pieces).doc("How many it breaks into"),
         number("toughness", 100).range(0, 1000).doc("Joules: a harder blow breaks it"),
         drawn_mesh,
         pin::material("material"),
         tint},
        {drawn, drawn_position, drawn_transform, drawn_velocity,
         integer("count").doc("Of bodies and pieces that exist")},
        [](Context& context, Form form, In<Vec3> sizes, In<Vec3> positions, In<Vec3> rotations, In<Vec3> velocities,
           In<Vec3> spins, In<double> masses, In<bool> resets, In<bool> kicks, In<Vec3> kicked, In<ObjectHandle> fields,
           double grip, double spring, double drag, jolt::Freedom freedom, bool continuous, bool sleeps, Integer steps,
           Integer substeps, Integer pieces, double toughness, MeshHandle mesh, MaterialHandle material,
           In<Color> colors, Out<ObjectHandle> out, Out<Vec3> places, Out<Matrix> transforms, Out<Vec3> speeds,
           Out<Integer> alive) {
            auto& troupe = context.local<Breaking>(context);
            const std::size_t count = spread_length({sizes.size(), positions.size(), rotations.size(),
                                                     velocities.size(), spins.size(), masses.size(), colors.size()});
            troupe.cut(context, form, mesh, static_cast<std::uint32_t>(pieces > 1 ? std::min(pieces, most_pieces) : 0));
            const auto parts = static_cast<std::uint32_t>(1 + troupe.pieces.size());
            jolt::Herd& herd = troupe.describe(context,
                                               {jolt::Role::free, freedom, tame(grip, 0, 100), tame(spring, 0, 1),
                                                tame(drag, 0, 100), continuous, sleeps, iterations_of(steps)},
                                               count, parts, parts);
            troupe.look(0).dress(context, shape_of(form, count == 0 ? Vec3(1) : sizes[0], mesh), mesh, material);
            for (std::size_t part = 1; const Piece& piece : troupe.pieces) {
                troupe.look(part++).dress(context, {}, piece.mesh.handle, material);
            }
            herd.substeps = static_cast<int>(std::clamp<Integer>(substeps, 1, jolt::most_substeps));
            herd.toughness = troupe.is_cut ? tame(toughness, 0, 1e30) : INFINITY;
            scenes::handles(fields, herd.forces);
            for (std::size_t at = 0; at < count; ++at) {
                const jolt::Herd::Wish whole{shape_of(form, sizes[at], mesh),
                                             motion_of(positions[at], rotations[at], velocities[at], spins[at]),
                                             static_cast<float>(masses[at])};
                const bool again = fires(resets, at);
                herd.wish(at * parts, whole, again);
                for (std::size_t index = at * parts; const Piece& piece : troupe.pieces) {
                    herd.wish(++index,
                              {{Form::hull, whole.shape.size, piece.mesh.handle},
                               whole.start,
                               whole.mass * piece.share,
                               piece.center},
                              again);
                }
                for (std::size_t part = 0; part < parts && kicked.size() != 0 && fires(kicks, at); ++part) {
                    herd.members[(at * parts) + part].kick = kicked[at];
                }
            }
            alive.push(std::ranges::count(herd.members, jolt::Life::alive, &jolt::Herd::Member::life));
            troupe.show(context, colors, {out, places, transforms, speeds});
        }));
}

} // namespace ghost::nodes::bodies
