#include "engine/board.hpp"

#include <bit>

namespace ghost::engine {

using Words = std::array<std::uint64_t, sizeof(Standing) / sizeof(std::uint64_t)>;

struct Board::Shared {
    Pulse pulse;
    std::atomic<std::uint64_t> posts; ///< The latest is in `copies[posts % 2]`, and the next goes to the other.
    std::array<std::array<std::atomic<std::uint64_t>, std::tuple_size_v<Words>>, 2> copies;
};

Board::Board() {
    for (auto& part : parts_) {
        part = std::make_unique<SharedMemory>("ghostlight-board");
    }
    shared_ = &memory(Part::standing).as<Shared>();
}

Board::Board(int first_descriptor) {
    for (auto& part : parts_) {
        part = std::make_unique<SharedMemory>(Descriptor(first_descriptor++));
    }
    shared_ = &memory(Part::standing).as<Shared>();
}

std::vector<int> Board::descriptors() const {
    std::vector<int> numbers;
    numbers.reserve(parts_.size());
    for (const auto& part : parts_) {
        numbers.push_back(part->descriptor());
    }
    return numbers;
}

Pulse& Board::pulse() const { return shared_->pulse; }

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
