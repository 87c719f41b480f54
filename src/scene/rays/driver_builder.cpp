#include "gpu/accelerator.hpp"
#include "scene/rays/builder.hpp"
#include "shaders/tree_build.hpp"

#include <map>

namespace ghost::scene {
namespace {

using gpu::Accelerator;

Accelerator::Shape driver_shape(const TreeBuilder::Shape& shape) {
    return {shape.count, shape.vertex_count, shape.lasting};
}

class DriverBuilder : public TreeBuilder {
public:
    explicit DriverBuilder(gpu::Gpu& gpu) : gpu_(gpu) {}

    bool ready() const override { return all_ready(gpu_, {&shaders::tree_build}); }
    std::uint64_t bytes(const Shape& shape) const override {
        return Accelerator::sizes(gpu_, driver_shape(shape)).bytes;
    }
    Address plant(const Shape& shape, gpu::Buffer buffer, std::uint64_t offset) override {
        return trees_.try_emplace(offset, gpu_, driver_shape(shape), buffer, offset).first->second.address();
    }
    void clear() override { trees_.clear(); }

    void build(Shoot& shoot, gpu::Buffer buffer, std::span<const Job> jobs) override {
        const Shape& first = jobs.front().shape;
        const Transient instances(gpu_, first.vertex_count == 0 ? std::uint64_t{cell_bytes} * first.count : 1);
        const Address mounted = first.vertex_count == 0 ? mount(shoot, instances, first.count) : 0;
        builds_.clear();
        std::uint64_t end = 0;
        for (const Job& job : jobs) {
            builds_.push_back({&trees_.at(job.offset), mounted != 0 ? mounted : job.triangles, job.vertices, end});
            end += Accelerator::sizes(gpu_, driver_shape(job.shape)).scratch;
        }
        const Transient scratch(gpu_, end + 1);
        gpu::Pass pass = gpu_.pass(trees_label);
        shoot.open(pass);
        pass.write(instances);
        pass.write(buffer);
        const Address base = pass.write(scratch);
        for (Accelerator::Build& build : builds_) {
            build.scratch += base;
        }
        Accelerator::build(pass, builds_);
    }

private:
    Address mount(Shoot& shoot, gpu::Buffer instances, uint count) {
        const auto job = gpu_.stage<TreeJob>(trees_label, 1);
        const auto start = gpu_.stage<uint>(trees_label, 1);
        gpu::Pass pass = gpu_.pass(trees_label);
        const Address address = pass.write(instances);
        job.values[0] = {.tree = address, .count = count};
        start.values[0] = 0;
        pass.dispatch(gpu_.pipeline(shaders::tree_build), list_groups(count),
                      TreeConstants{.shot = shoot.open(pass),
                                    .jobs = job.address,
                                    .starts = start.address,
                                    .job_count = 1,
                                    .items = count,
                                    .stage = mounting});
        return address;
    }

    gpu::Gpu& gpu_;
    std::map<std::uint64_t, Accelerator> trees_; ///< By their offsets.
    std::vector<Accelerator::Build> builds_;
};

} // namespace

std::unique_ptr<TreeBuilder> driver_builder(gpu::Gpu& gpu) { return std::make_unique<DriverBuilder>(gpu); }

} // namespace ghost::scene
