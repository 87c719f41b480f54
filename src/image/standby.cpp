#include "image/standby.hpp"

#include "gpu/gpu.hpp"
#include "image/stages.hpp"

#include <algorithm>

namespace ghost::image {
namespace {

bool is_built(gpu::Gpu& gpu, const Structure& structure) try {
    if (structure.op != nullptr) {
        return gpu.ready(gpu.pipeline(*structure.op->shader));
    }
    return structure.painter == nullptr || structure.painter->ready(gpu);
} catch (const gpu::DeviceLost&) {
    throw;
} catch (const Error&) {
    return true; // There is nothing to wait for, and drawing it reports the fault.
}

} // namespace

void Standby::hold(std::span<const Wire> images) {
    if (!std::ranges::equal(images, images_)) {
        images_.assign_range(images);
        stage_.paint(*this, images, Sizing::show());
    }
}

void Preloader::start(Stages& stages, bool rewired) {
    if (rewired) {
        unbuilt_.clear();
        seen_.clear();
        const auto add = [&](Wire wire) {
            if (stages.pool.find(wire) != nullptr) {
                seen_.resize(std::max(seen_.size(), wire.index + std::size_t{1}));
                if (!seen_[wire.index]) {
                    seen_[wire.index] = true;
                    unbuilt_.push_back(wire);
                }
            }
        };
        stages.pool.for_each([&](Wire wire, const Record& record) {
            if (dynamic_cast<const Standby*>(record.structure.painter) != nullptr) {
                add(wire);
            }
        });
        for (std::size_t next = 0; next < unbuilt_.size(); ++next) { // NOLINT(modernize-loop-convert): it grows
            const Record& record = stages[unbuilt_[next]];
            add(record.writer);
            std::ranges::for_each(record.structure.inputs, add);
        }
    }
    std::erase_if(unbuilt_, [&](Wire wire) { return is_built(stages.gpu, stages[wire].structure); });
}

} // namespace ghost::image
