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
        parts_.reserve(info.queryCount);
        ends_.reserve(info.queryCount);
    }
    vkCmdResetQueryPool(commands, queries_.get(), 0, most_laps + 1);
    vkCmdWriteTimestamp2(commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, queries_.get(), 0);
}

void Stopwatch::lap(VkCommandBuffer commands, Label label, std::uint32_t owner, Estimates::Key key) {
    share(label, owner, key);
    pause(commands);
}

void Stopwatch::share(Label label, std::uint32_t owner, Estimates::Key key) {
    if (device_->settings.timestamps) {
        laps_.push_back({label, owner});
        parts_.push_back({key, 0});
    }
}

void Stopwatch::pause(VkCommandBuffer commands) {
    if (device_->settings.timestamps) {
        ends_.push_back(count_of(laps_));
        vkCmdWriteTimestamp2(commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, queries_.get(), count_of(ends_));
    }
}

void Stopwatch::discard() {
    laps_.clear();
    parts_.clear();
    ends_.clear();
}

void Stopwatch::read(Meter& meter, FrameTimes& times) {
    if (ends_.empty()) {
        return;
    }
    const std::uint32_t count = count_of(ends_) + 1;
    constexpr std::size_t stride = sizeof(std::uint64_t);
    const VkResult result = vkGetQueryPoolResults(device_->handle, queries_.get(), 0, count, count * stride,
                                                  ticks_.data(), stride, VK_QUERY_RESULT_64_BIT);
    if (!is_shortage(result) && device_->check(result, "read timestamps") == VK_SUCCESS) {
        meter.reserve_times(ticks_.size());
        const std::uint64_t mask = UINT64_MAX >> (64 - device_->adapter.timestamp_bits); // The counter wraps.
        const double ms_per_tick = device_->adapter.properties.limits.timestampPeriod * 1e-6;
        for (std::size_t stamp = 0, lap = 0; stamp < ends_.size(); ++stamp) {
            meter.estimates.divide(static_cast<double>((ticks_[stamp + 1] - ticks_[stamp]) & mask) * ms_per_tick,
                                   std::span(parts_).subspan(lap, ends_[stamp] - lap));
            for (; lap < ends_[stamp]; ++lap) {
                meter.add_gpu_ms(laps_[lap].label, parts_[lap].ms);
                times.passes.push_back({laps_[lap].label, laps_[lap].owner, parts_[lap].ms});
            }
        }
    }
    discard();
}

} // namespace ghost::gpu
