#include "image/text/program/script.hpp"

#include <algorithm>
#include <array>

namespace ghost::image::text {
namespace {

constexpr char32_t joiner = 0x200d;
constexpr char32_t as_text = 0xfe0e;
constexpr char32_t as_emoji = 0xfe0f;
constexpr char32_t zero_width_space = 0x200b;

constexpr bool within(char32_t character, char32_t first, char32_t last) {
    return character >= first && character <= last;
}
constexpr bool is_flag_letter(char32_t character) { return within(character, 0x1f1e6, 0x1f1ff); }
constexpr bool is_skin_tone(char32_t character) { return within(character, 0x1f3fb, 0x1f3ff); }

hb_unicode_general_category_t category_of(char32_t character) {
    return hb_unicode_general_category(hb_unicode_funcs_get_default(), character);
}

bool is_mark(char32_t character) {
    const hb_unicode_general_category_t category = category_of(character);
    return category >= HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK &&
           category <= HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK;
}

bool is_picture(char32_t character) {
    // Pairs of first and last.
    constexpr std::u32string_view ranges =
        U"⌚⌛⏩⏬⏰⏰⏳⏳◽◾☔☕♈♓♿♿⚓⚓⚡⚡⚪⚫⚽⚾⛄⛅⛎⛎⛔⛔⛪⛪⛲⛳⛵⛵⛺⛺⛽⛽✅✅✊✋✨✨❌❌❎❎❓❕❗❗"
        U"➕➗➰➰➿➿⬛⬜⭐⭐⭕⭕"
        U"\U0001f004\U0001f004\U0001f0cf\U0001f0cf\U0001f18e\U0001f19a\U0001f1e6\U0001f64f\U0001f680\U0001f6ff"
        U"\U0001f7e0\U0001f7f0\U0001f90c\U0001f9ff\U0001fa70\U0001faff";
    const auto* const bound = std::ranges::lower_bound(ranges, character);
    return bound != ranges.end() && (*bound == character || (bound - ranges.begin()) % 2 == 1);
}

/// Whether it is written without spaces, and may be broken almost anywhere.
bool is_ideographic(char32_t character) {
    constexpr std::array scripts{HB_SCRIPT_HAN, HB_SCRIPT_HIRAGANA, HB_SCRIPT_KATAKANA, HB_SCRIPT_BOPOMOFO,
                                 HB_SCRIPT_YI};
    return character >= 0x2300 && (std::ranges::contains(scripts, script_of(character)) || is_picture(character) ||
                                   within(character, 0x3000, 0x30ff) || within(character, 0xff01, 0xff60));
}

bool may_start_line(char32_t character) {
    constexpr std::u32string_view followers =
        U"!%,.:;?‐–…、。々〜ぁぃぅぇぉっゃゅょゎゝゞァィゥェォッャュョヮヵヶ・ーヽヾ！％，．：；？";
    const hb_unicode_general_category_t category = category_of(character);
    return category != HB_UNICODE_GENERAL_CATEGORY_CLOSE_PUNCTUATION && !followers.contains(character);
}

} // namespace

hb_script_t script_of(char32_t character) { return hb_unicode_script(hb_unicode_funcs_get_default(), character); }

bool is_cursive(hb_script_t script) {
    constexpr std::array scripts{HB_SCRIPT_ARABIC,     HB_SCRIPT_SYRIAC,  HB_SCRIPT_NKO,
                                 HB_SCRIPT_MANDAIC,    HB_SCRIPT_ADLAM,   HB_SCRIPT_MONGOLIAN,
                                 HB_SCRIPT_DEVANAGARI, HB_SCRIPT_BENGALI, HB_SCRIPT_GURMUKHI};
    return std::ranges::contains(scripts, script);
}

bool is_invisible(char32_t character) {
    return character == 0xad || character == 0x34f || character == 0x61c ||
           within(character, zero_width_space, 0x200f) || within(character, 0x202a, 0x202e) ||
           within(character, 0x2060, 0x206f) || within(character, 0xfe00, as_emoji) || character == 0xfeff ||
           within(character, 0xe0000, 0xe0fff);
}

bool is_space(char32_t character) {
    return character == ' ' || character == 0x3000 ||
           (within(character, 0x2000, zero_width_space) && character != 0x2007);
}

std::size_t cluster_length(std::u32string_view text) {
    std::size_t length = text.size() > 1 && is_flag_letter(text[0]) && is_flag_letter(text[1]) ? 2 : 1;
    while (length < text.size() && text[length] >= 0x300 &&
           (is_mark(text[length]) || is_skin_tone(text[length]) || within(text[length], 0x200c, joiner) ||
            within(text[length], 0xe0020, 0xe007f) ||
            (text[length - 1] == joiner && category_of(text[length]) == HB_UNICODE_GENERAL_CATEGORY_OTHER_SYMBOL))) {
        ++length;
    }
    return length;
}

bool is_emoji(std::u32string_view cluster) {
    return !cluster.contains(as_text) && (cluster.contains(as_emoji) || std::ranges::any_of(cluster, is_picture));
}

bool may_break(char32_t before, char32_t after) {
    constexpr std::u32string_view glue = U"\u00a0\u2007\u202f\u2060\ufeff";
    constexpr std::u32string_view dashes = U"-‐–—\u0f0b";
    if (is_space(before) || is_space(after)) {
        return !is_space(after) && may_start_line(after);
    }
    if (dashes.contains(before)) {
        return !within(after, '0', '9') && !dashes.contains(after) && !glue.contains(after) && may_start_line(after);
    }
    return (is_ideographic(before) || is_ideographic(after)) && !glue.contains(before) && !glue.contains(after) &&
           category_of(before) != HB_UNICODE_GENERAL_CATEGORY_OPEN_PUNCTUATION && may_start_line(after);
}

} // namespace ghost::image::text
