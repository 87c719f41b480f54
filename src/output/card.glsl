// The test card. It is drawn over the whole canvas, so that the lines of two projectors must meet.
#ifndef OUTPUT_CARD_GLSL
#define OUTPUT_CARD_GLSL

// The cover of a line 2 pixels wide.
float card_line(float away) { return clamp(1.5 - abs(away), 0.0, 1.0); }

vec3 card_grid(vec2 uv, vec2 canvas) {
    const vec2 pixel = (uv - 0.5) * canvas;
    const float pitch = canvas.y / 12.0;
    const vec2 cell = pixel / pitch;
    vec3 color = vec3(((int(floor(cell.x)) + int(floor(cell.y))) & 1) == 0 ? 0.22 : 0.3);
    const vec2 off = (cell - round(cell)) * pitch;
    color = mix(color, vec3(0.85), max(card_line(off.x), card_line(off.y)));
    if (cell.y >= 4.0 && cell.y < 5.0) { // A ramp, which shows banding.
        color = vec3(uv.x);
    } else if (cell.y >= -5.0 && cell.y < -4.0) {
        const int bar = int(floor(cell.x)) & 7;
        color = 0.75 * vec3((bar & 2) == 0, bar < 4, (bar & 1) == 0);
    }
    const vec2 in_square = vec2(pixel.x - round(pixel.x / canvas.y) * canvas.y, pixel.y);
    color = mix(color, vec3(1.0, 0.85, 0.2), card_line(length(in_square) - 4.0 * pitch));
    color = mix(color, vec3(0.2, 0.9, 1.0), card_line((abs(in_square.x) - abs(in_square.y)) * 0.7071) * 0.7);
    color = mix(color, vec3(1.0, 0.25, 0.2), max(card_line(pixel.x), card_line(pixel.y)));
    const vec2 to_edge = canvas * 0.5 - abs(pixel);
    return min(to_edge.x, to_edge.y) < 2.0 ? vec3(1.0) : color;
}

vec3 card(uint pattern, vec2 uv, vec2 canvas) {
    if (pattern == 0) {
        return card_grid(uv, canvas);
    }
    return pattern < 4 ? vec3(1.5 - 0.5 * float(pattern)) : vec3(equal(uvec3(pattern), uvec3(4, 5, 6)));
}

// Adds what is an output's own: its number, and a frame with its corners marked. `size` is its slice's, in pixels.
vec3 card_label(vec3 color, uint number, vec2 at, vec2 size) {
    const uint digits[] = {0x7b6f, 0x749a, 0x73e7, 0x79e7, 0x49ed, 0x79cf, 0x7bcf, 0x4927, 0x7bef, 0x79ef}; // 3 by 5
    const vec3 tint = (number & 1) == 1 ? vec3(0.2, 1.0, 0.4) : vec3(1.0, 0.4, 1.0);
    const float unit = min(size.x, size.y) / 30.0;
    const vec2 to_edge = min(at, 1.0 - at) * size;
    if (min(to_edge.x, to_edge.y) < (max(to_edge.x, to_edge.y) < 2.0 * unit ? max(0.3 * unit, 2.0) : 2.0)) {
        return tint;
    }
    const int width = number < 10 ? 3 : 7;
    const ivec2 spot = ivec2(floor((at - 0.5) * size / unit + vec2(width, 5) * 0.5));
    if (any(lessThan(spot, ivec2(-1))) || spot.x > width || spot.y > 5) {
        return color;
    }
    const uint digit = digits[(spot.x < width - 3 ? number / 10 : number) % 10];
    const bool lit =
        spot.y >= 0 && spot.y < 5 && (spot.x & 3) != 3 && ((digit >> (spot.y * 3 + (spot.x & 3))) & 1) != 0;
    return lit ? tint : vec3(0.0);
}

#endif
