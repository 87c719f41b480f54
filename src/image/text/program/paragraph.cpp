#include "image/text/program/paragraph.hpp"

#include "image/text/program/script.hpp"

#include <fribidi/fribidi.h>

#include <algorithm>
#include <ranges>

namespace ghost::image::text {
namespace {

bool has_own_script(char32_t character) {
    const hb_script_t script = script_of(character);
    return script != HB_SCRIPT_COMMON && script != HB_SCRIPT_INHERITED && script != HB_SCRIPT_UNKNOWN;
}

/// The embedding level of each character (UAX #9). It settles `base`.
std::vector<FriBidiLevel> find_levels(std::u32string_view text, FriBidiParType& base) {
    std::vector<FriBidiLevel> levels(text.size());
    if (base != FRIBIDI_PAR_RTL && std::ranges::all_of(text, [](char32_t character) { return character < 0x590; })) {
        return levels;
    }
    const auto* characters = reinterpret_cast<const FriBidiChar*>(text.data());
    const auto length = static_cast<FriBidiStrIndex>(text.size());
    std::vector<FriBidiCharType> types(text.size());
    std::vector<FriBidiBracketType> brackets(text.size());
    fribidi_get_bidi_types(characters, length, types.data());
    fribidi_get_bracket_types(characters, length, types.data(), brackets.data());
    if (fribidi_get_par_embedding_levels_ex(types.data(), brackets.data(), length, &base, levels.data()) == 0) {
        throw std::bad_alloc();
    }
    return levels;
}

} // namespace

Shaper::Shaper(Fonts& fonts, const Style& style) : fonts_(fonts), style_(style) {
    const std::string list = (style.spacing != 0 ? "-liga,-clig," : "") + style.features;
    for (const auto part : std::views::split(list, ',')) {
        const std::string_view name(part);
        if (name.find_first_not_of(' ') != std::string_view::npos &&
            hb_feature_from_string(name.data(), static_cast<int>(name.size()), &features_.emplace_back()) == 0) {
            throw std::runtime_error('"' + std::string(name.substr(0, 40)) +
                                     R"(" is no OpenType feature; write a list such as "tnum, -liga, salt=2")");
        }
    }
}

void Shaper::find_runs() {
    constexpr std::array<FriBidiParType, 3> bases{FRIBIDI_PAR_ON, FRIBIDI_PAR_LTR, FRIBIDI_PAR_RTL};
    FriBidiParType base = bases.at(std::to_underlying(style_.direction));
    const std::vector<FriBidiLevel> levels = find_levels(text_, base);
    right_to_left_ = base == FRIBIDI_PAR_RTL;
    const auto* const first = std::ranges::find_if(text_, has_own_script);
    hb_script_t script = first == text_.end() ? HB_SCRIPT_COMMON : script_of(*first);
    runs_.clear();
    for (std::size_t begin = 0; begin < text_.size();) {
        const std::u32string_view cluster = text_.substr(begin, cluster_length(text_.substr(begin)));
        script = has_own_script(cluster[0]) ? script_of(cluster[0]) : script;
        const Run run{begin, begin + cluster.size(), &fonts_.covering(cluster, is_emoji(cluster)), script,
                      levels[begin]};
        if (!runs_.empty() && runs_.back().font == run.font && runs_.back().script == script &&
            runs_.back().level == run.level) {
            runs_.back().end = run.end;
        } else {
            runs_.push_back(run);
        }
        begin = run.end;
    }
}

void Shaper::shape(const Run& run, std::size_t begin, std::size_t end, Line& line) {
    const std::size_t first = std::max(run.begin, begin);
    hb_buffer_clear_contents(buffer_);
    hb_buffer_add_codepoints(buffer_, reinterpret_cast<const hb_codepoint_t*>(text_.data() + begin),
                             static_cast<int>(end - begin), static_cast<unsigned>(first - begin),
                             static_cast<int>(std::min(run.end, end) - first));
    hb_buffer_set_direction(buffer_, run.level % 2 == 0 ? HB_DIRECTION_LTR : HB_DIRECTION_RTL);
    hb_buffer_set_script(buffer_, run.script);
    hb_buffer_set_language(buffer_, hb_language_from_string(style_.language.c_str(), -1));
    hb_buffer_set_flags(buffer_, HB_BUFFER_FLAG_REMOVE_DEFAULT_IGNORABLES);
    hb_shape(run.font->shaper(), buffer_, features_.data(), static_cast<unsigned>(features_.size()));
    unsigned count = 0;
    const hb_glyph_info_t* glyphs = hb_buffer_get_glyph_infos(buffer_, &count);
    const hb_glyph_position_t* places = hb_buffer_get_glyph_positions(buffer_, nullptr);
    const double spacing = is_cursive(run.script) ? 0 : style_.spacing;
    constexpr double unit = 1.0 / Font::units;
    for (unsigned index = 0; index < count; ++index) {
        const std::size_t character = begin + glyphs[index].cluster;
        const bool ends_cluster = index + 1 == count || glyphs[index + 1].cluster != glyphs[index].cluster;
        const double advance = (places[index].x_advance * unit) + (ends_cluster ? spacing : 0);
        line.sorts.push_back({run.font, glyphs[index].codepoint, offset_ + static_cast<std::uint32_t>(character),
                              line.width + (places[index].x_offset * unit) + (spacing / 2),
                              places[index].y_offset * unit, text_[character] == ' '});
        line.width += advance;
        advances_[character] += advance;
    }
}

Line Shaper::shape(std::size_t begin, std::size_t end) {
    std::vector<Run> runs(std::ranges::upper_bound(runs_, begin, {}, &Run::end),
                          std::ranges::lower_bound(runs_, end, {}, &Run::begin));
    // From the highest level down, each stretch of at least that level is turned round.
    for (int level = runs.empty() ? 0 : std::ranges::max(runs, {}, &Run::level).level; level > 0; --level) {
        for (auto stretch : runs | std::views::chunk_by([level](const Run& a, const Run& b) {
                                return std::min(a.level, b.level) >= level;
                            })) {
            std::ranges::reverse(stretch);
        }
    }
    Line line{.right_to_left = right_to_left_};
    std::ranges::for_each(runs, [&](const Run& run) { shape(run, begin, end, line); });
    return line;
}

std::size_t Shaper::find_break(std::size_t begin, double width) const {
    std::size_t best = begin;
    double used = 0;
    for (std::size_t at = begin, before = begin; at < text_.size();) {
        const std::size_t end = at + cluster_length(text_.substr(at));
        best = at != begin && may_break(text_[before], text_[at]) ? at : best;
        for (std::size_t character = at; character < end; ++character) {
            used += advances_[character];
        }
        if (used > width + 1e-6 && at != begin && !is_space(text_[at])) {
            return best != begin ? best : at;
        }
        before = std::exchange(at, end);
    }
    return text_.size();
}

void Shaper::add_lines(std::u32string_view paragraph, std::uint32_t offset, double width, std::vector<Line>& lines) {
    text_ = paragraph;
    offset_ = offset;
    advances_.assign(text_.size(), 0);
    find_runs();
    if (Line whole = text_.empty() ? Line() : shape(0, text_.size()); width <= 0 || whole.width <= width + 1e-6) {
        lines.push_back(std::move(whole));
    } else {
        for (std::size_t begin = 0; begin < text_.size();) { // Each is shaped again, since its ends may change form.
            const std::size_t next = find_break(begin, width);
            std::size_t end = next;
            while (end > begin + 1 && is_space(text_[end - 1])) {
                --end;
            }
            lines.push_back(shape(std::exchange(begin, next), end));
        }
    }
    lines.back().last = true;
}

} // namespace ghost::image::text
