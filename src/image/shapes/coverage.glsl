// How much of a pixel a shape covers. Distances are in pixels, and negative inside.
#include "image/shapes/shape.glsl"

#ifdef SPRITES
uint form_of(Shape shape) { return rectangle; }
#else
uint form_of(Shape shape) { return shape.flags & form_bits; }
#endif

// Steps towards the nearest point by treating the ellipse as its circle of curvature there.
vec2 nearer_on_ellipse(vec2 point, vec2 radii, vec2 unit) {
    const vec2 center = (radii.x - radii.y) * (radii.x + radii.y) * vec2(1.0, -1.0) * unit * unit * unit / radii;
    const vec2 towards = point - center;
    const vec2 nearer = center + towards * (distance(radii * unit, center) / max(length(towards), 1e-9));
    return normalize(clamp(nearer / radii, 1e-9, 1.0));
}

float ellipse_distance(vec2 local, vec2 radii) {
    if (radii.x == radii.y) {
        return length(local) - radii.x;
    }
    const vec2 point = abs(local);
    vec2 unit = vec2(sqrt(0.5));
    [[unroll]] for (int i = 0; i < 3; ++i) { unit = nearer_on_ellipse(point, radii, unit); }
    return distance(point, radii * unit) * (length(point / radii) < 1.0 ? -1.0 : 1.0);
}

float rectangle_distance(vec2 local, vec2 half_size, float rounding) {
    const vec2 beyond = abs(local) - half_size + rounding;
    return length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - rounding;
}

float segment_distance(vec2 point, vec2 from, vec2 to) {
    const vec2 span = to - from;
    return length(point - from - span * clamp(dot(point - from, span) / max(dot(span, span), 1e-12), 0.0, 1.0));
}

// The first corner is at the top. In a stretched star the nearest side may be next to the one that the point faces.
float star_distance(vec2 local, vec2 radii, uint corners, float inner) {
    const float wedge = 2.0 * pi / float(corners);
    const vec2 point = vec2(abs(local.x), local.y);
    const vec2 unit = point / radii;
    const float faced = floor(atan(unit.x + 1e-20, unit.y) / wedge);
    vec2 ends[4];
    [[unroll]] for (int i = 0; i < 4; ++i) {
        const float angle = (faced + float(i - 1)) * wedge;
        ends[i] = vec2(sin(angle), cos(angle)) * radii * ((int(faced) + i) % 2 == 0 ? inner : 1.0);
    }
    const vec2 side = ends[2] - ends[1];
    const float nearest =
        min(segment_distance(point, ends[1], ends[2]),
            min(segment_distance(point, ends[0], ends[1]), segment_distance(point, ends[2], ends[3])));
    return side.x * (point.y - ends[1].y) < side.y * (point.x - ends[1].x) ? -nearest : nearest;
}

// Over one pixel it is straight, which gives the exact area under a straight edge. Wider, it eases in and out.
float ramp(float distance, float edge) {
    const float straight = clamp(0.5 - distance / edge, 0.0, 1.0);
    return mix(straight, straight * straight * (3.0 - 2.0 * straight), min(edge - 1.0, 1.0));
}

// The share inside the outline that is `inset` within the shape's own.
float inside(Shape shape, vec2 local, float distance, float inset) {
    const float share = ramp(distance + inset, shape.edge);
    if (form_of(shape) != rectangle) {
        return share;
    }
    const vec2 beyond = abs(local) - shape.outline.half_size + inset; // A distance overrates sharp corners.
    return min(share, ramp(beyond.x, shape.edge) * ramp(beyond.y, shape.edge));
}

// The share of an upright square of the shape's area. Over all pixels it sums to that area, wherever the shape is.
float speck(Shape shape, vec2 point) {
    const float side = sqrt(max(shape.area, 1.0));
    const vec2 overlap = clamp(0.5 * side + 0.5 - abs(point - shape.outline.center), 0.0, 1.0);
    return overlap.x * overlap.y * min(shape.area, 1.0);
}

float coverage(Shape shape, vec2 point, vec2 local) {
    const vec2 half_size = shape.outline.half_size;
    const uint form = form_of(shape);
    // Samples of a shape of a few pixels would sum to more or less as it moves, so it turns into a speck.
    const float longer = max(half_size.x, half_size.y);
    const float detail =
        clamp(form == rectangle ? 2.0 * longer - 1.0 : (longer - 1.0) / 1.5, min(shape.edge - 1.0, 1.0), 1.0);
    float share = 0.0;
    if (detail < 1.0) {
        share = speck(shape, point);
    }
    if (detail == 0.0 && shape.glow == 0.0) {
        return share;
    }

    float distance;
    if (form == circle) {
        distance = ellipse_distance(local, half_size);
    } else if (form == rectangle) {
        distance = rectangle_distance(local, half_size, shape.rounding);
    } else {
        distance = star_distance(local, half_size, shape.flags >> number_shift, shape.rounding);
    }
    float drawn = inside(shape, local, distance, 0.0);
    float glare = 0.5 * min(shape.glow, 1.0);
    if (shape.stroke > 0.0) {
        const float hole = inradius_of(shape.flags, shape.rounding) * min(half_size.x, half_size.y) - shape.stroke;
        drawn -= inside(shape, local, distance, shape.stroke) * min(2.0 * hole / shape.edge, 1.0);
        distance = max(distance, -distance - shape.stroke);
        glare *= min(shape.stroke, 1.0);
    }
    share = mix(share, drawn, detail);
    if (shape.glow > 0.0) {
        const float away = clamp(distance / shape.glow, 0.0, 1.0);
        share += (1.0 - share) * glare * (1.0 - away) * (1.0 - away) * (1.0 - away) / (1.0 + 12.0 * away);
    }
    return share;
}
