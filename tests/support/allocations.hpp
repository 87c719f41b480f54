#pragma once

#include <cstdint>

namespace ghost::test {

/// How many times this thread has called operator new. Using it replaces the program's operator new.
std::uint64_t allocations();

} // namespace ghost::test
