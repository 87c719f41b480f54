#include "scene/models/poses.hpp"

#include "base/parallel.hpp"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <utility>

namespace ghost::scene {
namespace {

using Track = ModelFile::Track;

/// Turns at an even pace, the shorter way. It halves the arc until a straight line is as good, which spares the sines.
glm::vec4 turn_between(glm::vec4 from, glm::vec4 to, float share) {
    to *= glm::dot(from, to) < 0 ? -1.0F : 1.0F;
    for (int halvings = 0; halvings < 3 && glm::dot(from, to) < 0.97F; ++halvings) {
        (share < 0.5F ? to : from) = glm::normalize(from + to);
        share = (2 * share) - (share < 0.5F ? 0.0F : 1.0F);
    }
    return glm::normalize(glm::mix(from, to, share));
}

/// A moment between two keys of a track.
class Sample {
public:
    Sample(const Track& track, float seconds) : track_(track) {
        const std::vector<float>& times = track.times;
        const auto after = static_cast<std::size_t>(std::ranges::upper_bound(times, seconds) - times.begin());
        from_ = std::max<std::size_t>(after, 1) - 1;
        to_ = std::min(after, times.size() - 1);
        span_ = times[to_] - times[from_];
        share_ = span_ > 0 && track.curve != Track::Curve::step ? (seconds - times[from_]) / span_ : 0;
    }

    float number(std::size_t index) const {
        const auto value = [&](std::size_t key) { return track_.values[(key * track_.width) + index]; };
        if (track_.curve != Track::Curve::cubic) {
            return value(from_) + ((value(to_) - value(from_)) * share_);
        }
        const float t = share_;
        const float eased = t * t * (3 - (2 * t));
        return (value((3 * from_) + 1) * (1 - eased)) + (value((3 * to_) + 1) * eased) +
               (span_ * t * (1 - t) * ((value((3 * from_) + 2) * (1 - t)) - (value(3 * to_) * t)));
    }

    glm::vec4 vector() const {
        if (track_.target != Track::Target::rotation) {
            return {number(0), number(1), number(2), 0};
        }
        if (track_.curve == Track::Curve::cubic) {
            return glm::normalize(glm::vec4(number(0), number(1), number(2), number(3)));
        }
        const auto key = [&](std::size_t at) { return glm::make_vec4(&track_.values[4 * at]); };
        return turn_between(key(from_), key(to_), share_);
    }

private:
    const Track& track_;
    std::size_t from_;
    std::size_t to_;
    float span_;
    float share_;
};

/// A rotation is also its own negative, so the nearer of the two is added.
void add(glm::vec4& sum, glm::vec4 value, float weight, bool is_rotation) {
    sum += value * (is_rotation && glm::dot(sum, value) < 0 ? -weight : weight);
}

} // namespace

[[gnu::flatten]] void Poses::blend_one(const ModelFile& model, std::size_t pose, std::span<const Play> plays,
                                       std::span<const float> morphs, const glm::mat4& root) {
    const std::span sums = std::span(sums_).subspan(pose * node_count_, node_count_);
    const std::span worlds = std::span(worlds_).subspan(pose * node_count_, node_count_);
    const std::span weights = std::span(weights_).subspan(pose * weight_count_, weight_count_);
    const std::span shares = std::span(shares_).subspan(pose * weight_count_, weight_count_);
    std::ranges::fill(sums, Sums{});
    std::ranges::fill(weights, 0.0F);
    std::ranges::fill(shares, 0.0F);
    for (const auto& [clip, seconds, weight] : plays) {
        for (const Track& track : weight > 0 ? std::span(model.clips[clip].tracks) : std::span<const Track>()) {
            const Sample sample(track, seconds);
            if (track.target != Track::Target::weights) {
                const int part = std::to_underlying(track.target);
                add(sums[track.first].values[part], sample.vector(), weight, track.target == Track::Target::rotation);
                sums[track.first].weights[part] += weight;
                continue;
            }
            for (std::size_t at = 0; at < track.width; ++at) {
                weights[track.first + at] += sample.number(at) * weight;
                shares[track.first + at] += weight;
            }
        }
    }
    for (std::size_t index = 0; index < node_count_; ++index) {
        const ModelFile::Node& node = model.nodes[index];
        if (pose != 0 && !node.moves) {
            worlds[index] = worlds_[index];
            continue;
        }
        glm::mat4 own = node.matrix;
        if (auto& [values, given] = sums[index]; given != glm::vec3(0)) {
            const glm::vec3 rest = glm::max(1.0F - given, 0.0F);
            add(values[0], {node.position, 0}, rest[0], false);
            add(values[1], {node.rotation.x, node.rotation.y, node.rotation.z, node.rotation.w}, rest[1], true);
            add(values[2], {node.scale, 0}, rest[2], false);
            const glm::vec3 scale = values[2] / (given[2] + rest[2]);
            own = glm::mat4_cast(glm::normalize(glm::quat(values[1].w, values[1].x, values[1].y, values[1].z)));
            own = {
                own[0] * scale.x, own[1] * scale.y, own[2] * scale.z, {glm::vec3(values[0]) / (given[0] + rest[0]), 1}};
        }
        worlds[index] = (node.parent == absent ? root : worlds[node.parent]) * own;
    }
    for (std::size_t at = 0; at < weight_count_; ++at) {
        weights[at] = (weights[at] + (model.weights[at] * std::max(1 - shares[at], 0.0F))) / std::max(shares[at], 1.0F);
    }
    for (const ModelFile::Part& part : morphs.empty() ? std::span<const ModelFile::Part>() : std::span(model.parts)) {
        for (std::size_t at = 0; at < std::min(morphs.size(), model.meshes[part.mesh].weights.size()); ++at) {
            weights[part.first_weight + at] += morphs[at];
        }
    }
}

void Poses::blend(const ModelFile& model, std::size_t count, std::span<const Play> plays, std::span<const float> morphs,
                  const glm::mat4& root) {
    node_count_ = model.nodes.size();
    weight_count_ = model.weights.size();
    sums_.resize(count * node_count_);
    worlds_.resize(count * node_count_);
    weights_.resize(count * weight_count_);
    shares_.resize(count * weight_count_);
    const std::size_t each = plays.size() / count;
    const auto work = [&](std::size_t begin, std::size_t end) {
        for (std::size_t pose = begin + 1; pose <= end; ++pose) {
            blend_one(model, pose, plays.subspan(pose * each, each), morphs, root);
        }
    };
    blend_one(model, 0, plays.first(each), morphs, root); // The others copy from it what no clip moves.
    parallel_for(count - 1, (2048 / node_count_) + 1, std::cref(work));
}

} // namespace ghost::scene
