#include "scene/indirect/gatherer.hpp"

#include "scene/rays/batch.hpp"
#include "shaders/indirect_gather_aim.hpp"
#include "shaders/indirect_gather_blur.hpp"
#include "shaders/indirect_gather_spatial.hpp"
#include "shaders/indirect_gather_temporal.hpp"

namespace ghost::scene {
namespace {

// The frames that a reservoir remembers while the scene changes, while only the camera does, and while nothing does.
constexpr std::uint32_t short_memory = 10;
constexpr std::uint32_t long_memory = 32;
constexpr std::uint32_t still_memory = 64;

Size grid_of(Size size, int cell) {
    const gpu::Groups cells = gpu::cover(size, {static_cast<uint>(cell), static_cast<uint>(cell)});
    return {cells.x, cells.y};
}

ivec2 sides_of(Size size) { return {static_cast<int>(size.width), static_cast<int>(size.height)}; }

} // namespace

const gpu::Label Gatherer::label("scene.gi");

bool Gatherer::ready(gpu::Gpu& gpu) {
    return all_ready(gpu, {&shaders::indirect_gather_aim, &shaders::indirect_gather_temporal,
                           &shaders::indirect_gather_spatial, &shaders::indirect_gather_blur});
}

bool Gatherer::holds(const Shoot& shoot, const Take& take, int cell) const {
    return now_.cell == cell && now_.size == shoot.size && now_.take.frame == take.frame &&
           now_.take.look == take.look && now_.take.epoch == take.epoch;
}

GatherConstants Gatherer::constants() const {
    return {.grid = sides_of(grid_of(now_.size, now_.cell)),
            .past_grid = past_.cell != 0 ? sides_of(grid_of(past_.size, past_.cell)) : ivec2{},
            .cell = now_.cell,
            .past_cell = past_.cell,
            .frame = rounds_,
            .longest = static_cast<float>(memory_ - 1)};
}

void Gatherer::trace(Shoot& shoot, const Take& take, int cell, gpu::Image normals, std::uint32_t surround, bool again) {
    gpu::Gpu& gpu = shoot.gpu;
    if (again || now_.take.frame != take.frame) {
        past_ = now_;
        latest_ ^= 1;
        ++rounds_;
        const bool calm = past_.take.scene == take.scene;
        memory_ = std::min(memory_ + 1, !calm                          ? short_memory
                                        : past_.take.look != take.look ? long_memory
                                                                       : still_memory);
    }
    if (!again && !take.follows) {
        past_ = {};
        rounds_ = 0;
        memory_ = short_memory;
    }
    now_.cell = 0; // Until all is recorded.
    const Size grid = grid_of(shoot.size, cell);
    const gpu::Groups groups = gpu::cover(grid, {pixel_group, pixel_group});
    stores_[latest_].grow(grid.area() * sizeof(Reservoir));
    Batch batch(shoot, label, groups.x * groups.y * pixel_group * pixel_group);
    const Transient comparisons(gpu, std::uint64_t{groups.x} * groups.y * sizeof(Comparison));
    now_ = {take, shoot.size, cell};

    const auto run = [&](const gpu::Shader& shader, int stride) {
        gpu::Pass pass = gpu.pass(label);
        GatherConstants all = constants();
        all.shot = shoot.open(pass);
        all.batch = pass.write(batch);
        all.count = batch.count;
        all.now = pass.write(stores_[latest_]);
        all.past = past_.cell != 0 ? pass.read(stores_[latest_ ^ 1]) : 0;
        all.comparisons = pass.write(comparisons);
        all.normals = pass.read(normals);
        all.stride = stride;
        pass.dispatch(gpu.pipeline(shader), groups, all);
    };
    run(shaders::indirect_gather_aim, 0);
    batch.follow(surround);
    if (past_.cell != 0) {
        run(shaders::indirect_gather_temporal, 0);
    }
    run(shaders::indirect_gather_temporal, 1);
}

Gatherer::Result Gatherer::filter(Shoot& shoot, gpu::Image occlusion) const {
    gpu::Gpu& gpu = shoot.gpu;
    const Size grid = grid_of(now_.size, now_.cell);
    Result result{.guide = gpu.transient_image({grid, gpu::Format::rgba32f})};
    for (const int stride : {0, 3, 1}) {
        const gpu::Image source = std::exchange(result.light, gpu.transient_image({grid}));
        gpu::Pass pass = gpu.pass(label);
        GatherConstants all = constants();
        all.shot = shoot.open(pass);
        all.now = pass.read(stores_[latest_]);
        all.stride = stride;
        all.target = pass.write(result.light);
        if (source) {
            all.source = pass.read(source);
            all.guide = pass.read(result.guide);
        } else {
            all.occlusion = read_any(pass, occlusion);
            all.new_guide = pass.write(result.guide);
        }
        pass.dispatch(gpu.pipeline(source ? shaders::indirect_gather_blur : shaders::indirect_gather_spatial),
                      gpu::cover(grid, {pixel_group, pixel_group}), all);
    }
    return result;
}

} // namespace ghost::scene
