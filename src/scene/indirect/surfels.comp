// A frame of the surfels: they take their claims, send out rays, gather what those found, and are splatted into the
// cells that they overlap.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_atomic_int64 : require
#include "scene/records.glsl"
#include "scene/shot.h"

layout(local_size_x = list_group) in;
CONSTANTS(SurfelConstants);

#include "scene/indirect/surfels.glsl"
#include "scene/shot.glsl"

#define TOTAL(which) Longs(constants.totals).at[which]

const uint longest_idle = 24;

// The first of the six totals of the district that a surfel is in, which is eight cells across.
uint district_of(uint slot) {
    const ivec3 cell = cell_at(SURFEL(slot).position, SURFEL(slot).level) >> 3;
    return 7 + 6 * (name_of(cell, SURFEL(slot).level, unpack_direction(SURFEL(slot).normal)).y / 32);
}

void add_totals(uint first, vec3 now, vec3 before) {
    for (uint channel = 0; channel < 3 && now + before != vec3(0); ++channel) {
        atomicAdd(TOTAL(first + channel % 3), uint64_t(now[channel % 3] * sum_unit));
        atomicAdd(TOTAL(first + 3 + channel % 3), uint64_t(before[channel % 3] * sum_unit));
    }
}

// How much the light has grown. A change of less than `noise` is taken for none.
vec3 growth_of(uint first, float noise) {
    const vec3 now = vec3(TOTAL(first), TOTAL(first + 1), TOTAL(first + 2));
    const vec3 before = vec3(TOTAL(first + 3), TOTAL(first + 4), TOTAL(first + 5));
    const float faint = 1.0 + 1e-3 * luminance(max(now, before));
    const vec3 change = abs(now - before) / (max(now, before) + faint);
    return mix(vec3(1), min((now + faint) / (before + faint), 16.0), smoothstep(noise, 2.5 * noise, change));
}

// The list is in no set order, and lavapipe gives four neighbouring threads one level of a texture. So that this
// changes nothing, those four are one surfel's.
uint rays_each() { return min(constants.count / max(uint(TOTAL(0)), 1), 64) & ~3u; }

void clear_sums(uint slot) {
    [[unroll]] for (uint which = 0; which < 4; ++which) { SURFEL_SUM(slot, which) = 0; }
}

void take_claim(uint slot, uint64_t claim) {
    const uvec2 bid = unpackUint2x32(claim * 0xf1de83e19937733dul & ~strong_bit); // The inverse of the scrambling.
    const int level = int(bid.x >> 28);
    const ivec3 near = cell_at(constants.past_eye, level) * 128 - 8192;
    const ivec3 fine = near + (ivec3(bid.x, bid.x >> 14, bid.y) - near & 16383);
    const vec3 normal = unfold(unpackSnorm4x8(bid.y >> 14).xy);
    const uvec2 name = name_of(fine >> 7, level, normal);
    if (name.y != (slot & ~3u) || (SURFEL_KEY(slot) != 0 && SURFEL_KEY(slot) != name.x)) {
        return; // Rounding has turned it to another cell.
    }
    if (SURFEL_KEY(slot) == 0) {
        SURFEL_KEY(slot) = name.x;
        SURFEL(slot) = Surfel(vec3(0), 0, vec3(0), 0, vec3(0), level, 0, longest_idle, 0, 0);
        clear_sums(slot);
    }
    SURFEL(slot).position = ((vec3(fine) + 0.5) / 128.0 - grid_shift) * cell_size(level);
    SURFEL(slot).normal = pack_direction(normal);
    SURFEL(slot).idle = 0;
    if ((claim & strong_bit) != 0) {
        SURFEL(slot).weak = 0;
    }
}

void list(uint slot) {
    if (SURFEL_CLAIM(slot) != 0) {
        take_claim(slot, SURFEL_CLAIM(slot));
        SURFEL_CLAIM(slot) = 0;
    }
    if (SURFEL_KEY(slot) == 0) {
        return;
    }
    SURFEL(slot).weak = min(SURFEL(slot).weak + 1, longest_idle);
    if (++SURFEL(slot).idle > longest_idle) {
        SURFEL_KEY(slot) = 0;
        return;
    }
    const uint place = atomicAdd(WordsOut(constants.totals).at[0], 1);
    SURFEL(slot).place = place;
    SURFEL_LIST(place) = slot;
}

