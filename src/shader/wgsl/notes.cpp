#include "shader/wgsl/notes.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <span>

namespace ghost::shader::wgsl {
namespace {

using Words = std::vector<std::string_view>;

/// Blanks, commas and round brackets only part words. Each of `[]=` is a word of its own.
Words words_in(std::string_view comment) {
    constexpr std::string_view gaps = " \t\r\n,()/";
    Words words;
    for (auto at = comment.find_first_not_of(gaps); at < comment.size(); at = comment.find_first_not_of(gaps, at)) {
        const std::size_t end = std::max(std::min(comment.find_first_of(" \t\r\n,()/[]=", at), comment.size()), at + 1);
        words.push_back(comment.substr(at, end - at));
        at = end;
    }
    return words;
}

std::optional<double> number_in(std::string_view word) {
    double value = 0;
    const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
    const std::string_view suffix(end, word.end());
    const bool whole = suffix.empty() || (suffix.size() == 1 && std::string_view("fhiu").contains(suffix));
    return error == std::errc() && whole && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::optional<Input::Kind> kind_in(std::string_view word) {
    using enum Input::Kind;
    constexpr auto kinds = std::to_array<std::pair<std::string_view, Input::Kind>>(
        {{"color", color}, {"colour", color}, {"toggle", boolean}, {"trigger", trigger}});
    const auto* found = std::ranges::find(kinds, word, [](const auto& each) { return each.first; });
    return found != kinds.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<std::pair<double, double>> range_at(std::span<const std::string_view> words) {
    if (words.size() < 4 || words[0] != "[" || words[3] != "]") {
        return std::nullopt;
    }
    const auto low = number_in(words[1]);
    const auto high = number_in(words[2]);
    return low && high && *low <= *high ? std::optional(std::pair(*low, *high)) : std::nullopt;
}

/// What follows the keyword, in a comment that starts with it.
std::string_view argument_of(const Declaration& declared, std::string_view keyword) {
    for (const std::string& comment : declared.comments) {
        if (const Words words = words_in(comment); words.size() >= 2 && words[0] == keyword) {
            return words[1];
        }
    }
    return {};
}

} // namespace

PinNote pin_note(const Declaration& uniform) {
    PinNote note;
    const Words words = uniform.comments.empty() ? Words() : words_in(uniform.comments.back());
    bool meant = false; // A comment that goes on in prose counts only if it has `=` or a range before that.
    for (std::span rest(words); !rest.empty(); rest = rest.subspan(1)) {
        if (const auto number = number_in(rest[0]); number && !note.range) {
            note.numbers.push_back(*number);
        } else if (const auto kind = kind_in(rest[0])) {
            note.kind = kind;
        } else if (const auto range = range_at(rest)) {
            note.range = range;
            rest = rest.subspan(3);
            meant = true;
        } else if (rest[0] == "=" && note.numbers.empty()) {
            meant = true;
        } else if (!note.numbers.empty() || !rest[0].starts_with("vec")) {
            return meant ? note : PinNote();
        }
    }
    return note;
}

Sampling sampling_note(const Declaration& sampler) {
    Sampling sampling;
    for (const std::string_view word : sampler.comments.empty() ? Words() : words_in(sampler.comments.back())) {
        if (word == "nearest" || word == "mipmap") {
            sampling.filter = word == "nearest" ? Sampling::Filter::nearest : Sampling::Filter::mipmap;
        } else if (word == "repeat") {
            sampling.wrap = Sampling::Wrap::repeat;
        } else if (word != "linear" && word != "clamp") {
            break;
        }
    }
    return sampling;
}

std::optional<std::array<std::uint32_t, 3>> counts_note(const Declaration& declared, std::string_view keyword) {
    const std::string_view word = argument_of(declared, keyword);
    std::array<std::uint32_t, 3> counts{1, 1, 1};
    const char* next = word.begin();
    for (std::uint32_t& count : counts) {
        const auto [end, error] = std::from_chars(next, word.end(), count);
        count = error == std::errc::result_out_of_range ? UINT32_MAX : count;
        if (end == next || (end != word.end() && *end != 'x')) {
            break;
        }
        if (end == word.end()) {
            return counts;
        }
        next = end + 1;
    }
    return std::nullopt;
}

std::string reads_note(const Declaration& texture) { return std::string(argument_of(texture, "reads")); }

} // namespace ghost::shader::wgsl
