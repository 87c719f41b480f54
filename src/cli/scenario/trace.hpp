#pragma once

#include "cli/scenario/outcome.hpp"

namespace ghost::cli::scenario {

/// The hashes of one node's bodies after one tick.
struct TraceLine {
    std::int64_t frame = 0;
    std::int64_t tick = 0;
    std::string node;
    std::string hashes; ///< 8 digits for each.

    bool operator==(const TraceLine&) const = default;
};

/// Of a run's physics, in order.
using Trace = std::vector<TraceLine>;

/// Names the first tick and body that differ. `other` is what to call the run that gave `expected`.
std::optional<Failure> compare_traces(const Trace& expected, const Trace& actual, std::string_view other);
/// The same for a run that is kept in a file. With `update`, one that is missing or differs is written instead.
std::optional<Failure> compare_trace(const std::filesystem::path& file, const Trace& actual, bool update,
                                     Outcome& outcome);

} // namespace ghost::cli::scenario
