#include "scene/deformer.hpp"

#include "scene/limits.hpp"
#include "shaders/scene_deform.hpp"

namespace ghost::scene {
namespace {

const gpu::Label label("scene.deform");
const gpu::Label kind("scene.poses");

} // namespace

const Deformation* Deformer::find(std::uint32_t mesh) const {
    const auto found = places_.find(mesh);
    return found == places_.end() ? nullptr : &found->second.how;
}

void Deformer::remove(std::uint32_t mesh) {
    if (const auto removed = places_.extract(mesh)) {
        reserved_ -= removed.mapped().reserved;
    }
}

void Deformer::reserve(std::uint32_t mesh, std::uint64_t vertices) {
    const auto found = places_.find(mesh);
    const std::uint64_t total = reserved_ - (found == places_.end() ? 0 : found->second.reserved) + vertices;
    if (total > limits::deformed_vertices) {
        fail("the show would have {} moving vertices, counting each pose, over the limit of {}", total,
             limits::deformed_vertices);
    }
    places_[mesh].reserved = vertices;
    reserved_ = total;
}

void Deformer::lay_out(const std::function<std::uint32_t(std::uint32_t)>& vertex_count,
                       const std::function<void(std::uint32_t)>& displaced) {
    end_ = 0;
    for (auto& [mesh, place] : places_) {
        if (std::exchange(place.first, end_) != end_) {
            displaced(mesh);
        }
        end_ += std::uint64_t{vertex_count(mesh)} * place.how.poses;
    }
}

bool Deformer::ready() const { return places_.empty() || all_ready(gpu_, {&shaders::scene_deform}); }

bool Deformer::begin() {
    queued_.clear();
    before_.fit(end_ * sizeof(Vertex));
    return vertices_.fit(end_ * sizeof(Vertex));
}

void Deformer::queue(std::uint32_t mesh, const Geometry& geometry, Address base, MeshRecord& record) {
    const auto found = places_.find(mesh);
    if (found == places_.end()) {
        return;
    }
    const auto& [how, first, reserved] = found->second;
    record.poses = how.poses;
    record.first_vertex = static_cast<uint>(first);
    if (how.heights) {
        record.flags |= mesh_raised;
        record.rise = {std::min(how.height, 0.0F), std::max(how.height, 0.0F)};
        record.sphere.y += how.height / 2;
        record.sphere.w += std::abs(how.height) / 2;
    } else {
        record.sphere = how.sphere;
    }
    queued_.push_back({&how,
                       {.vertices = record.vertices,
                        .attributes = record.attributes,
                        .skin = base + geometry.skin,
                        .morphs = base + geometry.morphs,
                        .vertex_count = record.vertex_count,
                        .first_vertex = record.first_vertex,
                        .joints = static_cast<uint>(how.joints.size() / how.poses),
                        .targets = static_cast<uint>(how.weights.size() / how.poses),
                        .height = how.height,
                        .cell = how.cell,
                        .size = how.size}});
}

void Deformer::send() {
    if (queued_.empty()) {
        return;
    }
    uint joint_count = 0;
    uint weight_count = 0;
    for (auto& [how, job] : queued_) {
        job.first_joint = std::exchange(joint_count, joint_count + static_cast<uint>(how->joints.size()));
        job.first_weight = std::exchange(weight_count, weight_count + static_cast<uint>(how->weights.size()));
    }
    const auto jobs = gpu_.stage<DeformJob>(kind, queued_.size());
    const auto starts = gpu_.stage<uint>(kind, queued_.size());
    const auto joints = gpu_.stage<Affine>(kind, std::max(joint_count, 1U));
    const auto weights = gpu_.stage<float>(kind, std::max(weight_count, 1U));
    gpu::Pass pass = gpu_.pass(label);
    uint items = 0;
    for (std::size_t index = 0; index < queued_.size(); ++index) {
        auto& [how, job] = queued_[index];
        job.heights = how->heights && how->heights->image() ? pass.read(how->heights->image()) : ReadImage{absent};
        jobs.values[index] = job;
        starts.values[index] = std::exchange(items, items + (job.vertex_count * how->poses));
        std::ranges::copy(how->joints, joints.values.begin() + job.first_joint);
        std::ranges::copy(how->weights, weights.values.begin() + job.first_weight);
    }
    pass.dispatch(gpu_.pipeline(shaders::scene_deform), list_groups(items),
                  DeformConstants{jobs.address, starts.address, joints.address, weights.address, pass.write(vertices_),
                                  pass.write(before_), static_cast<uint>(queued_.size()), items});
}

void Deformer::read(gpu::Pass& pass, Shot& shot) const {
    if (end_ != 0) {
        shot.deformed = pass.read(vertices_);
        shot.deformed_before = pass.read(before_);
    }
}

} // namespace ghost::scene
