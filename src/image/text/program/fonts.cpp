#include "image/text/program/fonts.hpp"

#include "image/text/program/script.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace ghost::image::text {
namespace {

constexpr std::size_t most_open = 64;
constexpr std::size_t most_glyph_bytes = std::size_t{64} << 20;
constexpr std::string_view default_family = "Open Sans";

/// The library's own settings are in the folder that it was built for, which a package lacks.
constexpr const char* settings = R"(<fontconfig>
    <dir>/usr/share/fonts</dir> <dir>/usr/local/share/fonts</dir> <dir prefix="xdg">fonts</dir> <dir>~/.fonts</dir>
    <include ignore_missing="yes">/etc/fonts/conf.d</include>
    <cachedir prefix="xdg">ghostlight/fonts</cachedir></fontconfig>)";

const FcChar8* bytes_of(const char* text) { return reinterpret_cast<const FcChar8*>(text); }

/// Empty if it has no such string.
std::string_view string_of(const FcPattern* pattern, const char* property, int index = 0) {
    FcChar8* text = nullptr;
    return FcPatternGetString(pattern, property, index, &text) == FcResultMatch ? reinterpret_cast<const char*>(text)
                                                                                : "";
}

bool same_name(const std::string& name, std::string_view other) {
    return FcStrCmpIgnoreCase(bytes_of(name.c_str()), bytes_of(std::string(other).c_str())) == 0;
}

bool covers(std::u32string_view cluster, const auto& has) {
    return std::ranges::all_of(cluster, [&](char32_t character) { return is_invisible(character) || has(character); });
}

bool covers(std::u32string_view cluster, const Font& font) {
    return covers(cluster, [&](char32_t character) { return font.has(character); });
}

} // namespace

Fonts::Fonts(std::filesystem::path bundled) : bundled_(std::move(bundled)) {
    if (FT_Init_FreeType(std::out_ptr(library_)) != 0) {
        throw std::runtime_error("cannot start FreeType");
    }
}

Font& Fonts::open(const Key& key) {
    if (const auto known = open_.find(key); known != open_.end()) {
        return known->second;
    }
    const auto& [path, bytes, index, weight] = key;
    const hb::shared_ptr<hb_blob_t> blob(bytes ? hb_blob_create(bytes->data(), static_cast<unsigned>(bytes->size()),
                                                                HB_MEMORY_MODE_READONLY, nullptr, nullptr)
                                               : hb_blob_create_from_file(path.c_str()));
    try {
        return open_.try_emplace(key, library_.get(), blob, index, weight).first->second;
    } catch (const std::runtime_error& error) {
        throw std::runtime_error("cannot use the font " + (bytes ? "file" : path) + ": " + error.what());
    }
}

Font* Fonts::open_installed(FcPattern* pattern) try {
    int index = 0;
    FcPatternGetInteger(pattern, FC_INDEX, 0, &index);
    return &open({std::string(string_of(pattern, FC_FILE)), nullptr, index, style_.weight});
} catch (const std::runtime_error&) {
    return nullptr;
}

std::span<FcPattern*> Fonts::installed() {
    if (!config_ && std::getenv("FONTCONFIG_FILE") != nullptr) { // NOLINT(concurrency-mt-unsafe): nothing sets any
        config_.reset(FcInitLoadConfigAndFonts());
    } else if (!config_) {
        config_.reset(FcConfigCreate());
        FcConfigParseAndLoadFromMemory(config_.get(), bytes_of(settings), FcFalse);
        FcConfigBuildFonts(config_.get());
    }
    const long hundreds = std::lround(style_.weight / 100);
    Set& set = sorted_[{style_.family, hundreds, style_.italic, style_.language}];
    if (!set && config_) {
        const Pattern wish(FcPatternCreate());
        FcPatternAddString(wish.get(), FC_FAMILY,
                           bytes_of(style_.family.empty() ? "sans-serif" : style_.family.c_str()));
        FcPatternAddInteger(wish.get(), FC_WEIGHT, FcWeightFromOpenType(static_cast<int>(hundreds) * 100));
        FcPatternAddInteger(wish.get(), FC_SLANT, style_.italic ? FC_SLANT_ITALIC : FC_SLANT_ROMAN);
        FcPatternAddString(wish.get(), FC_LANG, bytes_of(style_.language.empty() ? "en" : style_.language.c_str()));
        FcConfigSubstitute(config_.get(), wish.get(), FcMatchPattern);
        FcConfigSetDefaultSubstitute(config_.get(), wish.get());
        FcResult result{};
        set.reset(FcFontSort(config_.get(), wish.get(), FcFalse, nullptr, &result));
    }
    return set ? std::span(set->fonts, set->nfont) : std::span<FcPattern*>();
}

