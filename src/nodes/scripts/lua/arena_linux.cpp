#include "base/error.hpp"
#include "nodes/scripts/lua/arena.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <cstring>
#include <utility>

namespace ghost::nodes::lua {
namespace {

/// Blocks come in steps of 16 bytes up to 256, and then in four sizes for each doubling.
struct SizeClass {
    explicit SizeClass(std::size_t size) {
        const std::size_t shift = size <= 256 ? 4 : std::bit_width(size - 1) - 3;
        const std::size_t units = ((size - 1) >> shift) + 1;
        index = size <= 256 ? units : (4 * shift) + units;
        bytes = units << shift;
    }

    std::size_t index;
    std::size_t bytes;
};

/// Lua hashes a table or function by the low 32 bits of its address. With those the same on every run, so is the order
/// of `pairs`.
void* next_place() {
    static std::atomic<std::uintptr_t> arenas;
    return std::bit_cast<void*>((4096 + (arenas++ % 8192)) << 32);
}

} // namespace

/// It lies at the start of the arena, and so is put back with the rest.
struct alignas(16) Arena::Header {
    std::size_t top = sizeof(Header);
    std::array<void*, 128> unused{}; ///< For each size: a list through the blocks themselves.
};

Arena::Arena()
    : bytes_(static_cast<std::byte*>(
          mmap(next_place(), capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0))) {
    if (bytes_ == MAP_FAILED) {
        fail_errno("there is no memory for a script");
    }
    new (bytes_) Header;
}

Arena::~Arena() { munmap(bytes_, capacity); }

std::size_t Arena::used() const { return reinterpret_cast<const Header*>(bytes_)->top; }

void* Arena::resize(void* block, std::size_t old_size, std::size_t size) {
    Header& header = *reinterpret_cast<Header*>(bytes_);
    void* made = nullptr;
    if (size != 0) {
        const SizeClass wanted(std::min(size, capacity));
        if (block != nullptr && SizeClass(old_size).index == wanted.index) {
            return block;
        }
        if (void*& first = header.unused[wanted.index]; first != nullptr) {
            made = std::exchange(first, *static_cast<void**>(first));
        } else if (wanted.bytes <= capacity - header.top) {
            made = bytes_ + std::exchange(header.top, header.top + wanted.bytes);
        } else {
            return nullptr;
        }
    }
    if (block != nullptr) {
        if (made != nullptr) {
            std::memcpy(made, block, std::min(old_size, size));
        }
        *static_cast<void**>(block) = std::exchange(header.unused[SizeClass(old_size).index], block);
    }
    return made;
}

void Arena::freeze() { frozen_.assign(bytes_, bytes_ + used()); }

void Arena::rewind() { std::ranges::copy(frozen_, bytes_); }

} // namespace ghost::nodes::lua
