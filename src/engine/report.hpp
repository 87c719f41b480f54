#pragma once

#include "base/json.hpp"

#include <cstdint>
#include <utility>
#include <vector>

namespace ghost::engine {

/// What an offline run cost. Rates are means for a frame, over the frames after the first.
struct Report {
    using Breakdown = std::vector<std::pair<std::string, double>>;

    std::string gpu;
    std::int64_t frames = 0;
    double first_frame_ms = 0;
    struct {
        double mean = 0, p50 = 0, p95 = 0, p99 = 0, max = 0;
    } frame_ms;
    struct {
        double graph = 0, record = 0, wait = 0, untimed = 0; ///< These add up to the mean frame.
    } cpu_ms;
    Breakdown gpu_ms;
    Breakdown uploads;
    double dispatches_per_frame = 0;
    double gpu_memory_mb = 0;
    double peak_rss_mb = 0;
    std::uint64_t state_hash = 0; ///< Of the graph and the last picture.

    static double total(const Breakdown& breakdown);
    /// With an empty "quality".
    Json json() const;
};

} // namespace ghost::engine
