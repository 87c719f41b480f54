#include "scene/scene.hpp"

#include "scene/rays/trees.hpp"
#include "scene/world.hpp"
#include "shaders/blur_panorama.hpp"
#include "shaders/scene_place.hpp"
#include "shaders/scene_texture.hpp"

#include <fmt/format.h>

#include <bit>
#include <ranges>

namespace ghost::scene {
namespace {

using Kind = Objects::Change::Kind;

const gpu::Label label("scene.place");
const gpu::Label layout_kind("scene.layout");
const gpu::Label moved_kind("scene.transforms");

} // namespace

Scene::Scene(World& world, std::span<const ObjectHandle> objects)
    : roots(std::from_range, objects), world_(world), placements_(world.gpu, layout_kind),
      leaves_(world.gpu, layout_kind), leaf_starts_(world.gpu, layout_kind), instances_(world.gpu), lights_(world.gpu) {
}

void Scene::lay_out() {
    laid_out_ = true;
    placed_ = false;
    layout_error_.clear();
    try {
        layout_.build(world_.objects, roots);
    } catch (const Error& error) {
        layout_error_ = error.what();
        layout_.leaves.clear();
    }
}

/// Finds what the leaves use.
void Scene::survey() {
    mesh_users_.clear();
    material_users_.clear();
    meshes_.clear();
    masks_.clear();
    raised_.clear();
    flags_ = 0;
    std::uint32_t most_triangles = 1;
    std::vector<std::shared_ptr<Texture>> textures;
    for (const std::uint32_t leaf : layout_.leaves) {
        const ObjectHandle object = layout_.spans[leaf].object;
        const ObjectRecord& record = world_.objects.table.records[object.index];
        if ((record.flags & is_light) != 0) {
            textures.push_back(world_.objects.find(object)->gobo);
            continue;
        }
        flags_ |= record.flags;
        if (mesh_users_.add(record.mesh, leaf)) {
            meshes_.push_back(record.mesh);
            most_triangles = std::max(most_triangles, world_.meshes.triangle_count(record.mesh));
            if (const std::shared_ptr<Texture>& heights = world_.meshes.heights(record.mesh)) {
                textures.push_back(heights);
                raised_[record.mesh] = heights.get();
            }
        }
        if (material_users_.add(record.material, leaf)) {
            const std::uint32_t flags = world_.materials.table.records[record.material].flags;
            const Maps& maps = world_.materials.maps(record.material);
            flags_ |= flags;
            textures.append_range(maps);
            if ((flags & is_masked) != 0 && maps[color_map]) {
                masks_.push_back(record.material);
            }
        }
    }
    triangle_bits_ = std::bit_width(most_triangles);
    survey_error_ = std::bit_width(layout_.instances) + triangle_bits_ <= id_bits
                        ? ""
                        : fmt::format("the scene has {} instances and a mesh of {} triangles, counting its levels of "
                                      "detail; their product must be under 2^{}",
                                      layout_.instances, most_triangles, id_bits - 2);
    std::erase_if(textures, [](const auto& texture) { return !texture || !texture->wire; });
    std::ranges::sort(textures, {}, &Texture::number);
    textures.erase(std::ranges::unique(textures).begin(), textures.end());
    if (!std::ranges::equal(textures, textures_, {}, {}, &Use::texture)) {
        const std::vector<Use> before = std::exchange(textures_, {});
        for (const std::shared_ptr<Texture>& texture : textures) {
            const auto kept = std::ranges::lower_bound(before, texture->number(), {},
                                                       [](const Use& use) { return use.texture->number(); });
            textures_.push_back(kept != before.end() && kept->texture == texture ? *kept : Use{texture});
        }
        wires_.assign_range(textures | std::views::transform(&Texture::wire));
    }
}

bool Scene::gather_fixtures() {
    const std::string before = std::exchange(fixture_error_, {});
    fixtures_ = {};
    try {
        for (const ObjectHandle object : layout_.fixtures) {
            fixtures_.add(*world_.objects.find(object)->fixture);
        }
    } catch (const Error& error) {
        fixture_error_ = error.what();
        fixtures_ = {};
    }
    return fixture_error_ != before;
}

std::shared_ptr<Trees> Scene::trees() {
    std::shared_ptr<Trees> trees = trees_.lock();
    if (!trees) {
        trees_ = trees = std::make_shared<Trees>(world_);
    }
    return trees;
}

void Scene::move(std::uint32_t placement) {
    moved_.add(layout_.spans[placement].first, layout_.spans[placement].count);
}

void Scene::move(const Objects::Change& change) {
    layout_.users.for_each(change.number, [&](std::uint32_t placement) {
        const Layout::Span& span = layout_.spans[placement];
        const std::uint32_t flags = world_.objects.table.records[change.number].flags;
        if (change.kind == Kind::moved && flags != 0 && (flags & is_posed) == 0 &&
            span.count == layout_.placements[placement].capacity) {
            moved_.add(span.first + change.first, change.count);
        } else {
            move(placement);
        }
    });
}

void Scene::follow() {
    bool relaid = !laid_out_;
    bool redressed = false;
    bool changed = false;
    for (const Objects::Change& change : world_.objects.changed) {
        const bool used = layout_.users.has(change.number);
        changed |= used;
        relaid |= used && change.kind == Kind::relaid;
        redressed |= used && change.kind == Kind::redressed;
    }
    const auto move_placement = [this](std::uint32_t placement) { move(placement); };
    for (const std::uint32_t mesh : world_.meshes.changed) {
        if (mesh_users_.has(mesh)) {
            changed = true;
            const auto raised = raised_.find(mesh);
            redressed |= world_.meshes.triangle_count(mesh) >> triangle_bits_ != 0 || !survey_error_.empty() ||
                         world_.meshes.heights(mesh).get() != (raised == raised_.end() ? nullptr : raised->second);
            mesh_users_.for_each(mesh, move_placement);
        }
    }
    for (const Materials::Change& change : world_.materials.changed) {
        if (material_users_.has(change.number)) {
            changed = true;
            redressed |= change.remapped;
            if (change.reshaped) {
                material_users_.for_each(change.number, move_placement);
            }
        }
    }
    if (relaid) {
        lay_out();
    } else if (changed) {
        for (const Objects::Change& change : world_.objects.changed) {
            move(change);
        }
    }
    if (relaid || redressed) {
        survey();
    }
    if (relaid || !layout_.fixtures.empty()) {
        changed |= gather_fixtures();
    }
    version_ += changed || relaid ? 1 : 0;
}

bool Scene::ready() const {
    bool ready = all_ready(world_.gpu, {&shaders::scene_place});
    ready &= world_.ready();
    ready &= textures_.empty() || all_ready(world_.gpu, {&shaders::scene_texture, &shaders::blur_panorama});
    return ready;
}

bool Scene::ready(const gpu::Shader& kernel) const { return world_.surfaces.ready(kernel, (flags_ & has_shader) != 0); }

gpu::Pipeline Scene::pipeline(const gpu::Shader& kernel) const {
    return world_.surfaces.pipeline(kernel, (flags_ & has_shader) != 0);
}

void Scene::follow_textures(std::span<const image::Picture> pictures) {
    for (const auto& [use, picture] : std::views::zip(textures_, pictures)) {
        use.texture->follow(picture, world_.epoch());
    }
    for (Use& use : textures_ | std::views::take(pictures.size())) {
        const std::uint64_t copies = use.texture->publish();
        const std::uint64_t before = std::exchange(use.copies, copies);
        texture_version_ += before != copies ? 1 : 0;
        if (before == copies) {
            continue;
        }
        const auto move_placement = [this](std::uint32_t placement) { move(placement); };
        for (const std::uint32_t material : masks_) {
            if (before != 0 && world_.materials.maps(material)[color_map] == use.texture) {
                world_.materials.recut(material);
                material_users_.for_each(material, move_placement);
            }
        }
        for (const auto& [mesh, heights] : raised_) {
            if (heights == use.texture.get()) {
                world_.meshes.raise_again(mesh);
                mesh_users_.for_each(mesh, move_placement);
            }
        }
    }
}

void Scene::update(std::span<const image::Picture> pictures) {
    if (!error().empty()) {
        fail("{}", error());
    }
    follow_textures(pictures);
    world_.send();
    const bool afresh = !placed_ || epoch_ != world_.epoch();
    if (afresh) {
        placed_ = false;
        placements_.records = layout_.placements;
        leaves_.records = layout_.leaves;
        leaf_starts_.records.assign_range(
            layout_.leaves | std::views::transform([&](std::uint32_t leaf) { return layout_.spans[leaf].first; }));
        placements_.send(true);
        leaves_.send(true);
        leaf_starts_.send(true);
        instances_.fit(std::uint64_t{layout_.instances} * sizeof(Instance));
        lights_.fit(std::uint64_t{layout_.lights} * sizeof(Light));
        moved_.clear();
        moved_.add(0, layout_.instances);
    }
    if (afresh || !moved_.empty()) {
        place(afresh);
    }
    placed_ = true;
    epoch_ = world_.epoch();
}

void Scene::place(bool afresh) {
    gpu::Gpu& gpu = world_.gpu;
    const Ranges moved = moved_.empty() ? Ranges{} : moved_.stage(gpu, moved_kind);
    gpu::Pass pass = gpu.pass(label);
    pass.dispatch(gpu.pipeline(shaders::scene_place), list_groups(moved.items),
                  PlaceConstants{.moved = moved,
                                 .leaf_starts = pass.read(leaf_starts_),
                                 .leaves = pass.read(leaves_),
                                 .placements = pass.read(placements_),
                                 .objects = pass.read(world_.objects.table),
                                 .locals = pass.read(world_.objects.locals),
                                 .driven = pass.read(world_.objects.driven),
                                 .meshes = pass.read(world_.meshes.table),
                                 .materials = pass.read(world_.materials.table),
                                 .instances = pass.write(instances_),
                                 .lights = pass.write(lights_),
                                 .leaf_count = static_cast<uint>(layout_.leaves.size()),
                                 .stamp = stamp_ + 1,
                                 .afresh = afresh ? 1U : 0U});
    ++stamp_;
    moved_.clear();
    last_moved_ = afresh ? std::nullopt : std::optional(moved);
    last_moved_serial_ = gpu.serial();
}

std::optional<Ranges> Scene::moved_since(std::uint32_t stamp) const {
    if (stamp == stamp_) {
        return Ranges{};
    }
    return stamp + 1 == stamp_ && last_moved_serial_ == world_.gpu.serial() ? last_moved_ : std::nullopt;
}

void Scene::read(gpu::Pass& pass, Shot& shot) const {
    shot.meshes = pass.read(world_.meshes.table);
    shot.materials = pass.read(world_.materials.table);
    shot.textures = pass.read(world_.textures.table);
    shot.instances = pass.read(instances_);
    shot.lights = pass.read(lights_);
    world_.meshes.read(pass, shot);
    shot.parameters = pass.read(world_.surfaces.parameters);
    shot.instance_count = layout_.instances;
    shot.light_count = layout_.lights;
    shot.triangle_bits = triangle_bits_;
    shot.stamp = stamp_;
    shot.decals = layout_.decals;
    shot.unlit_scene = layout_.lights == layout_.decals + layout_.forces ? 1 : 0;
}

} // namespace ghost::scene
