// Draws text straight from its outlines. A pixel's coverage is the exact area of the outline within it.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "gpu/bindless.glsl"
#include "gpu/color.glsl"
#include "image/text/constants.h"

layout(local_size_x = group_width, local_size_y = group_height) in;
CONSTANTS(DrawConstants);

BUFFER_(readonly, Words, uint, 4);
BUFFER_(readonly, Shapes, Shape, 4);
BUFFER_(readonly, Curves, Curve, 4);
BUFFER_(readonly, Bitmaps, Bitmap, 4);
BUFFER_(readonly, Glyphs, Glyph, 4);
BUFFER_(readonly, Texts, Placed, 4);

const uint shape_words = 5, curve_words = 6, bitmap_words = 7;

Address at_word(uint place) { return constants.words + uint64_t(place) * 4; }
uint word(uint place) { return Words(constants.words).at[place]; }

// Where a quadratic that goes steadily from p.x by way of p.y to p.z has each of two values, or else its nearer end.
vec2 solve(vec3 p, vec2 values) {
    float slope = p.y - p.x;
    vec2 rise = clamp(values, min(p.x, p.z), max(p.x, p.z)) - p.x;
    vec2 root = sqrt(max(slope * slope + (p.z - p.y - slope) * rise, 0.0));
    return min(abs(rise) / max(abs(slope) + root, 1e-20), 1.0);
}

vec3 values_at(vec3 p, vec3 t) { return mix(mix(p.xxx, p.yyy, t), mix(p.yyy, p.zzz, t), t); }

// The integral along the curve of clamp(x, 0, width) dy, for y within `rows`. Round a contour, that is its area there.
float swept(vec3 x, vec3 y, float width, vec2 rows) {
    float rise = clamp(y.z, rows.x, rows.y) - clamp(y.x, rows.x, rows.y);
    if (rise == 0.0 || min(x.x, x.z) >= width || x.x == x.z) {
        return rise * clamp(x.x, 0.0, width);
    }
    vec2 along = solve(y, rows);
    along = vec2(min(along.x, along.y), max(along.x, along.y));
    vec2 across = clamp(solve(x, vec2(0.0, width)), along.x, along.y);
    vec3 t = vec3(across.x, 0.5 * (across.x + across.y), across.y);
    vec3 heights = values_at(y, vec3(across.y, along));
    bool rightwards = x.z > x.x;
    float beyond = rightwards ? heights.z - heights.x : heights.x - heights.y;
    // Simpson's rule is exact for this cubic.
    vec3 integrand = clamp(values_at(x, t), 0.0, width) * 2.0 * mix(vec3(y.y - y.x), vec3(y.z - y.y), t);
    return beyond * width + abs(t.z - t.x) * dot(integrand, vec3(1.0, 4.0, 1.0) / 6.0);
}

// `corner` is the pixel's lower left.
float coverage(uint place, Shape shape, vec2 corner, float side) {
    float height = (shape.high.y - shape.low.y) / float(shape.bands);
    float bottom = shape.low.y - corner.y;
    int last = min(int((side - bottom) / height), int(shape.bands) - 1);
    float area = 0.0;
    for (int band = max(int(-bottom / height), 0); band <= last; ++band) {
        vec2 rows = clamp(bottom + vec2(band, band + 1) * height, 0.0, side);
        uint end = place + word(place + shape_words + band + 1);
        for (uint next = place + word(place + shape_words + band); next < end; next += curve_words) {
            Curve curve = Curves(at_word(next)).at[0];
            vec3 x = vec3(curve.from.x, curve.control.x, curve.to.x) - corner.x;
            if (max(x.x, x.z) <= 0.0) {
                break;
            }
            area += swept(x, vec3(curve.from.y, curve.control.y, curve.to.y) - corner.y, side, rows);
        }
    }
    float share = abs(area) / (side * side);
    return share < 1e-3 ? 0.0 : min(share * 1.001, 1.0);
}

