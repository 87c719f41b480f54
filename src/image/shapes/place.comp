#version 460
#extension GL_GOOGLE_include_directive : require
#include "gpu/bindless.glsl"
#include "image/color.glsl"
#include "image/shapes/shape.glsl"

// Makes each shape from the spreads, and sets its bit in the bins that it touches.
layout(local_size_x = most_bins) in;
CONSTANTS(PlaceConstants);
layout(buffer_reference, scalar, buffer_reference_align = 16) readonly buffer Spreads {
    Columns columns;
    float values[];
};
WRITE_BUFFER(Shapes, Shape);
WRITE_BUFFER(Masks, uint);

const uint group_words = most_bins / 32;
const uint few_bins = 9;
const float most_points = 4096.0;

shared uint masks[group_words][most_bins];
shared uint wide[group_words]; // The shapes over more than a few bins, which all the threads place together.
shared Outline outlines[most_bins];

Spreads spreads = Spreads(constants.columns);

float read(Column column, uint width, uint component) {
    const uint index = gl_GlobalInvocationID.x;
    if (column.count <= 1) {
        return column.count == 0 ? 0.0 : spreads.values[column.first + component];
    }
    return spreads.values[column.first + (index < column.count ? index : index % column.count) * width + component];
}
float read1(Column column) { return read(column, 1, 0); }
vec2 read2(Column column) { return vec2(read(column, 2, 0), read(column, 2, 1)); }
float read_length(Column column) { return max(read1(column), 0.0) * constants.size.y; }
vec2 read_point(Column column) { return read2(column) * vec2(1.0, -1.0) * constants.size.y + 0.5 * constants.size; }

void lay_line(inout Shape shape) {
    const vec2 span = read_point(spreads.columns.end) - shape.outline.center;
    const float extent = length(span);
    const float radius = 0.5 * read_length(spreads.columns.width);
    shape.rounding = uint(read1(spreads.columns.cap)) == round_cap ? radius : 0.0;
    shape.outline.center += 0.5 * span;
    shape.outline.axis = extent > 1e-6 ? span / extent : vec2(1.0, 0.0);
    shape.outline.half_size = vec2(0.5 * extent + shape.rounding, radius);
    shape.flags = rectangle;
}

void lay_figure(inout Shape shape) {
    const vec2 size = read2(spreads.columns.size) * vec2(constants.cell_aspect, 1.0) * constants.size.y;
    const float angle = 2.0 * pi * read1(spreads.columns.rotation);
    const uint form = constants.source == from_sprites ? rectangle : uint(read1(spreads.columns.form));
    uint number = uint(clamp(read1(spreads.columns.points), 3.0, most_points)) * (form == star ? 2 : 1);
    if (constants.source == from_sprites) {
        const int cell = int(floor(read1(spreads.columns.cell)));
        const uint cells = constants.grid.x * constants.grid.y;
        number = cell >= 0 ? uint(cell) % cells : cells - 1 - uint(-1 - cell) % cells;
        number = number % constants.grid.x | number / constants.grid.x << column_bits;
    }
    shape.outline.axis = normalize(vec2(cos(angle), -sin(angle)));
    shape.outline.half_size = 0.5 * abs(size);
    shape.flags = form | (size.x < 0.0 ? mirrored_x : 0) | (size.y < 0.0 ? mirrored_y : 0) | number << number_shift;
    shape.rounding = form == star ? clamp(read1(spreads.columns.inner), 0.0, 1.0)
                                  : (form == rectangle ? read_length(spreads.columns.corner) : 1.0);
}

float area_of(Shape shape) {
    const float quarter = shape.outline.half_size.x * shape.outline.half_size.y;
    const float corners = float(shape.flags >> number_shift);
    switch (shape.flags & form_bits) {
    case circle:
        return pi * quarter;
    case rectangle:
        return 4.0 * quarter - (4.0 - pi) * shape.rounding * shape.rounding;
    default:
        return 0.5 * corners * sin(2.0 * pi / corners) * shape.rounding * quarter;
    }
}

