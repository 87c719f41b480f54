#include "base/error.hpp"
#include "base/shared_memory.hpp"

#include <sys/mman.h>
#include <sys/stat.h>

#include <bit>

namespace ghost {

SharedMemory::SharedMemory(const char* name) : descriptor_(memfd_create(name, MFD_CLOEXEC)) {
    if (!descriptor_) {
        fail_errno("cannot make shared memory");
    }
}

SharedMemory::~SharedMemory() {
    if (!mapped_.empty()) {
        munmap(mapped_.data(), mapped_.size());
    }
}

void SharedMemory::grow(std::size_t bytes) {
    const std::size_t size = std::bit_ceil(bytes); // Pages cost nothing until they are touched.
    struct stat status{};
    void* memory = MAP_FAILED;
    if (fstat(descriptor(), &status) == 0 &&
        (std::cmp_greater_equal(status.st_size, size) || ftruncate(descriptor(), static_cast<off_t>(size)) == 0)) {
        memory = mapped_.empty() ? mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor(), 0)
                                 : mremap(mapped_.data(), mapped_.size(), size, MREMAP_MAYMOVE);
    }
    if (memory == MAP_FAILED) {
        fail_errno("cannot map {} bytes of shared memory", bytes);
    }
    mapped_ = {static_cast<std::byte*>(memory), size};
}

} // namespace ghost
