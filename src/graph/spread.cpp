#include "graph/spread.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"

#include <algorithm>
#include <cstring>

namespace ghost::graph {
namespace {

std::span<const std::byte> word_bytes(const View& view) {
    return std::as_bytes(std::span(view.words, std::size_t{view.count} * view.width));
}

std::span<const std::byte> text_bytes(const View& view) {
    const bool has_text = view.text != nullptr && view.count != 0;
    return std::as_bytes(std::span(view.text, has_text ? static_cast<std::size_t>(view.words[view.count - 1]) : 0));
}

} // namespace

bool View::operator==(const View& other) const {
    return std::ranges::equal(word_bytes(*this), word_bytes(other)) &&
           std::ranges::equal(text_bytes(*this), text_bytes(other));
}

std::size_t View::saved_bytes() const { return sizeof count + word_bytes(*this).size() + text_bytes(*this).size(); }

void View::save(std::span<std::byte> bytes) const {
    auto at = bytes.begin();
    for (const std::span<const std::byte> part :
         {std::span<const std::byte>(std::as_bytes(std::span(&count, 1))), word_bytes(*this), text_bytes(*this)}) {
        at = std::ranges::copy(part, at).out;
    }
}

void Spread::load(std::span<const std::byte> bytes) {
    std::uint32_t count = 0;
    std::memcpy(&count, bytes.data(), sizeof count);
    const auto words = std::as_writable_bytes(std::span(resize(count), std::size_t{count} * width_));
    std::ranges::copy(bytes.subspan(sizeof count, words.size()), words.begin());
    const auto text = bytes.subspan(sizeof count + words.size());
    text_.assign(reinterpret_cast<const char*>(text.data()), text.size());
}

void Spread::append(std::string_view string) {
    append();
    extend(string);
}

void Spread::extend(std::string_view string) {
    if (text_.size() + string.size() > limits::spread_text_bytes) {
        fail("the strings of a spread are over the limit of {} MiB", limits::spread_text_bytes >> 20);
    }
    text_ += string;
    words_[count_ - 1] = static_cast<double>(text_.size());
}

void Spread::append(const View& from, std::size_t first, std::size_t count) {
    if (strings_) {
        for (std::size_t index = first; index < first + count; ++index) {
            append(from.string(index));
        }
        return;
    }
    const std::size_t end = std::size_t{count_} * width_;
    std::copy_n(from.element(first), count * width_, resize(count_ + count) + end);
}

void Spread::grow(std::size_t count) {
    if (count > limits::spread_length) {
        fail("a spread of {} elements is over the limit of {}", count, limits::spread_length);
    }
    const std::size_t room = std::clamp<std::size_t>(std::size_t{room_} * 2, count, limits::spread_length);
    words_.resize(room * width_);
    room_ = static_cast<std::uint32_t>(room);
}

} // namespace ghost::graph