Font* Fonts::find_family() {
    constexpr auto generics = std::to_array<std::string_view>({"sans-serif", "serif", "monospace"});
    for (FcPattern* pattern : installed()) {
        bool named = std::ranges::contains(generics, style_.family);
        for (int index = 0; !string_of(pattern, FC_FAMILY, index).empty(); ++index) {
            named |= same_name(style_.family, string_of(pattern, FC_FAMILY, index));
        }
        if (Font* font = named ? open_installed(pattern) : nullptr) {
            return font;
        }
    }
    return nullptr;
}

Font* Fonts::find_installed(std::u32string_view cluster, bool color) {
    for (FcPattern* pattern : installed()) {
        FcCharSet* characters = nullptr;
        FcBool has_color = FcFalse;
        FcPatternGetBool(pattern, FC_COLOR, 0, &has_color);
        if (FcPatternGetCharSet(pattern, FC_CHARSET, 0, &characters) == FcResultMatch &&
            (!color || has_color == FcTrue) &&
            covers(cluster, [&](char32_t character) { return FcCharSetHasChar(characters, character) != 0; })) {
            if (Font* font = open_installed(pattern)) {
                return font;
            }
        }
    }
    return nullptr;
}

std::string Fonts::choose(const Style& style) {
    std::size_t bytes = 0;
    std::ranges::for_each(open_ | std::views::values, [&](const Font& font) { bytes += font.bytes(); });
    if (open_.size() > most_open || sorted_.size() > most_open || bytes > most_glyph_bytes) {
        open_.clear();
        sorted_.clear();
    }
    fallbacks_.clear();
    style_ = style;
    std::string trouble;
    main_ = nullptr;
    try {
        if (style.font) {
            main_ = &open({"", style.font, 0, style.weight});
        } else if (!style.family.empty() && !same_name(style.family, default_family)) {
            main_ = find_family();
            trouble = main_ != nullptr ? "" : "this machine has no font family \"" + style.family.substr(0, 80) + '"';
        }
    } catch (const std::runtime_error& error) {
        trouble = error.what();
    }
    main_ = main_ != nullptr ? main_ : &bundled(style.italic ? "OpenSans-Italic.ttf" : "OpenSans.ttf");
    return trouble;
}

Font& Fonts::covering(std::u32string_view cluster, bool emoji) {
    if ((!emoji || main_->has_color()) && covers(cluster, *main_)) {
        return *main_;
    }
    Font*& found = fallbacks_[{std::u32string(cluster), emoji}];
    if (found == nullptr && emoji) {
        found = find_installed(cluster, true);
    }
    if (found == nullptr && covers(cluster, *main_)) {
        found = main_;
    }
    for (const char* name : {style_.italic ? "OpenSans-Italic.ttf" : "OpenSans.ttf", "DejaVuSans.ttf"}) {
        found = found == nullptr && covers(cluster, bundled(name)) ? &bundled(name) : found;
    }
    found = found != nullptr ? found : find_installed(cluster, false);
    if (found == nullptr) {
        found = cluster.size() > 1 ? &covering(cluster.substr(0, 1), emoji)
                                   : &bundled("DejaVuSans.ttf"); // Its box is not blank.
    }
    return *found;
}

} // namespace ghost::image::text
