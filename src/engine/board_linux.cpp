#include "base/error.hpp"
#include "engine/board.hpp"

#include <sys/mman.h>

#include <array>
#include <atomic>
#include <bit>

namespace ghost::engine {

using Words = std::array<std::uint64_t, sizeof(Standing) / sizeof(std::uint64_t)>;

struct Board::Shared {
    std::atomic<std::uint64_t> posts; ///< The latest is in `copies[posts % 2]`, and the next goes to the other.
    std::array<std::array<std::atomic<std::uint64_t>, std::tuple_size_v<Words>>, 2> copies;
};

Board::Board() : Board(Descriptor(memfd_create("ghostlight-board", MFD_CLOEXEC))) {}

Board::Board(Descriptor descriptor) : descriptor_(std::move(descriptor)) {
    void* memory = ftruncate(descriptor_.get(), sizeof(Shared)) != 0
                       ? MAP_FAILED
                       : mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor_.get(), 0);
    if (memory == MAP_FAILED) {
        fail_errno("cannot share memory with the engine");
    }
    shared_ = static_cast<Shared*>(memory);
}

Board::~Board() { munmap(shared_, sizeof(Shared)); }

void Board::post(const Standing& standing) {
    const auto words = std::bit_cast<Words>(standing);
    const std::uint64_t next = shared_->posts.load(std::memory_order_relaxed) + 1;
    for (std::size_t index = 0; index < words.size(); ++index) {
        shared_->copies[next % 2][index].store(words[index], std::memory_order_release);
    }
    shared_->posts.store(next, std::memory_order_release);
}

Standing Board::read() const {
    Words words{};
    for (std::uint64_t posts = UINT64_MAX; posts != shared_->posts;) {
        posts = shared_->posts;
        for (std::size_t index = 0; index < words.size(); ++index) {
            words[index] = shared_->copies[posts % 2][index];
        }
    }
    return std::bit_cast<Standing>(words);
}

} // namespace ghost::engine