Ray aim(uint index) {
    const uint each = rays_each();
    if (index / each >= uint(TOTAL(0))) {
        return no_ray;
    }
    const uint slot = SURFEL_LIST(index / each);
    const Surfel surfel = SURFEL(slot);
    const vec3 normal = unpack_direction(surfel.normal);
    return gathering_ray(surfel.position + normal * (cell_size(surfel.level) / 64.0), normal, normal,
                         evenly(random3(uvec3(slot, 0, 1)), constants.frame * each + index % each),
                         surfel.weak < longest_idle ? weak_claim : no_claim);
}

// Leaves the means in the place of the surfel's first ray.
void gather(uint slot) {
    vec3 now = vec3(0), before = vec3(0);
    if (SURFEL_KEY(slot) != 0) {
        const uint each = rays_each(), first = SURFEL(slot).place * each;
        vec3 source = vec3(0), bounced = vec3(0);
        for (uint ray = 0; ray < each; ++ray) {
            source += unpack_light(FOUND(first + ray).light).rgb / float(each);
            bounced += unpack_light(FOUND(first + ray).bounced).rgb / float(each);
        }
        FOUND(first).light = pack_light(vec4(source, 0));
        FOUND(first).bounced = pack_light(vec4(bounced, 0));
        clear_sums(slot);
        now = SURFEL(slot).frames > 1 ? source : now;
        before = SURFEL(slot).frames > 1 ? SURFEL(slot).source : before;
        add_totals(district_of(slot), now, before);
    }
    now = subgroupAdd(now);
    before = subgroupAdd(before);
    if (subgroupElect()) {
        add_totals(1, now, before);
    }
}

// A bounce takes a frame, so a room would glow on after a flash. Instead, all that has bounced is scaled at once by as
// much as the light that feeds it has changed: as far as the whole scene, which has little noise, and its own district
// agree.
vec3 blend(uint slot) {
    Surfel surfel = SURFEL(slot);
    const Found fresh = FOUND(surfel.place * rays_each());
    const vec3 everywhere = growth_of(1, 0.04);
    const vec3 scale = clamp(growth_of(district_of(slot), 0.15), min(everywhere, 1.0), max(everywhere, 1.0));
    const vec3 change = abs(scale - 1.0) / max(scale, 1.0);
    const float share = max(max(1.0 / float(surfel.frames + 1), 0.25), min(2.0 * luminance(change), 1.0));
    surfel.source = mix(surfel.source * scale, unpack_light(fresh.light).rgb, share);
    surfel.bounced = min(mix(surfel.bounced, unpack_light(fresh.bounced).rgb, max(share, 0.5)) * scale, 60000.0);
    SURFEL(slot).source = surfel.source;
    SURFEL(slot).bounced = surfel.bounced;
    SURFEL(slot).frames = min(surfel.frames + 1, 64);
    return surfel.source + surfel.bounced;
}

// Into the four cells that it overlaps, if their surfels lie in its plane.
void splat(uint slot, vec3 light) {
    const vec3 position = SURFEL(slot).position, normal = unpack_direction(SURFEL(slot).normal);
    const int level = SURFEL(slot).level;
    const vec3 offset = fract(position / cell_size(level) + grid_shift) - 0.5;
    const uint axis = axis_of(normal);
    for (uint corner = 0; corner < 4; ++corner) {
        ivec3 cell = cell_at(position, level);
        float weight = 1.0;
        [[unroll]] for (uint side = 0; side < 2; ++side) {
            const uint along = (axis + 1 + side) % 3;
            const bool over = (corner >> side & 1) != 0;
            cell[along] += over ? (offset[along] < 0.0 ? -1 : 1) : 0;
            weight *= over ? abs(offset[along]) : 1.0 - abs(offset[along]);
        }
        const uvec2 name = name_of(cell, level, normal);
        const uint other = corner == 0 ? slot : slot_with(name.x, name.y);
        if (other != absent && abs(dot(SURFEL(other).position - position, normal)) < 0.25 * cell_size(level)) {
            [[unroll]] for (uint which = 0; which < 4; ++which) {
                atomicAdd(SURFEL_SUM(other, which), uint64_t(vec4(light, 1)[which] * weight * sum_unit));
            }
        }
    }
}

void main() {
    if (constants.stage == listing) {
        list(ITEM);
    } else if (constants.stage == aiming) {
        RAY(ITEM) = aim(ITEM);
    } else if (constants.stage == gathering) {
        gather(ITEM);
    } else if (SURFEL_KEY(ITEM) != 0) {
        splat(ITEM, blend(ITEM));
    }
}