Shape make_shape() {
    Shape shape;
    shape.outline.center = read_point(spreads.columns.position);
    if (constants.source == from_lines) {
        lay_line(shape);
    } else {
        lay_figure(shape);
    }
    shape.flags |= uint(read1(spreads.columns.blend)) == blend_add ? adds : 0;
    shape.edge = max(read_length(spreads.columns.softness), 1.0);
    shape.glow = read_length(spreads.columns.glow);
    shape.stroke = read_length(spreads.columns.stroke);

    // A shape that is thinner than its edge is drawn that thick, and fainter to make up for it.
    const vec2 true_half = shape.outline.half_size;
    const vec2 half_size = max(true_half, 0.5 * shape.edge);
    const vec2 fade = true_half / half_size;
    const float true_shorter = min(true_half.x, true_half.y);
    const float shorter = min(half_size.x, half_size.y);
    if ((shape.flags & form_bits) == rectangle) {
        shape.rounding = min(shape.rounding / max(true_shorter, 1e-9), 1.0) * shorter;
    }
    const float inradius = inradius_of(shape.flags, shape.rounding);
    const float hollow = shape.stroke > 0.0 ? max(1.0 - shape.stroke / max(inradius * true_shorter, 1e-9), 0.0) : 0.0;
    shape.stroke = hollow > 0.0 ? shape.stroke * shorter / true_shorter : 0.0;
    shape.outline.half_size = half_size;
    shape.outline.reach = 0.5 * shape.edge + shape.glow + 1.0;
    shape.outline.hole = hollow * inradius * shorter - shape.outline.reach - 1.0;
    shape.area = area_of(shape) * (1.0 - hollow * hollow);

    const Column column = spreads.columns.color;
    const Encoded picked = vec4(read(column, 4, 0), read(column, 4, 1), read(column, 4, 2), read(column, 4, 3));
    const Linear color = min(to_linear(clamp(picked, vec4(0.0), vec4(vec3(1e3), 1.0))) * fade.x * fade.y, 65504.0);
    shape.color = uvec2(packHalf2x16(color.rg), packHalf2x16(color.ba));
    return shape;
}

void mark(Outline outline, uint thread) {
    const vec2 box = outline.half_size + outline.reach;
    const vec2 extent = abs(outline.axis) * box.x + abs(outline.axis.yx) * box.y;
    const vec2 grid = vec2(constants.bins.across, constants.bins.down);
    const uvec2 low = uvec2(clamp((outline.center - extent) / float(constants.bins.side), vec2(0.0), grid));
    const uvec2 high = uvec2(clamp((outline.center + extent) / float(constants.bins.side) + 1.0, vec2(0.0), grid));
    if ((high.x - low.x) * (high.y - low.y) > few_bins) {
        outlines[thread] = outline;
        atomicOr(wide[thread / 32], 1u << thread % 32);
        return;
    }
    for (uint y = low.y; y < high.y; ++y) {
        for (uint x = low.x; x < high.x; ++x) {
            atomicOr(masks[thread / 32][y * constants.bins.across + x], 1u << thread % 32);
        }
    }
}

void main() {
    const uint thread = gl_LocalInvocationID.x;
    for (uint word = 0; word < group_words; ++word) {
        masks[word][thread] = 0;
    }
    if (thread < group_words) {
        wide[thread] = 0;
    }
    barrier();
    if (gl_GlobalInvocationID.x < constants.count) {
        const Shape shape = make_shape();
        Shapes(constants.shapes).at[gl_GlobalInvocationID.x] = shape;
        if (shape.color != uvec2(0)) {
            mark(shape.outline, thread);
        }
    }
    barrier();

    const Bins bins = constants.bins;
    if (thread < bins.across * bins.down) {
        const uvec2 corner = uvec2(thread % bins.across, thread / bins.across) * bins.side;
        for (uint word = 0; word < group_words; ++word) {
            uint mask = masks[word][thread];
            for (uint left = wide[word]; left != 0; left &= left - 1) {
                mask |= touches(outlines[lowest_of(word, left)], corner, bins.side) ? left & -left : 0;
            }
            Masks(constants.masks).at[thread * bins.words + gl_WorkGroupID.x * group_words + word] = mask;
        }
    }
}
