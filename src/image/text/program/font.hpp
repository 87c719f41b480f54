#pragma once

#include "image/text/program/outline.hpp"

#include <ft2build.h>

#include <harfbuzz/hb-cplusplus.hh>
#include FT_FREETYPE_H

#include <memory>
#include <unordered_map>

namespace ghost::image::text {

/// One face at one weight. HarfBuzz shapes with it, and FreeType gives its outlines.
class Font {
public:
    /// HarfBuzz's units to an em.
    static constexpr int units = 1 << 14;

    /// Part of a glyph, as in a Glyph.
    struct Layer {
        Words shape;
        std::uint32_t color = 0;
    };

    /// `index` is as FreeType takes it. Throws if the bytes are no OpenType or TrueType font.
    Font(FT_Library library, hb::shared_ptr<hb_blob_t> bytes, long index, double weight);

    hb_font_t* shaper() const { return font_; }
    bool has(char32_t character) const;
    bool has_color() const { return has_color_; }
    /// Bottom first. They last as long as the font.
    const std::vector<Layer>& layers(hb_codepoint_t glyph);
    /// The memory that those take.
    std::size_t bytes() const { return bytes_; }

private:
    Words outline(hb_codepoint_t glyph);
    Words bitmap(hb_codepoint_t glyph);
    std::vector<Layer> make_layers(hb_codepoint_t glyph);

    hb::shared_ptr<hb_blob_t> blob_;
    std::unique_ptr<FT_FaceRec, decltype(&FT_Done_Face)> face_{nullptr, FT_Done_Face};
    hb::unique_ptr<hb_font_t> font_;
    bool has_color_ = false;
    std::unordered_map<hb_codepoint_t, std::vector<Layer>> glyphs_;
    std::size_t bytes_ = 0;
};

} // namespace ghost::image::text
