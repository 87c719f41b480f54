#include "scene/range_set.hpp"

#include <algorithm>

namespace ghost::scene {

void RangeSet::add(std::uint32_t first, std::uint32_t count) {
    if (!ranges_.empty() && ranges_.back().first + ranges_.back().count == first) {
        ranges_.back().count += count;
    } else if (count != 0) {
        ranges_.push_back({first, count});
    }
    if (ranges_.size() >= merge_at_) {
        merge_at_ = std::max(merge_at_, 2 * merged().size());
    }
}

std::span<const RangeSet::Range> RangeSet::merged() {
    std::ranges::sort(ranges_, {}, &Range::first);
    std::size_t kept = 0;
    for (const Range range : ranges_) {
        if (Range* last = kept == 0 ? nullptr : &ranges_[kept - 1];
            last != nullptr && range.first <= last->first + last->count) {
            last->count = std::max(last->count, range.first + range.count - last->first);
        } else {
            ranges_[kept++] = range;
        }
    }
    ranges_.resize(kept);
    return ranges_;
}

Ranges RangeSet::stage(gpu::Gpu& gpu, gpu::Label kind, std::uint32_t unit) {
    const auto count = static_cast<std::uint32_t>(merged().size());
    const gpu::Staged<std::uint32_t> starts = gpu.stage<std::uint32_t>(kind, count);
    const gpu::Staged<std::uint32_t> firsts = gpu.stage<std::uint32_t>(kind, count);
    std::uint32_t items = 0;
    for (std::uint32_t index = 0; index < count; ++index) {
        starts.values[index] = items;
        firsts.values[index] = ranges_[index].first * unit;
        items += ranges_[index].count * unit;
    }
    return {starts.address, firsts.address, count, items};
}

} // namespace ghost::scene
