#include "image/shapes/shapes.hpp"

#include "base/parallel.hpp"
#include "gpu/gpu.hpp"
#include "image/shapes/constants.h"
#include "shaders/shapes_atlas.hpp"
#include "shaders/shapes_draw.hpp"
#include "shaders/shapes_draw_sprites.hpp"
#include "shaders/shapes_list.hpp"
#include "shaders/shapes_place.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

namespace ghost::image {
namespace {

using namespace shapes;

using Table = std::array<Column, std::to_underlying(Trait::blend) + 1>;
static_assert(sizeof(Table) == sizeof(Columns));
static_assert(std::to_underlying(Shapes::Source::lines) == from_lines &&
              std::to_underlying(Shapes::Source::sprites) == from_sprites);

constexpr std::size_t table_floats = sizeof(Table) / sizeof(float);
constexpr std::size_t copy_grain = std::size_t{1} << 16;

/// Lavapipe ends a thread's loops after 65,535 iterations in all, and an entry takes up to 35. So there a long list is
/// drawn by several dispatches, with the same result.
constexpr std::uint32_t cpu_entries_each = 1536;

const gpu::Label label("shapes");

float real(std::uint32_t number) { return static_cast<float>(number); }

void narrow(const double* numbers, float* floats, std::size_t count, bool turns) {
    const auto work = [=](std::size_t begin, std::size_t end) {
        for (std::size_t at = begin; at < end; ++at) {
            // Whole turns go first, or a show that has spun for hours would turn in steps.
            const double number = turns ? numbers[at] - std::nearbyint(numbers[at]) : numbers[at];
            floats[at] = std::isnan(number) ? 0.0F : static_cast<float>(std::clamp(number, -1e9, 1e9));
        }
    };
    parallel_for(count, copy_grain, std::cref(work));
}

Bins bins_for(Size size, std::uint32_t count) {
    for (std::uint32_t side = tile_side;; side += tile_side) {
        if (const gpu::Groups grid = gpu::cover(size, {side, side}); grid.x * grid.y <= most_bins) {
            return {side, grid.x, grid.y, std::max((count + most_bins - 1) / most_bins, 1U) * (most_bins / 32)};
        }
    }
}

/// Grows by half as much again, so that a spread that keeps growing seldom allocates.
void reserve(gpu::Gpu& gpu, gpu::Buffer& buffer, std::uint64_t& held, std::uint64_t needed) {
    if (needed > held) {
        const std::uint64_t bytes = std::max(needed, held / 32 * 48);
        gpu.destroy(std::exchange(buffer, gpu.create_buffer(bytes)));
        held = bytes;
    }
}

/// A transient buffer for the passes recorded in its lifetime.
struct Scratch {
    Scratch(gpu::Gpu& owner, std::uint64_t bytes) : gpu(owner), buffer(owner.transient_buffer(bytes)) {}
    ~Scratch() { gpu.destroy(buffer); }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    gpu::Gpu& gpu;
    gpu::Buffer buffer;
};

gpu::Image reduce_sheet(gpu::Gpu& gpu, const Picture& sheet, Size grid) {
    const auto side = [](std::uint32_t pixels, std::uint32_t cells) {
        return cells * std::max(std::bit_ceil((pixels + cells - 1) / cells) / 2, 1U);
    };
    const Size size{side(sheet.size.width, grid.width), side(sheet.size.height, grid.height)};
    const gpu::Image reduced = gpu.transient_image({.size = size, .mips = true});
    {
        gpu::Pass pass = gpu.pass(label);
        pass.dispatch(gpu.pipeline(shaders::shapes_atlas), gpu::cover(size, {atlas_group_side, atlas_group_side}),
                      AtlasConstants{pass.read(sheet.image), pass.write(reduced)});
    }
    gpu.make_mips(label, reduced);
    return reduced;
}

vec2 cell_of(Size sheet, Size grid) {
    return {real(sheet.width) / real(grid.width), real(sheet.height) / real(grid.height)};
}

const gpu::Shader& draw_shader(Shapes::Source source) {
    return source == Shapes::Source::sprites ? shaders::shapes_draw_sprites : shaders::shapes_draw;
}

} // namespace

Shapes::~Shapes() {
    gpu_.destroy(shapes_);
    gpu_.destroy(lists_);
}

void Shapes::set(std::span<const Spread> spreads, Size grid) {
    Table table{};
    std::uint32_t floats = 0;
    for (const Spread& spread : spreads) {
        table[std::to_underlying(spread.trait)] = {floats, spread.count};
        floats += spread.count * spread.width;
    }
    upload_.resize(table_floats + floats + 4); // An empty column still has an element to point at.
    std::memcpy(upload_.data(), table.data(), sizeof table);
    for (const Spread& spread : spreads) {
        narrow(spread.numbers, upload_.data() + table_floats + table[std::to_underlying(spread.trait)].first,
               std::size_t{spread.count} * spread.width, spread.trait == Trait::rotation);
    }
    const auto [shortest, longest] = std::ranges::minmax(spreads, {}, &Spread::count);
    count_ = shortest.count == 0 ? 0 : longest.count;
    grid_ = grid;
    placed_.reset();
}

bool Shapes::ready(gpu::Gpu& gpu) {
    const std::array pipelines{gpu.pipeline(draw_shader(source_)), gpu.pipeline(shaders::shapes_place),
                               gpu.pipeline(shaders::shapes_list)};
    return (source_ != Source::sprites || gpu.ready(gpu.pipeline(shaders::shapes_atlas))) &&
           std::ranges::all_of(pipelines, [&](gpu::Pipeline pipeline) { return gpu.ready(pipeline); });
}

void Shapes::place(const Setting& setting, Size grid) {
    placed_.reset();
    const Bins bins = bins_for(setting.size, count_);
    const std::uint64_t words = std::uint64_t{bins.across} * bins.down * bins.words;
    reserve(gpu_, shapes_, shape_bytes_, std::max(count_, 1U) * sizeof(Shape));
    reserve(gpu_, lists_, list_bytes_, (most_bins * sizeof(std::uint32_t)) + (words * sizeof(uvec2)));
    const Scratch masks(gpu_, words * sizeof(std::uint32_t));

    const gpu::Staged<float> staged = gpu_.stage<float>(label, upload_.size());
    const auto copy = [&](std::size_t begin, std::size_t end) {
        std::memcpy(&staged.values[begin], &upload_[begin], (end - begin) * sizeof(float));
    };
    parallel_for(upload_.size(), copy_grain, std::cref(copy));
    {
        gpu::Pass pass = gpu_.pass(label);
        pass.dispatch(gpu_.pipeline(shaders::shapes_place), gpu::Groups{bins.words / (most_bins / 32)},
                      PlaceConstants{.columns = staged.address,
                                     .shapes = pass.write(shapes_),
                                     .masks = pass.write(masks.buffer),
                                     .bins = bins,
                                     .size = {real(setting.size.width), real(setting.size.height)},
                                     .count = count_,
                                     .source = std::to_underlying(source_),
                                     .grid = {grid.width, grid.height},
                                     .cell_aspect = real(setting.sheet.width * grid.height) /
                                                    real(setting.sheet.height * grid.width)});
    }
    gpu::Pass pass = gpu_.pass(label);
    pass.dispatch(gpu_.pipeline(shaders::shapes_list), gpu::Groups{bins.across * bins.down},
                  ListConstants{pass.read(masks.buffer), pass.write(lists_), bins});
    placed_ = setting;
}

void Shapes::paint(gpu::Gpu& gpu, std::span<const Picture> inputs, const Picture& target) {
    const bool sprites = source_ == Source::sprites;
    const Setting setting{target.size, sprites ? inputs[1].size : Size{1, 1}, gpu.epoch()};
    const Size grid{std::min(grid_.width, setting.sheet.width), std::min(grid_.height, setting.sheet.height)};
    if (placed_ != setting) {
        place(setting, grid);
    }
    const gpu::Image reduced = sprites ? reduce_sheet(gpu, inputs[1], grid) : gpu::Image();

    const Bins bins = bins_for(target.size, count_);
    const gpu::Groups tiles = gpu::cover(target.size, {tile_side, tile_side});
    const std::uint32_t each = gpu.is_cpu() ? cpu_entries_each : bins.words;
    std::optional<Scratch> unfinished;
    if (bins.words > each) {
        unfinished.emplace(gpu, sizeof(vec4) * tiles.x * tiles.y * tile_side * tile_side);
    }
    for (std::uint32_t begin = 0; begin < bins.words; begin += each) {
        gpu::Pass pass = gpu.pass(label);
        const Atlas atlas = sprites ? Atlas{pass.read(inputs[1].image),
                                            pass.read(reduced),
                                            {real(grid.width), real(grid.height)},
                                            cell_of(setting.sheet, grid),
                                            cell_of(gpu.spec(reduced).size, grid)}
                                    : Atlas{};
        pass.dispatch(gpu.pipeline(draw_shader(source_)), tiles,
                      DrawConstants{.shapes = pass.read(shapes_),
                                    .lists = pass.read(lists_),
                                    .unfinished = unfinished ? pass.write(unfinished->buffer) : 0,
                                    .bins = bins,
                                    .last_shape = std::max(count_, 1U) - 1,
                                    .begin = begin,
                                    .end = begin + each,
                                    .background = pass.read(inputs[0].image),
                                    .target = pass.write(target.image),
                                    .atlas = atlas});
    }
}

} // namespace ghost::image
