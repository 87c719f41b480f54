#include "show/huge_pages.hpp"

#include <sys/mman.h>

namespace ghost::show {
namespace {

class HugePages : public std::pmr::memory_resource {
    static constexpr std::size_t page = std::size_t{2} << 20;

    static std::align_val_t align(std::size_t bytes, std::size_t least) {
        return std::align_val_t{bytes >= page ? page : least};
    }

    void* do_allocate(std::size_t bytes, std::size_t alignment) override {
        void* block = operator new(bytes, align(bytes, alignment));
        if (bytes >= page) {
            madvise(block, bytes, MADV_HUGEPAGE);
        }
        return block;
    }

    void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override {
        operator delete(block, align(bytes, alignment));
    }

    bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

} // namespace

std::pmr::memory_resource* huge_pages() {
    static auto* const resource = new HugePages; // Never destroyed, since a static document may outlive it.
    return resource;
}

} // namespace ghost::show
