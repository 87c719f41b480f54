// A transition in the form of gl-transitions: slats turn over, one after another.
uniform float slats; // = 12.0

vec4 transition(vec2 uv) {
    float turned = clamp(2.0 * progress - floor(uv.x * slats) / slats, 0.0, 1.0);
    return fract(uv.x * slats) < turned ? getToColor(uv) : getFromColor(uv);
}
