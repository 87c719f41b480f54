#pragma once

#include <memory_resource>

namespace ghost::show {

/// The heap, but large blocks come in huge pages where the system allows. Faulting small pages in one by one would be
/// over a third of the time that it takes to read a large show.
std::pmr::memory_resource* huge_pages();

} // namespace ghost::show