Linear sample_bitmap(uint place, vec2 point, float side) {
    Bitmap bitmap = Bitmaps(at_word(place)).at[0];
    vec2 extent = bitmap.shape.high - bitmap.shape.low;
    ivec2 size = ivec2(bitmap.width, bitmap.height);
    float texels = side * float(size.y) / extent.y;
    vec2 texel = (point - bitmap.shape.low) / extent * vec2(size);
    for (place += bitmap_words; texels > 2.0 && size != ivec2(1); texels *= 0.5, texel *= 0.5) {
        place += size.x * size.y;
        size = (size + 1) / 2;
    }
    // A box that is from one to two texels wide, over the three that it can touch along each axis.
    float reach = 0.5 * clamp(texels, 1.0, 2.0);
    ivec2 first = ivec2(floor(texel - reach));
    vec4 sum = vec4(0.0);
    for (int tap = 0; tap < 9; ++tap) {
        ivec2 index = first + ivec2(tap % 3, tap / 3);
        vec2 overlap = min(texel + reach, vec2(index + 1)) - max(texel - reach, vec2(index));
        if (all(greaterThan(overlap, vec2(0.0))) && all(lessThan(uvec2(index), uvec2(size)))) {
            sum += to_linear(unpackUnorm4x8(word(place + index.y * size.x + index.x))) * overlap.x * overlap.y;
        }
    }
    return sum / (4.0 * reach * reach);
}

Linear draw(Placed text, vec2 pixel, Linear below) {
    vec2 offset = pixel - text.anchor;
    vec2 point = text.origin + offset.x * text.axis + offset.y * vec2(text.axis.y, -text.axis.x);
    if (text.period > 0.0) {
        point.x = text.grid.low.x + mod(point.x - text.grid.low.x, text.period);
    }
    vec2 cell = (point - text.grid.low) * text.grid.per_cell;
    if (!(all(greaterThanEqual(cell, vec2(0.0))) && all(lessThan(cell, vec2(text.grid.columns, text.grid.rows))))) {
        return below;
    }
    uint start = text.grid.starts + uint(cell.y) * text.grid.columns + uint(cell.x);
    uint end = word(start + 1);
    vec4 own = vec4(0.0); // What glyphs with colours of their own have drawn,
    float plain = 0.0;    // and the others' coverage. It adds up, so that joined letters show no seam.
    for (uint next = word(start); next < end; ++next) {
        Glyph glyph = Glyphs(at_word(word(next))).at[0];
        Shape shape = Shapes(at_word(glyph.shape)).at[0];
        vec2 corner = point - glyph.origin - 0.5 * text.pixel;
        if (glyph.order >= text.reveal || any(greaterThanEqual(corner, shape.high)) ||
            any(lessThanEqual(corner + text.pixel, shape.low))) {
            continue;
        }
        vec4 ink;
        if (shape.bands == 0) {
            ink = sample_bitmap(glyph.shape, point - glyph.origin, text.pixel);
        } else {
            float covered = coverage(glyph.shape, shape, corner, text.pixel);
            plain += glyph.color == 0 ? covered : 0.0;
            ink = glyph.color == 0 ? vec4(0.0) : to_linear(unpackUnorm4x8(glyph.color)) * covered;
        }
        own = ink + own * (1.0 - ink.a);
        plain *= 1.0 - ink.a;
    }
    plain = min(plain, 1.0);
    vec4 ink = text.color * plain + own * text.color.a * (1.0 - plain);
    return ink + below * (1.0 - ink.a);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID);
    ivec2 size = write_size(constants.target);
    if (any(greaterThanEqual(pixel, size))) {
        return;
    }
    vec4 color = vec4(0.0);
    if (constants.has_background != 0) {
        color = read_size(constants.background) == size
                    ? load(constants.background, pixel)
                    : sample_image(constants.background, linear_clamp, (vec2(pixel) + 0.5) / vec2(size));
    }
    uvec2 bin = gl_WorkGroupID.xy * uvec2(group_width, group_height) / bin_side;
    Words bins = Words(constants.bins);
    uint index = bin.y * constants.bins_across + bin.x;
    for (uint next = bins.at[index], end = bins.at[index + 1]; next < end; ++next) {
        color = draw(Texts(constants.placed).at[bins.at[next]], vec2(pixel) + 0.5, color);
    }
    store(constants.target, pixel, color);
}
