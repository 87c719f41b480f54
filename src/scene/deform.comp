// Morphs, skins and raises the vertices of every mesh whose pose has changed.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/deform.h"
#include "scene/records.glsl"

layout(local_size_x = list_group) in;
CONSTANTS(DeformConstants);

READ_BUFFER(Jobs, DeformJob);
READ_BUFFER(Skins, Skin);
READ_BUFFER(Joints, Affine);
BUFFER_(readonly, Morphs, Morph, 8);
BUFFER_(readonly, Weights, float, 4);
WRITE_BUFFER(VerticesOut, Vertex);

Affine blended(Skin skin, uint first_joint) {
    const vec4 weights = vec4(unpackUnorm2x16(skin.weights.x), unpackUnorm2x16(skin.weights.y));
    Affine sum = Affine(vec4(0), vec4(0), vec4(0));
    [[unroll]] for (uint part = 0; part < 4; ++part) {
        const Affine joint =
            Joints(constants.joints).at[first_joint + (skin.joints[part / 2] >> part % 2 * 16 & 0xffff)];
        const float share = weights[part] / dot(weights, vec4(1));
        sum = Affine(sum.x + joint.x * share, sum.y + joint.y * share, sum.z + joint.z * share);
    }
    return sum;
}

float height_at(DeformJob job, vec2 uv) {
    const vec2 texels = job.cell * vec2(textureSize(read_images[nonuniformEXT(job.heights)], 0));
    const vec4 code =
        textureLod(nonuniformEXT(sampler2D(read_images[nonuniformEXT(job.heights)], samplers[linear_clamp])), uv,
                   log2(max(texels.x, texels.y)));
    return clamp(dot(code.rgb, vec3(0.2126, 0.7152, 0.0722)) * code.a, 0.0, 1.0) * job.height;
}

void main() {
    if (ITEM >= constants.items) {
        return;
    }
    const uint found = find_start(constants.starts, constants.job_count, ITEM);
    const DeformJob job = Jobs(constants.jobs).at[found];
    const uint item = ITEM - Words(constants.starts).at[found];
    const uint vertex = item % job.vertex_count, pose = item / job.vertex_count;
    vec3 position = Vertices(job.vertices).at[vertex].position;
    vec3 normal = unpack_direction(Vertices(job.vertices).at[vertex].normal);
    for (uint next = 0; next < job.targets; ++next) {
        const uint target = min(next, job.targets - 1);
        const float weight = Weights(constants.weights).at[job.first_weight + pose * job.targets + target];
        if (weight != 0.0) {
            const Morph morph = Morphs(job.morphs).at[target * job.vertex_count + vertex];
            position += morph.position * weight;
            normal += morph.normal * weight;
        }
    }
    if (job.joints != 0) {
        const Affine m = blended(Skins(job.skin).at[vertex], job.first_joint + pose * job.joints);
        position = move_point(m, position);
        normal = move_vector(cofactors(m), normal);
    }
    if (job.heights != absent) {
        const vec2 uv = AttributeList(job.attributes).at[vertex].uv;
        const vec2 low = max(uv - job.cell, 0.0), high = min(uv + job.cell, 1.0);
        const vec2 rise = vec2(height_at(job, vec2(high.x, uv.y)) - height_at(job, vec2(low.x, uv.y)),
                               height_at(job, vec2(uv.x, high.y)) - height_at(job, vec2(uv.x, low.y)));
        position.y += height_at(job, uv);
        normal.xz -= rise / ((high - low) * job.size) * normal.y;
    }
    const uint slot = job.first_vertex + item;
    VerticesOut(constants.before).at[slot] = VerticesOut(constants.deformed).at[slot];
    VerticesOut(constants.deformed).at[slot] = Vertex(position, pack_direction(safe_normalize(normal, vec3(0, 1, 0))));
}
