#pragma once

#include "image/text/module.hpp"
#include "image/text/program/font.hpp"

#include <fontconfig/fontconfig.h>

#include <filesystem>
#include <map>

namespace ghost::image::text {

/// Finds the font for each part of a text: the style's own, then the bundled ones, then the machine's. Those of the
/// machine are not even listed until one is needed.
class Fonts {
public:
    explicit Fonts(std::filesystem::path bundled);

    /// Starts on a text, and ends the life of the fonts given so far. Returns what is amiss with the style, if
    /// anything.
    std::string choose(const Style& style);

    Font& main() const { return *main_; }
    /// For characters that belong together. If no font has the first, one that draws it as a box.
    Font& covering(std::u32string_view cluster, bool emoji);

private:
    template <auto Destroy>
    struct Deleter {
        void operator()(auto* object) const { Destroy(object); }
    };
    using Pattern = std::unique_ptr<FcPattern, Deleter<FcPatternDestroy>>;
    using Set = std::unique_ptr<FcFontSet, Deleter<FcFontSetDestroy>>;

    /// A path, or the bytes of a show's own file; the index of the face; and the weight.
    using Key = std::tuple<std::string, std::shared_ptr<const std::string>, long, double>;

    Font& open(const Key& key);
    Font& bundled(std::string_view name) { return open({bundled_ / name, nullptr, 0, style_.weight}); }
    /// Null if it cannot be read.
    Font* open_installed(FcPattern* pattern);
    /// The machine's OpenType fonts, those most like the style first.
    std::span<FcPattern*> installed();
    Font* find_family();
    Font* find_installed(std::u32string_view cluster, bool color);

    std::filesystem::path bundled_;
    std::unique_ptr<FT_LibraryRec_, Deleter<FT_Done_FreeType>> library_;
    std::unique_ptr<FcConfig, Deleter<FcConfigDestroy>> config_;
    std::map<std::tuple<std::string, long, bool, std::string>, Set>
        sorted_; ///< By family, weight, italic and language.
    std::map<Key, Font> open_;
    Style style_;
    Font* main_ = nullptr;
    std::map<std::pair<std::u32string, bool>, Font*> fallbacks_; ///< For this text.
};

} // namespace ghost::image::text
