// A clip at `uv` of the picture, and transparent beyond its edges. `mode` is contain, cover or stretch.
Linear transition_read(Sampled clip, vec2 uv, int mode) {
    float wider = constants.aspect * clip.size.y / clip.size.x;
    vec2 zoom = mode == 2 ? vec2(1.0) : (wider > 1.0) == (mode == 0) ? vec2(wider, 1.0) : vec2(1.0, 1.0 / wider);
    vec2 inside = min(uv, 1.0 - uv) / constants.texel;
    uv = (uv - 0.5) * zoom + 0.5;
    vec2 box = constants.texel * zoom;
    vec2 cover = clamp(min(inside, min(uv, 1.0 - uv) / box) + 0.501, 0.0, 1.0);
    cover = mix(cover, vec2(0.0), lessThan(cover, vec2(0.002)));
    return read_box(clip, linear_clamp, uv, box, 16) * cover.x * cover.y;
}

// The same at the pixel itself, which needs no filter if the clip has the picture's size.
Linear transition_here(Pixel at, Sampled clip, int mode) {
    if (ivec2(clip.size) == constants.size) {
        return load(clip.image, at.index);
    }
    return transition_read(clip, at.uv, mode);
}

// From 0 to 1, and the same for each cell of a 540th of the height.
float transition_grain(Pixel at) {
    uvec2 cell = uvec2(at.uv * vec2(constants.aspect, 1.0) * 540.0);
    uint bits = cell.x * 0x9e3779b1u ^ cell.y * 0x85ebca77u;
    bits = (bits ^ bits >> 16) * 0x7feb352du;
    bits = (bits ^ bits >> 15) * 0x846ca68bu;
    return float(bits >> 8) / 16777216.0;
}

// `way` is a nodes::perform::Transition, of which any that is not named below fades.
Linear transition(Pixel at, Sampled from, Sampled to, float progress, int way, int mode, vec2 heading, float softness) {
    if (progress >= 1.0) {
        return transition_here(at, to, mode);
    }
    float eased = progress * progress * (3.0 - 2.0 * progress);
    if (way == 5 || way == 6) { // slide, push
        vec2 travel = heading * vec2(1.0, -1.0) / max(abs(heading.x), abs(heading.y));
        vec2 uv = at.uv + travel * (1.0 - eased);
        vec2 inside = clamp(min(uv, 1.0 - uv) / constants.texel + 0.5, 0.0, 1.0);
        vec4 behind = transition_read(from, way == 6 ? at.uv - travel * eased : at.uv, mode);
        return transition_read(to, uv, mode) + behind * (way == 6 ? 1.0 : 1.0 - inside.x * inside.y);
    }
    if (way == 7) { // zoom
        return mix(transition_read(from, (at.uv - 0.5) / (1.0 + eased) + 0.5, mode),
                   transition_read(to, (at.uv - 0.5) / (2.0 - eased) + 0.5, mode), eased);
    }
    vec4 a = transition_here(at, from, mode);
    vec4 b = transition_here(at, to, mode);
    if (way == 2) { // dip
        return a * max(1.0 - 2.0 * progress, 0.0) + b * max(2.0 * progress - 1.0, 0.0);
    }
    if (way == 3) { // add
        vec4 sum = a * min(2.0 - 2.0 * progress, 1.0) + b * min(2.0 * progress, 1.0);
        return vec4(sum.rgb, min(sum.a, 1.0));
    }
    float place;    // From 0 to 1: the pixels with the lowest change first.
    if (way == 4) { // wipe
        place = 0.5 + dot(at.position, heading) / dot(abs(heading), vec2(constants.aspect, 1.0));
    } else if (way == 8) { // iris
        place = 2.0 * length(at.position) / length(vec2(constants.aspect, 1.0));
    } else if (way == 9) { // dissolve
        place = transition_grain(at);
    } else if (way == 10) { // luma
        place = 1.0 - sqrt(clamp(dot(b.rgb, vec3(0.2126, 0.7152, 0.0722)), 0.0, 1.0));
    } else {
        return mix(a, b, progress);
    }
    return mix(a, b, smoothstep(0.0, softness, progress * (1.0 + softness) - place));
}
