#include "scene/raster/rasterizer.hpp"

#include "gpu/raster.hpp"
#include "scene/raster/constants.h"
#include "shaders/large_vertex.hpp"

namespace ghost::scene {
namespace {

bool has_masks(const Scene& scene) { return (scene.flags() & is_masked) != 0; }

/// Data-centre cards have the rasteriser of a small chip, and the CPU driver's is no match for its compute.
bool rasterises_slowly(const gpu::Gpu& gpu) {
    return gpu.is_cpu() || std::ranges::any_of(std::array{"A100", "A800", "H100", "H200", "H800", "B200", "B300"},
                                               [&](const char* card) {
                                                   return gpu.name().contains(card) && !gpu.name().contains("RTX");
                                               });
}

/// A list is its entries, and then where the items of each start.
template <typename Entry>
std::uint64_t entry_bytes(std::uint32_t capacity) {
    return (std::uint64_t{capacity} * sizeof(Entry) + 15) / 16 * 16;
}

template <typename Entry>
std::uint64_t list_bytes(std::uint32_t capacity) {
    return entry_bytes<Entry>(capacity) + ((std::uint64_t{capacity} + 1) * sizeof(std::uint32_t));
}

} // namespace

Rasterizer::Rasterizer(gpu::Gpu& gpu, const Target& target, std::uint32_t rounds, gpu::Label culling,
                       gpu::Label drawing)
    : gpu_(gpu), target_(target), rounds_(rounds), culling_(culling), drawing_(drawing),
      hardware_is_slow_(rasterises_slowly(gpu)), entry_queues_(gpu), large_queues_(gpu), bin_counts_(gpu), bins_(gpu),
      entries_(gpu), larges_(gpu) {}

bool Rasterizer::uses_hardware(Division division) const {
    return target_.fragments[0] != nullptr && division != Division::compute &&
           (division != Division::fastest || !hardware_is_slow_);
}

bool Rasterizer::uses_tiles(Division division) const {
    // The CPU driver pays more for shared memory than for atomics.
    return target_.tiles[0] != nullptr && !uses_hardware(division) && (division != Division::fastest || !gpu_.is_cpu());
}

gpu::Pipeline Rasterizer::hardware_pipeline(bool masked) const {
    return gpu_.pipeline(gpu::Raster{.vertex = &shaders::large_vertex, .fragment = target_.fragments[masked ? 1 : 0]});
}

bool Rasterizer::ready(const Scene& scene, Division division) const {
    const bool masked = has_masks(scene);
    bool ready =
        uses_hardware(division) ? gpu_.ready(hardware_pipeline(masked)) : scene.ready(*target_.blocks[masked ? 1 : 0]);
    ready &= !uses_tiles(division) || scene.ready(*target_.tiles[masked ? 1 : 0]);
    ready &= scene.ready(*target_.meshlets[masked ? 1 : 0]);
    return all_ready(gpu_, {target_.instances}) && ready;
}

void Rasterizer::begin(const Shoot& shoot) {
    // Past this, a large triangle is drawn by the thread that found it.
    large_capacity_ = static_cast<std::uint32_t>(std::clamp<std::uint64_t>(shoot.size.area() / 3, 1 << 17, 1 << 20));
    entries_.fit(list_bytes<Entry>(shoot.scene.layout().instances));
    larges_.fit(list_bytes<Triangle>(large_capacity_));
    for (Storage* queues : {&entry_queues_, &large_queues_}) {
        queues->fit(rounds_ * sizeof(Queue));
        gpu_.fill(culling_, *queues);
    }
    if (uses_tiles(shoot.division)) {
        const gpu::Groups blocks = gpu::cover(shoot.size, {block_side, block_side});
        bin_bytes_ = std::uint64_t{blocks.x} * blocks.y * sizeof(std::uint32_t);
        bins_.fit(bin_bytes_ * bin_capacity);
        bin_counts_.fit(bin_bytes_ * rounds_);
        gpu_.fill(culling_, bin_counts_);
    }
}

void Rasterizer::draw(Shoot& shoot, std::uint32_t round, const Declare& declare) {
    const Division division = shoot.division;
    const std::uint32_t instances = shoot.scene.layout().instances;
    const bool masked = has_masks(shoot.scene);
    const std::uint64_t queue = round * sizeof(Queue);
    const bool all_large = division == Division::hardware && uses_hardware(division);
    const bool tiled = uses_tiles(division);
    const bool shared_out = tiled || (!uses_hardware(division) && !gpu_.is_cpu());
    RasterConstants constants{.large_capacity = large_capacity_,
                              .small_area = all_large    ? 0U
                                            : shared_out ? target_.small_area
                                                         : 256U,
                              .spread = gpu_.is_cpu() ? 16U : 8192U,
                              .late = round};
    const auto name_entries = [&](Address queues, Address list) {
        constants.entry_queue = queues + queue;
        constants.entries = list;
        constants.entry_starts = list + entry_bytes<Entry>(instances);
    };
    const auto name_larges = [&](Address queues, Address list) {
        constants.large_queue = queues + queue;
        constants.larges = list;
        constants.large_starts = list + entry_bytes<Triangle>(large_capacity_);
    };
    const auto open = [&](gpu::Pass& pass, bool draws) {
        constants.shot = shoot.open(pass);
        declare(pass, draws);
    };
    {
        gpu::Pass pass = gpu_.pass(culling_);
        open(pass, false);
        name_entries(pass.write(entry_queues_), pass.write(entries_));
        pass.dispatch(gpu_.pipeline(*target_.instances), list_groups(instances), constants);
    }
    {
        gpu::Pass pass = gpu_.pass(drawing_);
        open(pass, true);
        name_entries(pass.read(entry_queues_), pass.read(entries_));
        name_larges(pass.write(large_queues_), pass.write(larges_));
        pass.dispatch_indirect(shoot.scene.pipeline(*target_.meshlets[masked ? 1 : 0]),
                               {entry_queues_, queue + offsetof(Queue, groups)}, constants);
    }
    const auto draw_larges = [&](const auto& record) {
        gpu::Pass pass = gpu_.pass(drawing_);
        open(pass, true);
        name_larges(pass.read(large_queues_), pass.read(larges_));
        record(pass);
    };
    if (uses_hardware(division)) {
        draw_larges([&](gpu::Pass& pass) {
            pass.draw(hardware_pipeline(masked),
                      {.size = shoot.size, .indirect = {large_queues_, queue + offsetof(Queue, draw)}}, constants);
        });
        return;
    }
    draw_larges([&](gpu::Pass& pass) {
        constants.bin_counts = tiled ? pass.write(bin_counts_) + (round * bin_bytes_) : 0;
        constants.bins = tiled ? pass.write(bins_) : 0;
        pass.dispatch_indirect(shoot.scene.pipeline(*target_.blocks[masked ? 1 : 0]),
                               {large_queues_, queue + offsetof(Queue, groups)}, constants);
    });
    if (tiled) {
        draw_larges([&](gpu::Pass& pass) {
            constants.bin_counts = pass.read(bin_counts_) + (round * bin_bytes_);
            constants.bins = pass.read(bins_);
            pass.dispatch_indirect(shoot.scene.pipeline(*target_.tiles[masked ? 1 : 0]),
                                   {large_queues_, queue + offsetof(Queue, tiles)}, constants);
        });
    }
}

} // namespace ghost::scene
