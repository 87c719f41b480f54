#include "base/limits.hpp"
#include "cli/tools/heap.hpp"

#include <malloc.h>
#include <sys/mman.h>

namespace ghost::cli::tools {

void prepare_heap(std::initializer_list<std::filesystem::path> shows) {
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    constexpr std::size_t heap_per_byte = 32; // Generous, since pages that are never touched cost nothing.
    std::size_t bytes = 0;
    for (const std::filesystem::path& show : shows) {
        std::error_code reported_later;
        const std::uintmax_t size = std::filesystem::file_size(show, reported_later);
        bytes += size <= limits::show_bytes ? size * heap_per_byte : 0;
    }
    if (bytes < 4 * huge_page) {
        return;
    }
    // NOLINTBEGIN(concurrency-mt-unsafe): no thread has started
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_TRIM_THRESHOLD, -1);
    // NOLINTEND(concurrency-mt-unsafe)
    if (void* heap = memalign(huge_page, bytes)) {
        madvise(heap, bytes, MADV_HUGEPAGE);
        std::free(heap);
    }
}

} // namespace ghost::cli::tools
