#include "gpu/vulkan/meter.hpp"

#include <bit>

namespace ghost::gpu {

void Meter::add(std::vector<Total>& totals, std::vector<std::uint32_t>& places, Label label, double amount) {
    if (label.index() >= places.size()) {
        places.resize(label.index() + 1);
    }
    std::uint32_t& place = places[label.index()];
    if (place == 0) {
        totals.push_back({label});
        place = count_of(totals);
    }
    totals[place - 1].amount += amount;
}

void Meter::reset() {
    figures = {.gpu_ms = std::move(figures.gpu_ms), .upload_bytes = std::move(figures.upload_bytes)};
    figures.gpu_ms.clear();
    figures.upload_bytes.clear();
    gpu_places_.clear();
    upload_places_.clear();
}

void Stopwatch::start(VkCommandBuffer commands, std::uint32_t most_laps) {
    if (!device_->settings.timestamps) {
        return;
    }
    if (most_laps >= ticks_.size()) {
        const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                         .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                         .queryCount = std::bit_ceil(most_laps + 64)};
        queries_ = {device_, vkCreateQueryPool, info, "make timestamps"};
        ticks_.resize(info.queryCount);
        laps_.reserve(info.queryCount);
    }
    vkCmdResetQueryPool(commands, queries_.get(), 0, most_laps + 1);
    vkCmdWriteTimestamp2(commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, queries_.get(), 0);
}

void Stopwatch::lap(VkCommandBuffer commands, Label label, std::uint32_t owner) { add(commands, Lap{label, owner}); }

void Stopwatch::pause(VkCommandBuffer commands) { add(commands, std::nullopt); }

void Stopwatch::add(VkCommandBuffer commands, std::optional<Lap> lap) {
    if (device_->settings.timestamps) {
        laps_.push_back(lap);
        vkCmdWriteTimestamp2(commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, queries_.get(), count_of(laps_));
    }
}

void Stopwatch::read(Meter& meter, FrameTimes& times) {
    if (laps_.empty()) {
        return;
    }
    const std::uint32_t count = count_of(laps_) + 1;
    constexpr std::size_t stride = sizeof(std::uint64_t);
    const VkResult result = vkGetQueryPoolResults(device_->handle, queries_.get(), 0, count, count * stride,
                                                  ticks_.data(), stride, VK_QUERY_RESULT_64_BIT);
    if (!is_shortage(result) && device_->check(result, "read timestamps") == VK_SUCCESS) {
        meter.reserve_times(ticks_.size());
        const std::uint64_t mask = UINT64_MAX >> (64 - device_->adapter.timestamp_bits); // The counter wraps.
        const double ms_per_tick = device_->adapter.properties.limits.timestampPeriod * 1e-6;
        for (std::size_t i = 0; i < laps_.size(); ++i) {
            if (const std::optional<Lap>& lap = laps_[i]) {
                const double ms = static_cast<double>((ticks_[i + 1] - ticks_[i]) & mask) * ms_per_tick;
                meter.add_gpu_ms(lap->label, ms);
                times.passes.push_back({lap->label, lap->owner, ms});
            }
        }
    }
    laps_.clear();
}

} // namespace ghost::gpu
