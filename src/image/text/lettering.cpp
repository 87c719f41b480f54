#include "image/text/lettering.hpp"

#include "gpu/gpu.hpp"
#include "shaders/text_draw.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <numeric>

namespace ghost::image::text {
namespace {

using glm::dvec2;

const gpu::Label label("text");

/// A picture whose texts lie on more bins than this, counting each once a text, is refused.
constexpr std::uint64_t most_entries = 1 << 24;

vec2 narrow(dvec2 vector) { return {static_cast<float>(vector.x), static_cast<float>(vector.y)}; }

dvec2 anchor_of(const Lettering::Line& line, dvec2 size) {
    return (size / 2.0) + (line.position * dvec2(size.y, -size.y));
}

Placed place(const Lettering::Line& line, const Block& block, dvec2 size) {
    const double pixel = 1 / (line.size * size.y);
    const dvec2 axis = dvec2(line.heading.x, -line.heading.y) * pixel;
    // From the middle of the picture, so that floats are as exact for a text that reaches far beyond it.
    const dvec2 offset = (size / 2.0) - anchor_of(line, size);
    dvec2 origin = line.origin + (offset.x * axis) + (offset.y * dvec2(axis.y, -axis.x));
    origin.x -= line.period > 0 ? line.period * std::floor(origin.x / line.period) : 0;
    const glm::vec4 color(line.color);
    return {{color.r, color.g, color.b, color.a},
            narrow(size / 2.0),
            narrow(origin),
            narrow(axis),
            static_cast<float>(pixel),
            static_cast<float>(line.period),
            static_cast<float>(line.reveal),
            block.grid};
}

/// The least and the most pixels that a line may touch.
std::pair<dvec2, dvec2> bounds_of(const Lettering::Line& line, const Block& block, dvec2 size) {
    const dvec2 along = dvec2(line.heading.x, -line.heading.y) * line.size * size.y;
    const double reach =
        line.period > 0 ? (std::abs(line.position.x) + std::abs(line.position.y) + 1 + (size.x / size.y)) / line.size
                        : 0;
    const dvec2 across = reach > 0 ? dvec2(-reach, reach) : dvec2(block.grid.low.x, block.high.x) - line.origin.x;
    std::pair bounds(dvec2(1e300), dvec2(-1e300));
    for (const double x : {across.x, across.y}) {
        for (const double y : {block.grid.low.y - line.origin.y, block.high.y - line.origin.y}) {
            const dvec2 corner = anchor_of(line, size) + (x * along) + (y * dvec2(along.y, -along.x));
            bounds = {glm::min(bounds.first, corner), glm::max(bounds.second, corner)};
        }
    }
    return bounds;
}

} // namespace

Lettering::~Lettering() { gpu_.destroy(words_); }

bool Lettering::set_layout(const std::shared_ptr<const Layout>& layout) {
    if (layout == layout_) {
        return false;
    }
    const std::span bytes = std::as_bytes(std::span(layout->words));
    gpu_.destroy(
        std::exchange(words_, bytes.empty() ? gpu::Buffer() : gpu_.create_buffer(bytes.size(), {bytes, layout})));
    layout_ = layout;
    return true;
}

bool Lettering::ready(gpu::Gpu& gpu) { return gpu.ready(gpu.pipeline(shaders::text_draw)); }

void Lettering::paint(gpu::Gpu& gpu, std::span<const Picture> inputs, const Picture& target) {
    const dvec2 size(target.size.width, target.size.height);
    const gpu::Groups grid = gpu::cover(target.size, {bin_side, bin_side});
    const gpu::Staged<Placed> placed = gpu.stage<Placed>(label, std::max<std::size_t>(lines.size(), 1));
    std::uint64_t entries = 0;
    spans_.clear();
    for (const Line& line : lines) {
        const Block& block = layout_->blocks[line.block];
        const auto [low, high] = bounds_of(line, block, size);
        const auto bin = [&](dvec2 edge) { return glm::uvec2(glm::clamp(edge, dvec2(0), dvec2(grid.x, grid.y))); };
        placed.values[spans_.size()] = place(line, block, size);
        const Span span = spans_.emplace_back(bin(low / double{bin_side}), bin(glm::ceil(high / double{bin_side})));
        entries += std::uint64_t{span.end.x - span.first.x} * (span.end.y - span.first.y);
    }
    if (entries > most_entries) {
        fail("its texts overlap too much: they cover {} squares of {} pixels, and the limit is {}", entries, bin_side,
             most_entries);
    }

    // A counting sort, filled from the back so that each bin's texts stay in order.
    const std::uint32_t bounds = (grid.x * grid.y) + 1;
    const auto for_each_bin = [&](const Span& span, auto&& visit) {
        for (std::uint32_t y = span.first.y; y < span.end.y; ++y) {
            for (std::uint32_t x = span.first.x; x < span.end.x; ++x) {
                visit(bins_[(y * grid.x) + x]);
            }
        }
    };
    bins_.assign(bounds + entries + 1, 0); // Lavapipe reads the entry of a loop that does not run, and its text.
    std::ranges::for_each(spans_, [&](const Span& span) { for_each_bin(span, [](std::uint32_t& count) { ++count; }); });
    std::inclusive_scan(bins_.begin(), bins_.begin() + bounds, bins_.begin(), std::plus(), bounds);
    for (auto index = static_cast<std::uint32_t>(spans_.size()); index-- > 0;) {
        for_each_bin(spans_[index], [&](std::uint32_t& bound) { bins_[--bound] = index; });
    }
    const gpu::Staged<std::uint32_t> bins = gpu.stage<std::uint32_t>(label, bins_.size());
    std::ranges::copy(bins_, bins.values.begin());

    gpu::Pass pass = gpu.pass(label);
    pass.dispatch(gpu.pipeline(shaders::text_draw), gpu::cover(target.size, {group_width, group_height}),
                  DrawConstants{words_ ? pass.read(words_) : 0, placed.address, bins.address, grid.x,
                                pass.read(inputs[0].image), pass.write(target.image), has_background ? 1U : 0U});
}

} // namespace ghost::image::text
