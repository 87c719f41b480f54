#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

/// Lists and names of plain bytes, which need no allocation and can lie in shared memory.
namespace ghost::guard {

template <typename T, std::size_t Most>
class Few {
public:
    auto begin(this auto& self) { return self.items_.begin(); }
    auto end(this auto& self) { return self.items_.begin() + self.size_; }
    auto& back(this auto& self) { return self.items_[self.size_ - 1]; }
    std::size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    bool full() const { return size_ == Most; }

    /// There must be room.
    T& push_back(const T& item) { return items_[size_++] = item; }
    void pop_back() { --size_; }
    /// Returns whether it erased any.
    bool erase_if(auto&& unwanted) {
        const std::size_t erased = std::ranges::remove_if(*this, unwanted).size();
        size_ -= erased;
        return erased != 0;
    }

private:
    std::array<T, Most> items_{};
    std::size_t size_ = 0;
};

/// One that is too long keeps its end, after "...", since that tells the nodes of a subpatch apart.
class Name {
public:
    Name() = default;
    explicit Name(std::string_view text) {
        const std::string_view dots = text.size() > letters_.size() ? "..." : "";
        text.remove_prefix(text.size() - std::min(text.size(), letters_.size() - dots.size()));
        std::ranges::copy(text, std::ranges::copy(dots, letters_.begin()).out);
        size_ = static_cast<std::uint8_t>(dots.size() + text.size());
    }

    std::string_view view() const { return {letters_.data(), size_}; }

private:
    std::array<char, 95> letters_{};
    std::uint8_t size_ = 0;
};

} // namespace ghost::guard
