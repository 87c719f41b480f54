#pragma once

#include <cstdint>

namespace ghost::test {

/// How many times this thread has called operator new. The tests replace it to count.
std::uint64_t allocations();

} // namespace ghost::test
