#pragma once

#include "scene/models/model_file.hpp"

#include <span>

namespace ghost::scene {

/// One clip's part in a pose.
struct Play {
    std::uint32_t clip;
    float seconds;
    float weight;

    bool operator==(const Play&) const = default;
};

/// Where a model's nodes are, and the weights of its morph targets, in each of several poses.
class Poses {
public:
    /// Each pose has an equal share of the plays. Where their weights sum to less than 1, the rest pose makes that up.
    /// `root` is applied last, and `morphs` are added to the first targets of every mesh.
    void blend(const ModelFile& model, std::size_t count, std::span<const Play> plays, std::span<const float> morphs,
               const glm::mat4& root);

    const glm::mat4& world(std::size_t pose, std::uint32_t node) const { return worlds_[(pose * node_count_) + node]; }
    std::span<const float> weights(std::size_t pose) const {
        return std::span(weights_).subspan(pose * weight_count_, weight_count_);
    }

private:
    /// A node's position, rotation and scale, each times its weight.
    struct Sums {
        std::array<glm::vec4, 3> values;
        glm::vec3 weights;
    };

    void blend_one(const ModelFile& model, std::size_t pose, std::span<const Play> plays, std::span<const float> morphs,
                   const glm::mat4& root);

    std::size_t node_count_ = 0;
    std::size_t weight_count_ = 0;
    std::vector<Sums> sums_;
    std::vector<glm::mat4> worlds_;
    std::vector<float> weights_;
    std::vector<float> shares_; ///< Of each weight, what the plays have given.
};

} // namespace ghost::scene
