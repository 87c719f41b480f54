// Sets passages as lines, and packs those for the GPU.
#include "image/text/program/paragraph.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

namespace ghost::image::text {
namespace {

constexpr std::size_t most_words = std::size_t{1} << 26;
constexpr float margin = 0.25F; ///< A cell lists the glyphs that come this near, which is half a pixel of an em of two.

/// Bytes that are not UTF-8 become U+FFFD, any line end becomes \n, a tab four spaces, and other controls nothing.
std::u32string decode(const std::string& text) {
    const hb::unique_ptr<hb_buffer_t> buffer(hb_buffer_create());
    hb_buffer_add_utf8(buffer, text.data(), static_cast<int>(text.size()), 0, -1);
    unsigned count = 0;
    const hb_glyph_info_t* first = hb_buffer_get_glyph_infos(buffer, &count);
    std::u32string characters;
    char32_t before = 0;
    for (const hb_glyph_info_t& info : std::span(first, count)) {
        const char32_t character = info.codepoint;
        if (std::u32string_view(U"\n\r\v\f\u0085\u2028\u2029").contains(character)) {
            characters.append(character == '\n' && before == '\r' ? 0 : 1, '\n');
        } else if (character == '\t') {
            characters.append(4, ' ');
        } else if (character >= ' ' && (character < 0x7f || character >= 0xa0)) {
            characters += character;
        }
        before = character;
    }
    return characters;
}

class Packer {
public:
    explicit Packer(Layout& layout) : layout_(layout), words_(layout.words) {}

    void add(const Sort& sort, glm::vec2 origin, float order) {
        layout_.missing += sort.glyph == 0 ? 1 : 0;
        for (const Font::Layer& layer : sort.font->layers(sort.glyph)) {
            const auto [known, is_new] = shapes_.try_emplace(&layer, end());
            if (is_new) {
                words_.append_range(layer.shape);
            }
            Shape shape{};
            std::memcpy(&shape, layer.shape.data(), sizeof shape);
            boxes_.push_back({origin + glm::vec2(shape.low.x, shape.low.y) - margin,
                              origin + glm::vec2(shape.high.x, shape.high.y) + margin, end()});
            append(words_, Glyph{{origin.x, origin.y}, known->second, layer.color, order});
        }
    }

    /// Makes the grid over what has been added since the last.
    void finish(Block& block) {
        if (boxes_.empty()) {
            return;
        }
        Box all = boxes_.front();
        for (const Box& box : boxes_) {
            all = {glm::min(all.low, box.low), glm::max(all.high, box.high)};
        }
        const glm::vec2 extent = all.high - all.low;
        // Half an em, unless the glyphs are so far apart that most cells would be empty.
        const float most_cells = 16 * static_cast<float>(boxes_.size());
        const float per_cell =
            std::min({2.0F, std::sqrt(most_cells / (extent.x * extent.y)), most_cells / std::max(extent.x, extent.y)});
        const auto cell_of = [&](glm::vec2 point) { return glm::uvec2((point - all.low) * per_cell); };
        const glm::uvec2 cells = cell_of(all.high) + 1U;
        block.high = {all.high.x, all.high.y};
        block.grid = {{all.low.x, all.low.y}, per_cell, cells.x, cells.y, end()};
        const auto for_each_cell = [&](const Box& box, auto&& visit) {
            for (std::uint32_t y = cell_of(box.low).y; y <= cell_of(box.high).y; ++y) {
                for (std::uint32_t x = cell_of(box.low).x; x <= cell_of(box.high).x; ++x) {
                    visit(words_[block.grid.starts + (y * cells.x) + x]);
                }
            }
        };
        // A counting sort, filled from the back so that each cell's glyphs stay in order.
        words_.resize(words_.size() + (std::size_t{cells.x} * cells.y) + 1);
        std::size_t entries = 0;
        for (const Box& box : boxes_) {
            for_each_cell(box, [&](std::uint32_t& count) { ++count, ++entries; });
            check(words_.size() + entries);
        }
        std::inclusive_scan(words_.begin() + block.grid.starts, words_.end(), words_.begin() + block.grid.starts,
                            std::plus(), end());
        words_.resize(words_.back());
        for (; !boxes_.empty(); boxes_.pop_back()) {
            for_each_cell(boxes_.back(), [&](std::uint32_t& bound) { words_[--bound] = boxes_.back().glyph; });
        }
    }

private:
    struct Box {
        glm::vec2 low;
        glm::vec2 high;
        std::uint32_t glyph;
    };

    static void check(std::size_t words) {
        if (words > most_words) {
            throw std::runtime_error("the text takes more than the limit of 256 MiB once it is set");
        }
    }
    std::uint32_t end() const {
        check(words_.size());
        return static_cast<std::uint32_t>(words_.size());
    }

    Layout& layout_;
    Words& words_;
    std::unordered_map<const Font::Layer*, std::uint32_t> shapes_;
    std::vector<Box> boxes_;
};

Block set_passage(const Passage& passage, const Style& style, const Font& font, Shaper& shaper, Packer& packer) {
    const std::u32string text = decode(passage.text);
    std::vector<Line> lines;
    for (std::size_t begin = 0, end = 0; end != std::u32string::npos; begin = end + 1) {
        end = text.find('\n', begin);
        shaper.add_lines(std::u32string_view(text).substr(begin, end - begin), static_cast<std::uint32_t>(begin),
                         passage.width, lines);
    }
    hb_font_extents_t metrics{};
    hb_font_get_h_extents(font.shaper(), &metrics);
    const double baseline =
        (style.leading + (static_cast<double>(metrics.ascender + metrics.descender) / Font::units)) / 2;
    double longest = std::max(std::ranges::max_element(lines, {}, &Line::width)->width, 0.0);
    const double frame = passage.width > 0 ? passage.width : longest;
    for (double y = -baseline; const Line& line : lines) {
        const double slack = frame - line.width;
        const auto spaces = std::ranges::count_if(line.sorts, &Sort::space);
        const bool spreads = style.align == Align::justify && !line.last && spaces != 0;
        const bool right =
            style.align == Align::right || (style.align == Align::justify && line.right_to_left && !spreads);
        double x = style.align == Align::center ? slack / 2 : (right ? slack : 0);
        for (const Sort& sort : line.sorts) {
            packer.add(sort, {x + sort.x, y + sort.y},
                       static_cast<float>(sort.character + 0.5) / static_cast<float>(text.size()));
            x += spreads && sort.space ? slack / static_cast<double>(spaces) : 0;
        }
        longest = spreads ? frame : longest;
        y -= style.leading;
    }
    Block block{static_cast<float>(longest), static_cast<float>(frame),
                static_cast<float>(style.leading * static_cast<double>(lines.size())), static_cast<float>(baseline),
                static_cast<std::uint32_t>(lines.size())};
    packer.finish(block);
    return block;
}

class Workshop : public Foundry {
public:
    explicit Workshop(const char* bundled) : fonts_(bundled) {}

    Layout set(const Copy& copy) override {
        Layout layout{.trouble = fonts_.choose(copy.style)};
        Shaper shaper(fonts_, copy.style);
        Packer packer(layout);
        for (const Passage& passage : copy.passages) {
            layout.blocks.push_back(set_passage(passage, copy.style, fonts_.main(), shaper, packer));
        }
        return layout;
    }

private:
    Fonts fonts_;
};

} // namespace
} // namespace ghost::image::text

[[gnu::visibility("default")]] ghost::image::text::Foundry* ghostlight_text_foundry(const char* fonts) {
    return new ghost::image::text::Workshop(fonts);
}
