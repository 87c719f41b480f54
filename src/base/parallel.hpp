#pragma once

#include <cstddef>
#include <functional>

namespace ghost {

/// Splits [0, count) into ranges of about `grain` or more, and runs `work(begin, end)` on them across the cores, the
/// caller's included. For short work that the caller needs now: it never queues behind Jobs.
/// Pass `std::cref(lambda)`, and the call allocates nothing.
void parallel_for(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& work);

} // namespace ghost
