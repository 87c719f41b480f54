#include "io/cube.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace ghost::io {
namespace {

bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

/// In video range, black is code 64 of 1023 and white is 940.
void to_full_range(Cube::Rgb& rgb) {
    for (float& channel : rgb) {
        channel = ((channel * 1023) - 64) / (940 - 64);
    }
}

class Parser {
public:
    explicit Parser(std::string_view name) : name_(name) {}

    void read_line(std::string_view line) {
        ++line_number_;
        rest_ = line.substr(0, line.find('#'));
        const std::string_view first = peek();
        if (first.empty()) {
            return;
        }
        if (first.size() > 3 && first[0] >= 'A' && first[0] <= 'Z') { // Shorter words, such as NaN, are bad numbers.
            read_keyword(word());
        } else {
            read_entry();
        }
        if (!peek().empty()) {
            refuse(fmt::format("expected the end of the line, found {:.40?}", peek()));
        }
    }

    Cube finish() {
        if (expected() == 0) {
            fail("{}: this is not a .cube file: it has no LUT_1D_SIZE or LUT_3D_SIZE", name_);
        }
        if (const std::size_t found = cube_.curves.entries.size() + cube_.lattice.entries.size(); found < expected()) {
            refuse(fmt::format("the table ends after {} of its {} entries", found, expected()));
        }
        Cube::Table& first = cube_.curves.side != 0 ? cube_.curves : cube_.lattice;
        Cube::Table& last = cube_.lattice.side != 0 ? cube_.lattice : cube_.curves;
        if (has_domain_) {
            first.low = domain_.low;
            first.high = domain_.high;
        }
        if (takes_video_range_) {
            to_full_range(first.low);
            to_full_range(first.high);
        }
        if (gives_video_range_) {
            std::ranges::for_each(last.entries, to_full_range);
        }
        for (const Cube::Table* table : {&cube_.curves, &cube_.lattice}) {
            if (!std::ranges::equal(table->low, table->high, std::less())) {
                line_number_ = domain_line_;
                refuse("the domain's minimum must be below its maximum");
            }
        }
        return std::move(cube_);
    }

private:
    [[noreturn]] void refuse(std::string_view reason) const { fail("{}:{}: {}", name_, line_number_, reason); }

    std::size_t expected() const {
        const std::size_t side = cube_.lattice.side;
        return cube_.curves.side + (side * side * side);
    }

    std::string_view peek() {
        rest_ = {std::ranges::find_if_not(rest_, is_blank), rest_.end()};
        return {rest_.begin(), std::ranges::find_if(rest_, is_blank)};
    }

    std::string_view word() {
        const std::string_view found = peek();
        rest_.remove_prefix(found.size());
        return found;
    }

    float number() {
        const std::string_view text = word();
        if (text.empty()) {
            refuse("the line has too few numbers");
        }
        double value = 0;
        const char* end = text.data() + text.size();
        const auto parsed = std::from_chars(text.data() + (text[0] == '+' ? 1 : 0), end, value);
        if (parsed.ec != std::errc() || parsed.ptr != end || !std::isfinite(static_cast<float>(value))) {
            refuse(fmt::format("expected a number{}, found {:.40?}",
                               text.contains(',') ? " with a decimal point and no comma" : "", text));
        }
        return static_cast<float>(value);
    }

    Cube::Rgb triple() { return {number(), number(), number()}; }

    void read_side(Cube::Table& table, std::string_view keyword, std::uint32_t limit) {
        if (table.side != 0) {
            refuse(fmt::format("{} is given twice", keyword));
        }
        if (!cube_.curves.entries.empty() || !cube_.lattice.entries.empty()) {
            refuse(fmt::format("{} must come before the entries", keyword));
        }
        const float side = number();
        if (side < 2 || side > static_cast<float>(limit) || side != std::floor(side)) {
            refuse(fmt::format("{} must be a whole number from 2 to {}", keyword, limit));
        }
        table.side = static_cast<std::uint32_t>(side);
    }

    void read_range(Cube::Table& table) {
        table.low.fill(number());
        table.high.fill(number());
        domain_line_ = line_number_;
    }

    void read_keyword(std::string_view keyword) {
        if (keyword == "LUT_1D_SIZE") {
            read_side(cube_.curves, keyword, limits::lut_1d_size);
        } else if (keyword == "LUT_3D_SIZE") {
            read_side(cube_.lattice, keyword, limits::lut_3d_size);
        } else if (keyword == "LUT_1D_INPUT_RANGE") {
            read_range(cube_.curves);
        } else if (keyword == "LUT_3D_INPUT_RANGE") {
            read_range(cube_.lattice);
        } else if (keyword == "DOMAIN_MIN" || keyword == "DOMAIN_MAX") {
            const auto bound = keyword == "DOMAIN_MIN" ? &Cube::Table::low : &Cube::Table::high;
            domain_.*bound = triple();
            has_domain_ = true;
            domain_line_ = line_number_;
        } else if (keyword == "LUT_IN_VIDEO_RANGE") {
            takes_video_range_ = true;
        } else if (keyword == "LUT_OUT_VIDEO_RANGE") {
            gives_video_range_ = true;
        } else if (keyword == "TITLE") {
            rest_ = {};
        } else {
            refuse(fmt::format("unknown keyword {:.40?}", keyword));
        }
    }

    void read_entry() {
        if (expected() == 0) {
            refuse("this is not a .cube file: expected LUT_1D_SIZE or LUT_3D_SIZE first");
        }
        if (cube_.curves.entries.size() + cube_.lattice.entries.size() == expected()) {
            refuse(fmt::format("the table has more than its {} entries", expected()));
        }
        (cube_.curves.entries.size() < cube_.curves.side ? cube_.curves : cube_.lattice).entries.push_back(triple());
    }

    std::string_view name_;
    std::string_view rest_; ///< Of the line.
    std::size_t line_number_ = 0;
    std::size_t domain_line_ = 0;
    Cube::Table domain_; ///< Belongs to whichever table is applied first.
    bool has_domain_ = false;
    bool takes_video_range_ = false;
    bool gives_video_range_ = false;
    Cube cube_;
};

} // namespace

Cube parse_cube(std::string_view text, std::string_view name) {
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
        fail("{}: the file is UTF-16; save it as UTF-8", name);
    }
    if (text.starts_with("\xef\xbb\xbf")) {
        text.remove_prefix(3);
    }
    Parser parser(name);
    while (!text.empty()) {
        const std::string_view line(
            text.begin(), std::ranges::find_if(text, [](char letter) { return letter == '\n' || letter == '\r'; }));
        parser.read_line(line);
        text.remove_prefix(line.size());
        text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
    }
    return parser.finish();
}

Cube read_cube(const std::filesystem::path& file) {
    return parse_cube(read_file(file, limits::lut_file_bytes), file.string());
}

} // namespace ghost::io
