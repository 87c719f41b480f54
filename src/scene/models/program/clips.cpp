#include "scene/models/program/parts.hpp"

#include <algorithm>

namespace ghost::scene::importing {
namespace {

using Track = ModelFile::Track;

std::array<float, 3> numbers_of(const aiVector3D& v) { return {v.x, v.y, v.z}; }
std::array<float, 4> numbers_of(const aiQuaternion& q) { return {q.x, q.y, q.z, q.w}; }

/// Assimp gives a cubic key of glTF as three, and labels some of FBX's as cubic although they come alone.
template <typename Key>
void add_track(const Import& import, ModelFile::Clip& clip, Track track, std::span<Key> keys, double rate) {
    if (keys.empty()) {
        return;
    }
    if (keys[0].mInterpolation == aiAnimInterpolation_Step) {
        track.curve = Track::Curve::step;
    } else if (import.is_gltf && keys[0].mInterpolation == aiAnimInterpolation_Cubic_Spline && keys.size() % 3 == 0) {
        track.curve = Track::Curve::cubic;
    }
    for (std::size_t at = 0; at < keys.size(); ++at) {
        if (track.curve != Track::Curve::cubic || at % 3 == 0) {
            track.times.push_back(static_cast<float>(keys[at].mTime / rate));
        }
        track.values.append_range(numbers_of(keys[at].mValue));
    }
    clip.tracks.push_back(std::move(track));
}

void add_node_tracks(Import& import, ModelFile::Clip& clip, const aiNodeAnim& channel, double rate) {
    using enum Track::Target;
    const auto found = import.nodes.find(channel.mNodeName.C_Str());
    if (found == import.nodes.end()) {
        return;
    }
    const std::uint32_t node = found->second;
    import.model.nodes[node].has_tracks = true;
    add_track(import, clip, {.target = position, .first = node, .width = 3},
              std::span(channel.mPositionKeys, channel.mNumPositionKeys), rate);
    add_track(import, clip, {.target = rotation, .first = node, .width = 4},
              std::span(channel.mRotationKeys, channel.mNumRotationKeys), rate);
    add_track(import, clip, {.target = scale, .first = node, .width = 3},
              std::span(channel.mScalingKeys, channel.mNumScalingKeys), rate);
}

/// FBX's channels are named for the node, a star and a number.
void add_weight_tracks(const Import& import, ModelFile::Clip& clip, const aiMeshMorphAnim& channel, double rate) {
    const std::string_view name = channel.mName.C_Str();
    const auto found = import.nodes.find(import.nodes.contains(name) ? name : name.substr(0, name.rfind('*')));
    if (found == import.nodes.end() || channel.mNumKeys == 0) {
        return;
    }
    for (const ModelFile::Part& part :
         std::ranges::equal_range(import.model.parts, found->second, {}, &ModelFile::Part::node)) {
        const auto width = static_cast<std::uint32_t>(import.model.meshes[part.mesh].weights.size());
        Track track{.target = Track::Target::weights, .first = part.first_weight, .width = width};
        for (const aiMeshMorphKey& key : std::span(channel.mKeys, channel.mNumKeys)) {
            track.times.push_back(static_cast<float>(key.mTime / rate));
            track.values.resize(track.values.size() + width);
            for (unsigned at = 0; at < key.mNumValuesAndWeights; ++at) {
                if (key.mValues[at] < width) {
                    track.values[track.values.size() - width + key.mValues[at]] = static_cast<float>(key.mWeights[at]);
                }
            }
        }
        clip.tracks.push_back(std::move(track));
    }
}

} // namespace

void add_clips(Import& import) {
    for (const aiAnimation* animation : std::span(import.scene.mAnimations, import.scene.mNumAnimations)) {
        const double rate = animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : 25;
        ModelFile::Clip& clip = import.model.clips.emplace_back(animation->mName.C_Str());
        clip.name = clip.name.empty() ? std::to_string(import.model.clips.size() - 1) : clip.name;
        for (const aiNodeAnim* channel : std::span(animation->mChannels, animation->mNumChannels)) {
            add_node_tracks(import, clip, *channel, rate);
        }
        for (const aiMeshMorphAnim* channel :
             std::span(animation->mMorphMeshChannels, animation->mNumMorphMeshChannels)) {
            add_weight_tracks(import, clip, *channel, rate);
        }
        for (const Track& track : clip.tracks) {
            if (!std::ranges::is_sorted(track.times) ||
                !std::ranges::all_of(track.times, [](float time) { return std::isfinite(time); })) {
                fail("the keys of its clip \"{}\" are out of order", clip.name);
            }
            clip.seconds = std::max<double>(clip.seconds, track.times.back());
        }
    }
    for (ModelFile::Node& node : import.model.nodes) {
        node.moves = node.has_tracks || (node.parent != absent && import.model.nodes[node.parent].moves);
    }
}

} // namespace ghost::scene::importing
