#include "video/helper/mapping.hpp"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ghost::video {

Mapping::Mapping(int descriptor, Extent part) : offset_(part.offset) {
    const auto end = static_cast<off_t>(part.offset + part.bytes);
    struct stat status{};
    void* memory = MAP_FAILED;
    if (fstat(descriptor, &status) == 0 && (status.st_size >= end || ftruncate(descriptor, end) == 0)) {
        memory = mmap(nullptr, part.bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, descriptor,
                      static_cast<off_t>(part.offset));
    }
    if (memory == MAP_FAILED) {
        fail_errno("cannot map {} bytes for a frame of video", part.bytes);
    }
    bytes_ = {static_cast<std::byte*>(memory), part.bytes};
}

Mapping::~Mapping() { munmap(bytes_.data(), bytes_.size()); }

void Mapping::discard() const { madvise(bytes_.data(), bytes_.size(), MADV_REMOVE); }

} // namespace ghost::video
