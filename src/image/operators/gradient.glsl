// `kind` is linear, radial or angular, and `edges` is clamp, repeat or mirror.
Encoded gradient(Pixel at, Ramp ramp, int kind, vec2 center, vec2 axis, float per_size, float shift, int edges) {
    vec2 from = at.position - center;
    float t;
    if (kind == 0) {
        t = dot(from, axis) * per_size / (abs(axis.x) * constants.aspect + abs(axis.y)) + 0.5;
    } else if (kind == 1) {
        t = 2.0 * length(from) * per_size;
    } else {
        t = fract(angle_of(vec2(dot(from, axis), dot(from, vec2(-axis.y, axis.x))))) * per_size;
    }
    t -= shift;
    return ramp_at(ramp, edges == 0 ? t : edges == 1 ? fract(t) : 1.0 - abs(mod(t, 2.0) - 1.0));
}
