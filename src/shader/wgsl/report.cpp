#include "shader/wgsl/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <ranges>

// A report has lines that say what was being done, a headline, and perhaps an excerpt and notes:
//
//     Shader validation error: Function [1] 'b' is invalid
//       ┌─ wgsl:2:1
//     2 │ ╭ fn b() {
//     3 │ │   let z = a(v);
//       │ │           ^^^^ invalid function call
//       = Argument 0 value [1] doesn't match the type [0]
namespace ghost::shader::wgsl {
namespace {

constexpr auto npos = std::string_view::npos;

std::string_view trim(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

/// What follows the first `mark`, or nothing.
std::string_view after(std::string_view text, std::string_view mark) {
    const std::size_t at = text.find(mark);
    return at == npos ? "" : text.substr(at + mark.size());
}

std::uint32_t number_at(std::string_view text) {
    std::uint32_t number = 0;
    std::from_chars(text.begin(), text.end(), number);
    return number;
}

std::int64_t characters(std::string_view text) {
    return std::ranges::count_if(text, [](char byte) { return (static_cast<unsigned char>(byte) & 0xc0) != 0x80; });
}

std::string_view line_of(std::string_view text, std::uint32_t line) {
    for (const auto each : std::views::split(text, '\n') | std::views::drop(line - 1)) {
        return std::string_view(each);
    }
    return {};
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
    for (std::size_t at = text.find(from); at != npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
}

/// Validation speaks of naga's own structures. This spells types as WGSL does, and leaves out the handles' numbers.
std::string in_plain_words(std::string text) {
    constexpr std::array sizes{"Bi", "Tri", "Quad"};
    constexpr auto scalars = std::to_array<std::pair<const char*, const char*>>({{"Float, width: 4", "f32"},
                                                                                 {"Float, width: 2", "f16"},
                                                                                 {"Sint, width: 4", "i32"},
                                                                                 {"Uint, width: 4", "u32"},
                                                                                 {"Bool, width: 1", "bool"}});
    for (const auto& [kind, name] : scalars) {
        replace_all(text, fmt::format("Scalar {{ kind: {} }}", kind), name);
        replace_all(text, fmt::format("Scalar({})", name), name);
        for (std::size_t size = 0; size < sizes.size(); ++size) {
            replace_all(text, fmt::format("Vector {{ size: {}, scalar: {} }}", sizes[size], name),
                        fmt::format("vec{}<{}>", size + 2, name));
        }
    }
    for (std::size_t at = text.find('['); at != npos; at = text.find('[', at + 1)) {
        if (const std::size_t end = text.find_first_not_of("0123456789", at + 1); end != npos && text[end] == ']') {
            text.replace(at, end - at + 1, "#");
        }
    }
    for (const auto& [from, to] : {std::pair{" Some(#)", ""}, {"# (of type", "a value (of type"}, {" #", ""}}) {
        replace_all(text, from, to);
    }
    return text;
}

/// What a report's lines come to.
class Gist {
public:
    explicit Gist(std::string_view source) : source_(source) {}

    void read(std::string_view row) {
        const std::string_view text = trim(row);
        if (const std::string_view locus = after(text, "┌─ wgsl:"); !locus.empty() && !place) {
            place = {number_at(locus), number_at(after(locus, ":"))};
        } else if (const std::uint32_t line = number_at(text); line > 0 && place) {
            line_ = line;
            line_end_ = characters(row.substr(0, row.find_last_not_of(' ') + 1));
        } else if (text.starts_with("│")) {
            point(row);
        } else if (text.starts_with("= ")) {
            const std::string_view note = text.substr(text.starts_with("= note: ") ? 8 : 2);
            message = !parsing_ ? in_plain_words(std::string(note)) : fmt::format("{}; {}", message, note);
            noted_ = true;
        } else if (const std::string_view headline = after(text, " parsing error: "); !headline.empty()) {
            message = headline;
            parsing_ = true;
        } else if (!text.empty() && !noted_ && !place) {
            message = in_plain_words(std::string(text)); // Each line is the cause of the one before.
        }
    }

    std::string message;
    std::optional<Place> place;

private:
    /// The report's own place is the first that it marks, and the fault is on the last line that it marks.
    void point(std::string_view row) {
        const std::size_t caret = row.find('^');
        if (caret == npos || row.contains("╰") || !place || line_ <= place->line) {
            return;
        }
        // The row above ends as the line of the source does.
        const std::string_view line = line_of(source_, line_);
        const std::int64_t from_end = line_end_ - characters(row.substr(0, caret));
        const std::int64_t column = characters(line.substr(0, line.find_last_not_of(' ') + 1)) - from_end + 1;
        place = {line_, static_cast<std::uint32_t>(std::max<std::int64_t>(column, 1))};
    }

    std::string_view source_;
    std::uint32_t line_ = 0;    ///< The last that was shown,
    std::int64_t line_end_ = 0; ///< and the characters in its row.
    bool parsing_ = false;
    bool noted_ = false;
};

Place place_named(const Outline& outline, std::string_view text, Place otherwise) {
    const std::string_view entry = after(text, "Entry point ");
    if (const Declaration* named = outline.find(entry.substr(0, entry.find(' ')))) {
        return named->place;
    }
    for (const auto part : std::views::split(text, '\'')) {
        if (const Declaration* named = outline.follow(std::string_view(part))) {
            return named->place;
        }
    }
    return otherwise;
}

} // namespace

void fail_with_report(const Outline& outline, std::string_view report, Place otherwise) {
    Gist gist(outline.text);
    for (const auto row : std::views::split(report, '\n')) {
        gist.read(std::string_view(row));
    }
    outline.fail_at(gist.place.value_or(place_named(outline, report, otherwise)), gist.message);
}

void fail_near(const Outline& outline, std::string_view message, Place otherwise) {
    outline.fail_at(place_named(outline, message, otherwise), message);
}

} // namespace ghost::shader::wgsl
