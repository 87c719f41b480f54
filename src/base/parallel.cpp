#include "base/parallel.hpp"

#include <tbb/parallel_for.h>

namespace ghost {

void parallel_for(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& work) {
    if (count <= grain) {
        work(0, count);
        return;
    }
    using Range = tbb::blocked_range<std::size_t>;
    tbb::parallel_for(Range(0, count, grain), [&](const Range& range) { work(range.begin(), range.end()); });
}

} // namespace ghost
