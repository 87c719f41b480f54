#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace ghost::graph {

/// A set of small integers that is emptied in order, in a time that follows how many it holds and hardly how many it
/// could.
class DirtySet {
public:
    explicit DirtySet(std::size_t size) : bits_((size + 63) / 64), summary_((bits_.size() + 63) / 64) {}

    void add(std::uint32_t index) {
        bits_[index / 64] |= std::uint64_t{1} << (index % 64);
        summary_[index / 4096] |= std::uint64_t{1} << (index / 64 % 64);
        empty_ = false;
    }

    bool empty() const { return empty_; }

    /// Removes the members from the lowest up, and calls `visit` with each, which may add higher ones.
    void drain(auto&& visit) {
        for (std::uint32_t group = 0; !empty_ && group < summary_.size(); ++group) {
            for (std::uint64_t& words = summary_[group]; words != 0; words &= words - 1) {
                const std::uint32_t word = (group * 64) + std::countr_zero(words);
                for (std::uint64_t& bits = bits_[word]; bits != 0; bits &= bits - 1) {
                    visit((word * 64) + std::countr_zero(bits));
                }
            }
        }
        empty_ = true;
    }

private:
    std::vector<std::uint64_t> bits_;
    std::vector<std::uint64_t> summary_; ///< A bit for each word of `bits_` that is not zero.
    bool empty_ = true;
};

} // namespace ghost::graph
