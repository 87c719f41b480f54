#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ghost::graph {

using Bytes = std::vector<std::byte>;

/// The elements on a pin. For strings, each word is the place in `text` where that element ends.
struct View {
    const double* words = nullptr;
    const char* text = nullptr; ///< Null unless the elements are strings.
    std::uint32_t count = 0;
    std::uint32_t width = 1;

    const double* element(std::size_t index) const { return words + (index * width); }

    std::string_view string(std::size_t index) const {
        const auto begin = index == 0 ? 0 : static_cast<std::size_t>(words[index - 1]);
        return {text + begin, static_cast<std::size_t>(words[index]) - begin};
    }

    /// Compares bits, so a NaN equals itself.
    bool operator==(const View& other) const;

    /// Makes a pointer-free copy, for a node's state or a checkpoint.
    void save(std::span<std::byte> bytes) const;
    std::size_t saved_bytes() const;
    void save(Bytes& bytes) const {
        bytes.resize(saved_bytes());
        save(std::span(bytes));
    }
};

/// Holds the elements of one pin, and keeps its memory when it shrinks. Throws Error past the limits on spreads.
class Spread {
public:
    explicit Spread(std::uint32_t width = 1, bool strings = false) : width_(width), strings_(strings) {}

    View view() const { return {words_.data(), strings_ ? text_.data() : nullptr, count_, width_}; }

    void clear() {
        count_ = 0;
        text_.clear();
    }

    /// Returns the words. Those of new elements are not set. Not for strings.
    double* resize(std::size_t count) {
        if (count > room_) {
            grow(count);
        }
        count_ = static_cast<std::uint32_t>(count);
        return words_.data();
    }

    /// Returns the words of one more element.
    double* append() {
        double* words = resize(count_ + std::size_t{1});
        return words + (std::size_t{count_ - 1} * width_);
    }

    void append(std::string_view string);
    /// Adds to the last string.
    void extend(std::string_view string);
    /// Appends `count` elements of a view of the same type.
    void append(const View& from, std::size_t first, std::size_t count);

    /// Takes the same words as elements of another width.
    void regroup(std::uint32_t width) {
        count_ = count_ * width_ / width;
        room_ = static_cast<std::uint32_t>(words_.size() / width);
        width_ = width;
    }

    /// The reverse of View::save.
    void load(std::span<const std::byte> bytes);

private:
    void grow(std::size_t count);

    std::vector<double> words_;
    std::string text_;
    std::uint32_t count_ = 0;
    std::uint32_t room_ = 0;
    std::uint32_t width_;
    bool strings_;
};

} // namespace ghost::graph
