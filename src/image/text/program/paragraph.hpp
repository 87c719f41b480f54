#pragma once

#include "image/text/program/fonts.hpp"

namespace ghost::image::text {

/// A glyph on a line.
struct Sort {
    Font* font;
    hb_codepoint_t glyph;
    std::uint32_t character; ///< The place in the passage of the first that it stands for.
    double x;
    double y;
    bool space;
};

struct Line {
    std::vector<Sort> sorts; ///< From the left.
    double width = 0;
    bool right_to_left = false;
    bool last = false; ///< Of its paragraph.
};

/// Turns paragraphs into lines of glyphs: by direction, script and font, and then by where they may break.
class Shaper {
public:
    /// Throws if the style's features cannot be read.
    Shaper(Fonts& fonts, const Style& style);

    /// `offset` is the paragraph's place in its passage. With a `width` of 0 it makes one line.
    void add_lines(std::u32string_view paragraph, std::uint32_t offset, double width, std::vector<Line>& lines);

private:
    /// Characters that are shaped together.
    struct Run {
        std::size_t begin;
        std::size_t end;
        Font* font;
        hb_script_t script;
        int level; ///< Odd for right to left.
    };

    void find_runs();
    Line shape(std::size_t begin, std::size_t end);
    void shape(const Run& run, std::size_t begin, std::size_t end, Line& line);
    /// Where the line that starts at `begin` ends.
    std::size_t find_break(std::size_t begin, double width) const;

    Fonts& fonts_;
    const Style& style_;
    std::vector<hb_feature_t> features_;
    hb::unique_ptr<hb_buffer_t> buffer_{hb_buffer_create()};
    std::u32string_view text_;
    std::uint32_t offset_ = 0;
    bool right_to_left_ = false;
    std::vector<Run> runs_;
    std::vector<double> advances_; ///< For each character, of the glyphs that start at it.
};

} // namespace ghost::image::text
