#include "output/calibration.hpp"

#include "output/homography.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <span>

namespace ghost::output {
namespace {

using passes::guesses;

/// The two corners of the box round some points.
std::pair<Point, Point> bounds(std::span<const Point> points) {
    std::pair box(points[0], points[0]);
    for (const Point point : points) {
        box = {glm::min(box.first, point), glm::max(box.second, point)};
    }
    return box;
}

/// Appends a line through the knots, with so many steps between each two: straight, or a Catmull-Rom spline whose ends
/// carry on as parabolas, so that three knots fit a curved screen.
void refine(std::vector<Point> knots, int steps, bool smooth, std::vector<Point>& line) {
    const std::size_t count = knots.size();
    const auto beyond = [&](std::size_t end, std::size_t next, std::size_t third) {
        return count > 2 ? (3.0F * (knots[end] - knots[next])) + knots[third] : (2.0F * knots[end]) - knots[next];
    };
    const Point last = beyond(count - 1, count - 2, count - 3);
    knots.insert(knots.begin(), beyond(0, 1, 2));
    knots.push_back(last);
    for (std::size_t knot = 1; knot < count; ++knot) {
        const Point chord = knots[knot + 1] - knots[knot];
        const Point leaving = smooth ? ((knots[knot + 1] - knots[knot - 1]) * 0.5F) - chord : Point(0);
        const Point arriving = smooth ? ((knots[knot + 2] - knots[knot]) * 0.5F) - chord : Point(0);
        for (int step = 0; step < steps; ++step) {
            const float t = static_cast<float>(step) / static_cast<float>(steps);
            line.push_back(knots[knot] + (chord * t) + (((leaving * (1 - t)) - (arriving * t)) * (t * (1 - t))));
        }
    }
    line.push_back(knots[count]);
}

} // namespace

Calibration::Calibration(Output settings) : output_(std::move(settings)) {
    const auto& [widths, gamma, curve] = output_.blend;
    optics_.blend = {widths.x, widths.y, widths.z, widths.w};
    optics_.curve = curve;
    optics_.gamma = gamma;
    if (output_.mesh.columns != 0) {
        add_mesh();
        add_guesses();
    }
    add_masks();
}

void Calibration::add_mesh() {
    const Mesh& mesh = output_.mesh;
    const glm::ivec2 spans(mesh.columns - 1, mesh.rows - 1);
    const glm::ivec2 steps = glm::max((guesses + spans - 1) / spans, 4);
    const glm::ivec2 cells = spans * steps;
    optics_.cells = {cells.x, cells.y};
    std::vector<std::vector<Point>> columns(mesh.columns);
    for (std::uint32_t column = 0; column < mesh.columns; ++column) {
        std::vector<Point> knots(mesh.rows);
        for (std::uint32_t row = 0; row < mesh.rows; ++row) {
            knots[row] = mesh.points[(row * mesh.columns) + column];
        }
        refine(std::move(knots), steps.y, mesh.smooth, columns[column]);
    }
    for (int row = 0; row <= cells.y; ++row) {
        std::vector<Point> knots(mesh.columns);
        std::ranges::transform(columns, knots.begin(), [row](const auto& column) { return column[row]; });
        refine(std::move(knots), steps.x, mesh.smooth, table_);
    }
}

/// Each square of the grid gets the nearest of the cells that reach into it or beside it, and otherwise -1.
void Calibration::add_guesses() {
    const auto [low, high] = bounds(table_);
    const glm::vec2 scale = static_cast<float>(guesses - 4) / glm::max(high - low, 1e-6F);
    const Point origin = low - (2.0F / scale);
    optics_.guess_origin = {origin.x, origin.y};
    optics_.guess_scale = {scale.x, scale.y};
    std::vector<Point> found(std::size_t{guesses} * guesses, Point(-1));
    std::vector<float> nearest(found.size(), 1e30F);
    const int stride = optics_.cells.x + 1;
    for (int index = 0; index < stride * optics_.cells.y; ++index) {
        if (index % stride == optics_.cells.x) {
            continue;
        }
        const auto [from, to] =
            bounds(std::array{table_[index], table_[index + 1], table_[index + stride], table_[index + stride + 1]});
        const glm::ivec2 first = glm::max(glm::ivec2(((from - origin) * scale) - 0.5F), 0);
        const glm::ivec2 last = glm::min(glm::ivec2(((to - origin) * scale) + 0.5F), guesses - 1);
        const Point middle = ((((from + to) * 0.5F) - origin) * scale) - 0.5F;
        for (int y = first.y; y <= last.y; ++y) {
            for (int x = first.x; x <= last.x; ++x) {
                const Point miss = Point(x, y) - middle;
                if (const int square = (y * guesses) + x; glm::dot(miss, miss) < nearest[square]) {
                    nearest[square] = glm::dot(miss, miss);
                    found[square] = Point(glm::ivec2(index % stride, index / stride)) + 0.5F;
                }
            }
        }
    }
    table_.append_range(found);
}

void Calibration::add_masks() {
    optics_.masks_at = static_cast<int>(table_.size());
    optics_.masks = static_cast<int>(output_.masks.size());
    for (const Mask& mask : output_.masks) {
        const auto [low, high] = bounds(mask.points);
        table_.insert(table_.end(), {Point(mask.points.size(), mask.invert ? -1 : 1), {mask.feather, 0}, low, high});
        table_.append_range(mask.points);
    }
    table_.emplace_back(0); // So that it is never empty.
}

passes::Optics Calibration::optics(Size size) const {
    const glm::dmat3 inverse = glm::inverse(Homography(output_.corners).matrix);
    const auto row = [&](int index) {
        const glm::vec3 values(inverse[0][index] / size.width, inverse[1][index] / size.height, inverse[2][index]);
        return passes::vec3{values.x, values.y, values.z};
    };
    passes::Optics optics = optics_;
    optics.to_x = row(0);
    optics.to_y = row(1);
    optics.to_w = row(2);
    optics.size = {static_cast<float>(size.width), static_cast<float>(size.height)};
    return optics;
}

passes::Tone Calibration::tone(double level) const {
    const glm::vec3 gain = output_.gain * static_cast<float>(level);
    return {optics_.blend, {gain.x, gain.y, gain.z}, optics_.gamma, std::pow(output_.black_lift, optics_.gamma)};
}

glm::vec2 Calibration::box(Size size) const {
    const Quad& quad = output_.corners;
    const glm::vec2 pixels(size.width, size.height);
    const glm::vec2 sides(glm::length((quad[1] - quad[0] + quad[2] - quad[3]) * pixels),
                          glm::length((quad[3] - quad[0] + quad[2] - quad[1]) * pixels));
    return glm::vec2(output_.slice.z, output_.slice.w) / glm::max(sides * 0.5F, 1.0F);
}

bool Calibration::same_optics(const Calibration& other) const {
    const auto parts = [](const Output& one) { return std::tie(one.corners, one.mesh, one.masks, one.blend); };
    return parts(output_) == parts(other.output_);
}

} // namespace ghost::output
