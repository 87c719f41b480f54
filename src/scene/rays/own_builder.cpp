#include "scene/rays/builder.hpp"
#include "shaders/tree_build.hpp"
#include "shaders/tree_sort.hpp"

#include <bit>

namespace ghost::scene {
namespace {

class OwnBuilder : public TreeBuilder {
public:
    explicit OwnBuilder(gpu::Gpu& gpu) : gpu_(gpu) {}

    bool ready() const override { return all_ready(gpu_, {&shaders::tree_build, &shaders::tree_sort}); }
    std::uint64_t bytes(const Shape& shape) const override { return std::uint64_t{2} * cell_bytes * shape.count; }
    Address plant(const Shape& /*shape*/, gpu::Buffer buffer, std::uint64_t offset) override {
        return gpu_.pass(trees_label).read(buffer) + offset;
    }
    void clear() override {}

    void build(Shoot& shoot, gpu::Buffer buffer, std::span<const Job> jobs) override {
        const auto records = gpu_.stage<TreeJob>(trees_label, jobs.size());
        const auto starts = gpu_.stage<uint>(trees_label, jobs.size());
        TreeConstants constants{.jobs = records.address, .starts = starts.address};
        const Address base = plant({}, buffer, 0);
        for (const Job& job : jobs) {
            records.values[constants.job_count] = {base + job.offset, job.vertices, job.triangles, job.shape.count};
            starts.values[constants.job_count++] = std::exchange(constants.items, constants.items + job.shape.count);
            constants.index_bits = std::max<uint>(constants.index_bits, std::bit_width(job.shape.count));
        }
        const Transient bounds(gpu_, jobs.size() * 6 * sizeof(uint));
        const Transient scratch(gpu_, constants.items * (sizeof(std::uint64_t) + (3 * sizeof(uint))));
        gpu_.fill(trees_label, bounds);
        for (const uint stage : {bounding, keying, linking, fitting}) {
            if (stage == linking) {
                sort(scratch, constants.items);
            }
            gpu::Pass pass = gpu_.pass(trees_label);
            pass.write(buffer);
            constants.shot = shoot.open(pass);
            constants.bounds = pass.write(bounds);
            constants.scratch = pass.write(scratch);
            constants.stage = stage;
            pass.dispatch(gpu_.pipeline(shaders::tree_build), list_groups(constants.items), constants);
        }
    }

private:
    void sort(gpu::Buffer keys, uint count) {
        const auto step = [&](uint run, uint stride) {
            // An exchange belongs to the block of its number, which may be past that of its first key.
            const uint covered = stride < sort_block ? count : (count + (2 * stride) - 1) / (2 * stride) * 2 * stride;
            gpu::Pass pass = gpu_.pass(trees_label);
            pass.dispatch(gpu_.pipeline(shaders::tree_sort), {(covered + sort_block - 1) / sort_block},
                          SortConstants{pass.write(keys), count, run, stride});
        };
        step(0, 0);
        for (uint run = 2 * sort_block; run / 2 < count; run *= 2) {
            for (uint stride = run / 2; stride >= sort_block / 2; stride /= 2) {
                step(run, stride);
            }
        }
    }

    gpu::Gpu& gpu_;
};

} // namespace

std::unique_ptr<TreeBuilder> own_builder(gpu::Gpu& gpu) { return std::make_unique<OwnBuilder>(gpu); }

} // namespace ghost::scene
