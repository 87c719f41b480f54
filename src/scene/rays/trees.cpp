#include "scene/rays/trees.hpp"

#include "gpu/feature.hpp"
#include "scene/limits.hpp"
#include "scene/world.hpp"
#include "shaders/ray_radiators.hpp"

namespace ghost::scene {

const gpu::Label trees_label("scene.trees");

namespace {

struct Level {
    std::uint32_t first_triangle;
    std::uint32_t triangles;
};

/// The finest level of detail that has no more than so many triangles, or else the coarsest.
Level level_within(const Geometry& geometry, std::uint32_t most) {
    const auto* lods = reinterpret_cast<const Lod*>(&geometry.bytes[geometry.record.lods]);
    const auto* meshlets = reinterpret_cast<const Meshlet*>(&geometry.bytes[geometry.record.meshlets]);
    Level level{0, UINT32_MAX};
    for (std::uint32_t index = 0; index < geometry.record.lod_count && level.triangles > most; ++index) {
        const Meshlet& last = meshlets[lods[index].first_meshlet + lods[index].meshlets - 1];
        level.first_triangle = meshlets[lods[index].first_meshlet].first_triangle;
        level.triangles = last.first_triangle + last.triangles - level.first_triangle;
    }
    return level;
}

} // namespace

Trees::Trees(World& world)
    : world_(world),
      builder_(world.gpu.has(gpu::Feature::ray_query) ? driver_builder(world.gpu) : own_builder(world.gpu)),
      forest_(world.gpu), radiators_(world.gpu), meshes_(world.gpu, trees_label), roots_(world.gpu, trees_label) {}

bool Trees::ready() const {
    const bool buildable = builder_->ready();
    return all_ready(world_.gpu, {&shaders::ray_radiators}) && buildable;
}

const gpu::Shader& Trees::choose(const Kernel& kernel, const Scene& scene) const {
    if (world_.gpu.has(gpu::Feature::ray_query)) {
        return *kernel.queried;
    }
    return (scene.flags() & is_masked) != 0 ? *kernel.walked_masked : *kernel.walked;
}

bool Trees::plant(Plot& plot, const TreeBuilder::Shape& shape, std::uint32_t poses) {
    if (plot.shape == shape && plot.poses == poses) {
        return false;
    }
    plot = {shape, poses, end_, (builder_->bytes(shape) + 255) / 256 * 256};
    end_ += plot.stride * poses;
    return end_ <= room_;
}

bool Trees::plant(const Scene& scene) {
    std::uint64_t triangles = 0;
    plots_.resize(world_.meshes.table.records.size());
    for (const std::uint32_t mesh : scene.meshes()) {
        const MeshRecord& record = world_.meshes.table.records[mesh];
        Plot& plot = plots_[mesh];
        if (record.lod_count != 0 && plot.version != record.version) {
            const std::uint32_t poses = std::max(record.poses, 1U);
            const Geometry& geometry = world_.meshes.geometry(mesh);
            const Branch& box = *reinterpret_cast<const Branch*>(&geometry.bytes[geometry.record.tree]);
            const Level level = level_within(geometry, limits::traced_mesh_triangles / poses);
            MeshTrees trees = mesh < meshes_.records.size() ? meshes_.records[mesh] : MeshTrees{};
            if (plant(plot, {level.triangles, record.vertex_count, record.poses == 0}, poses)) {
                trees.first_root =
                    roots_.records.empty() || roots_.records[0] == 0 ? 0 : static_cast<uint>(roots_.records.size());
                for (std::uint32_t pose = 0; pose < poses; ++pose) {
                    roots_.set(trees.first_root + pose,
                               builder_->plant(plot.shape, forest_, plot.offset + (pose * plot.stride)));
                }
            }
            meshes_.set(mesh, {trees.first_root, level.first_triangle, box.low, box.high});
        }
        triangles += std::uint64_t{plot.shape.count} * plot.poses;
    }
    if (triangles > limits::traced_triangles) {
        fail("the scene's meshes have {} triangles for rays to meet, counting each pose, over the limit of {}",
             triangles, limits::traced_triangles);
    }
    if (plant(top_, {std::max(scene.layout().instances, 1U)}, 1)) {
        top_root_ = builder_->plant(top_.shape, forest_, top_.offset);
    }
    return end_ <= room_;
}

void Trees::replant(const Scene& scene) {
    for (const bool measuring : {true, false}) {
        room_ = measuring ? 0 : end_ + (end_ / 4) + 65536; // With some to spare for meshes that change.
        if (!measuring) {
            forest_.fit(room_);
        }
        builder_->clear();
        plots_.clear();
        roots_.records.clear();
        top_ = {};
        end_ = 0;
        plant(scene);
    }
    if (roots_.records.empty()) {
        roots_.set(0, 0);
    }
}

void Trees::build(Shoot& shoot) {
    gpu::Gpu& gpu = world_.gpu;
    {
        gpu::Pass pass = gpu.pass(trees_label); // Only for the address of the deformed vertices.
        shoot.open(pass);
    }
    jobs_.clear();
    for (const std::uint32_t mesh : shoot.scene.meshes()) {
        const MeshRecord& record = world_.meshes.table.records[mesh];
        Plot& plot = plots_[mesh];
        if (record.lod_count == 0 || std::exchange(plot.version, record.version) == record.version) {
            continue;
        }
        for (std::uint64_t pose = 0; pose < plot.poses; ++pose) {
            const Address posed =
                shoot.shot.deformed + (sizeof(Vertex) * (record.first_vertex + (pose * record.vertex_count)));
            jobs_.push_back({plot.shape, plot.offset + (pose * plot.stride),
                             record.poses != 0 ? posed : record.vertices,
                             record.triangles + (sizeof(uvec3) * meshes_.records[mesh].first_triangle)});
        }
    }
    if (!jobs_.empty()) {
        builder_->build(shoot, forest_, jobs_);
    }
    builder_->build(shoot, forest_, std::array{TreeBuilder::Job{top_.shape, top_.offset}});
}

void Trees::find_radiators(Shoot& shoot) {
    gpu::Gpu& gpu = world_.gpu;
    gpu.fill(trees_label, radiators_);
    for (const uint ranking : {0U, 1U}) {
        gpu::Pass pass = gpu.pass(trees_label);
        shoot.shot.rays.radiators = pass.write(radiators_);
        pass.dispatch(gpu.pipeline(shaders::ray_radiators),
                      list_groups(ranking != 0 ? radiator_buckets : shoot.scene.layout().instances),
                      RadiatorConstants{shoot.open(pass), ranking});
    }
}

void Trees::update(Shoot& shoot) {
    const Scene& scene = shoot.scene;
    const bool afresh = std::exchange(epoch_, std::nullopt) != world_.epoch();
    const std::uint64_t look = scene.version() + scene.texture_version();
    radiators_.fit(sizeof(Radiators));
    const bool moved = afresh || scene.stamp() != stamp_;
    if (moved) {
        if (afresh || !plant(scene)) {
            replant(scene);
        }
        meshes_.send(afresh);
        roots_.send(afresh);
    }
    const Shoot::Also tables(shoot, [&](gpu::Pass& pass) {
        shoot.shot.rays.meshes = pass.read(meshes_);
        shoot.shot.rays.roots = pass.read(roots_);
    });
    if (moved) {
        build(shoot);
    }
    if (moved || look != look_) {
        find_radiators(shoot);
    }
    epoch_ = world_.epoch();
    stamp_ = scene.stamp();
    look_ = look;
}

void Trees::read(gpu::Pass& pass, Shot& shot) const {
    pass.read(forest_);
    shot.rays = {top_root_, pass.read(meshes_), pass.read(roots_), pass.read(radiators_)};
}

} // namespace ghost::scene
