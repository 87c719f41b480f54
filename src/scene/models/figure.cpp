#include "scene/models/figure.hpp"

#include "scene/limits.hpp"

namespace ghost::scene {
namespace {

Affine rows_of(const glm::mat4& m) {
    const auto row = [&](int at) { return vec4{m[0][at], m[1][at], m[2][at], m[3][at]}; };
    return {row(0), row(1), row(2)};
}

/// Exact unless it shears.
float stretch_of(const glm::mat3& m) {
    const glm::vec3 skews = glm::abs(glm::vec3(glm::dot(m[0], m[1]), glm::dot(m[1], m[2]), glm::dot(m[2], m[0])));
    return std::sqrt(std::max({glm::dot(m[0], m[0]), glm::dot(m[1], m[1]), glm::dot(m[2], m[2])}) + skews.x + skews.y +
                     skews.z);
}

} // namespace

void Figure::show(const std::shared_ptr<Model>& model) {
    if (model == model_) {
        return;
    }
    parts_.clear();
    model_ = model;
    dress_.reset();
    posed_ = false;
    std::vector<ObjectHandle> children;
    for (std::size_t index = 0; model && index < model->file.parts.size(); ++index) {
        const std::uint32_t mesh = model->file.parts[index].mesh;
        Part& part = parts_.emplace_back(world_.objects);
        if (!model->file.meshes[mesh].joints.empty() || !model->file.meshes[mesh].weights.empty()) {
            world_.meshes.show(part.deformed.emplace(world_.meshes).handle, model->shape(mesh));
        }
        children.push_back(part.object.handle);
    }
    world_.objects.set_children(group_.handle, children);
}

void Figure::dress(MaterialHandle material, bool shadow) {
    if (std::exchange(dress_, std::pair(material, shadow)) == std::pair(material, shadow)) {
        return;
    }
    for (std::size_t index = 0; index < parts_.size(); ++index) {
        const Part& part = parts_[index];
        const std::uint32_t mesh = model_->file.parts[index].mesh;
        world_.objects.set_shape(part.object.handle,
                                 part.deformed ? part.deformed->handle.index : model_->rigid_mesh(mesh),
                                 material ? world_.materials.number(material) : model_->material(mesh),
                                 is_posed | (shadow ? casts_shadow : 0));
    }
}

void Figure::pose(const Stance& stance) {
    if (!model_ || (posed_ && stance == stance_)) {
        return;
    }
    const ModelFile& file = model_->file;
    if (stance.poses * (file.nodes.size() + file.weights.size()) > limits::instances) {
        fail("{} poses of {} nodes are over the limit of {} in all", stance.poses, file.nodes.size(),
             limits::instances);
    }
    const bool afresh = !std::exchange(posed_, false) || stance.fitted != stance_.fitted;
    stance_ = stance;
    poses_.blend(file, stance.poses, stance.plays, stance.morphs, stance.fitted ? file.fitting() : glm::mat4(1));
    for (std::size_t index = 0; index < parts_.size(); ++index) {
        place(index, afresh);
        deform(index);
    }
    posed_ = true;
}

/// Joints put a skinned part in the model's space, wherever its own node is.
void Figure::place(std::size_t index, bool afresh) {
    const ModelFile::Part& part = model_->file.parts[index];
    const bool skinned = !model_->file.meshes[part.mesh].joints.empty();
    const bool moves = !skinned && model_->file.nodes[part.node].moves;
    const auto fill = [&](std::size_t first, std::span<Local> locals) {
        for (std::size_t pose = first; Local& local : locals) {
            local = {narrow(glm::dmat4(skinned ? glm::mat4(1) : poses_.world(pose++, part.node))), {1, 1, 1, 1}};
        }
    };
    if (afresh || moves) {
        world_.objects.place(parts_[index].object.handle, moves ? stance_.poses : 1, std::cref(fill));
    }
}

[[gnu::flatten]] void Figure::deform(std::size_t index) {
    const std::optional<Owned<Meshes>>& deformed = parts_[index].deformed;
    if (!deformed) {
        return;
    }
    const ModelFile::Part& part = model_->file.parts[index];
    const ModelFile::Mesh& mesh = model_->file.meshes[part.mesh];
    const auto rest = std::bit_cast<glm::vec4>(model_->shape(part.mesh)->geometry->record.sphere);
    next_.poses = static_cast<std::uint32_t>(stance_.poses);
    next_.joints.clear();
    next_.weights.clear();
    // A vertex is a mean of places in its joints' spheres, so a box around those holds it.
    glm::vec3 low(INFINITY);
    glm::vec3 high(-INFINITY);
    float most_reach = 0;
    for (std::size_t pose = 0; pose < stance_.poses; ++pose) {
        float reach = 0;
        for (std::size_t target = 0; target < mesh.weights.size(); ++target) {
            next_.weights.push_back(narrow(poses_.weights(pose)[part.first_weight + target]));
            reach += std::abs(next_.weights.back()) * mesh.reaches[target];
        }
        most_reach = std::max(most_reach, reach);
        for (const auto& [node, unbind, sphere] : mesh.joints) {
            const glm::mat4 joint = poses_.world(pose, node) * unbind;
            const glm::vec3 middle = joint * glm::vec4(glm::vec3(sphere), 1);
            const float radius = (sphere.w + reach) * stretch_of(joint);
            next_.joints.push_back(
                rows_of(std::isfinite(radius + middle.x + middle.y + middle.z) ? joint : glm::mat4(0)));
            low = glm::min(low, middle - radius);
            high = glm::max(high, middle + radius);
        }
    }
    next_.sphere =
        narrow(glm::dvec4(mesh.joints.empty() ? rest + glm::vec4(0, 0, 0, most_reach)
                                              : glm::vec4((low + high) * 0.5F, glm::distance(low, high) * 0.5F)));
    const Deformation* last = world_.meshes.deformation(deformed->handle);
    if (last == nullptr || last->poses != next_.poses || last->weights != next_.weights ||
        !std::ranges::equal(last->joints, next_.joints, same_bits<Affine>)) {
        world_.meshes.deform(deformed->handle,
                             stance_.poses * model_->shape(part.mesh)->geometry->record.vertex_count) = next_;
    }
}

} // namespace ghost::scene
