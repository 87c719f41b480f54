#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstdint>

namespace ghost {

/// A value that one thread writes and any may read, also across processes, without locks. A writer that dies in the
/// middle leaves the value before. All zeros is a valid Posted, which holds a T of all zeros.
template <typename T>
class Posted {
public:
    void post(const T& value) {
        const auto words = std::bit_cast<Words>(value);
        const std::uint64_t next = posts_.load(std::memory_order_relaxed) + 1;
        for (std::size_t index = 0; index < words.size(); ++index) {
            copies_[next % 2][index].store(words[index], std::memory_order_release);
        }
        posts_.store(next, std::memory_order_release);
    }

    T read() const {
        Words words{};
        for (std::uint64_t posts = UINT64_MAX; posts != posts_;) {
            posts = posts_;
            for (std::size_t index = 0; index < words.size(); ++index) {
                words[index] = copies_[posts % 2][index];
            }
        }
        return std::bit_cast<T>(words);
    }

private:
    using Words = std::array<std::uint64_t, sizeof(T) / sizeof(std::uint64_t)>;

    std::atomic<std::uint64_t> posts_; ///< The latest is in `copies_[posts_ % 2]`, and the next goes to the other.
    std::array<std::array<std::atomic<std::uint64_t>, std::tuple_size_v<Words>>, 2> copies_;
};

} // namespace ghost
