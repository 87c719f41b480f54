#include "gpu/estimates.hpp"

#include <algorithm>

namespace ghost::gpu {
namespace {

constexpr double long_ms = 0.2; ///< Such a pass fills the device by itself.
constexpr double least_ms = 1e-4;
constexpr std::uint32_t lifetime = 128; ///< Frames, and up to as many again, so that few end on any one.

} // namespace

void Estimates::divide(double ms, std::span<Part> parts) {
    const auto entry_of = [this](const Part& part) -> Entry& { return entries_[part.key % entries_.size()]; };
    if (parts.size() == 1) {
        const Key key = parts[0].key;
        parts[0].ms = ms;
        entry_of(parts[0]) = {key, static_cast<float>(ms), ms < long_ms ? frame_ + lifetime + (key % lifetime) : 0};
        return;
    }
    double alone = 0;
    for (Part& part : parts) {
        alone += part.ms = std::max<double>(entry_of(part).key == part.key ? entry_of(part).ms : 0, least_ms);
    }
    for (Part& part : parts) {
        part.ms *= ms / alone;
        // Together they cannot take longer than one by one, so one of them has grown.
        if (ms > (1.5 * alone) + 0.02) {
            entry_of(part).until = 0;
        }
    }
}

} // namespace ghost::gpu
