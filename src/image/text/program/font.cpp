#include "image/text/program/font.hpp"

#include <harfbuzz/hb-ot.h>
#include <harfbuzz/hb-raster.h>
#include FT_MULTIPLE_MASTERS_H
#include FT_OUTLINE_H

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace ghost::image::text {
namespace {

/// What FreeType draws with.
struct Pen {
    Outline outline;
    double scale;

    template <auto Draw, typename... Vectors>
    static int call(const Vectors*... points, void* user) {
        auto& [outline, scale] = *static_cast<Pen*>(user);
        (outline.*Draw)(Outline::Point(points->x, points->y) * scale...);
        return 0;
    }
};

} // namespace

Font::Font(FT_Library library, hb::shared_ptr<hb_blob_t> bytes, long index, double weight) : blob_(std::move(bytes)) {
    unsigned size = 0;
    const char* data = hb_blob_get_data(blob_, &size);
    FT_Face face = nullptr;
    const FT_Error error = FT_New_Memory_Face(library, reinterpret_cast<const FT_Byte*>(data), size, index, &face);
    face_.reset(face);
    const hb::unique_ptr<hb_face_t> tables(hb_face_create(blob_, static_cast<unsigned>(index)));
    if (error != 0 || hb_face_get_glyph_count(tables) == 0) {
        throw std::runtime_error("it is no TrueType or OpenType font, or it is damaged");
    }
    font_ = hb::unique_ptr<hb_font_t>(hb_font_create(tables));
    hb_font_set_scale(font_, units, units);
    has_color_ =
        hb_ot_color_has_layers(tables) != 0 || hb_ot_color_has_paint(tables) != 0 || hb_ot_color_has_png(tables) != 0;
    if (hb_ot_var_has_data(tables) != 0) {
        hb_font_set_variation(font_, HB_OT_TAG_VAR_AXIS_WEIGHT, static_cast<float>(weight));
        unsigned count = 0;
        const float* design = hb_font_get_var_coords_design(font_, &count);
        std::vector<FT_Fixed> coordinates(count);
        std::transform(design, design + coordinates.size(), coordinates.begin(),
                       [](float value) { return std::lround(value * 65536); });
        FT_Set_Var_Design_Coordinates(face, static_cast<FT_UInt>(coordinates.size()), coordinates.data());
    }
}

bool Font::has(char32_t character) const {
    hb_codepoint_t glyph = 0;
    return hb_font_get_nominal_glyph(font_, character, &glyph) != 0;
}

Words Font::outline(hb_codepoint_t glyph) {
    static constexpr FT_Outline_Funcs drawing{Pen::call<&Outline::move_to, FT_Vector>,
                                              Pen::call<&Outline::line_to, FT_Vector>,
                                              Pen::call<&Outline::quadratic_to, FT_Vector, FT_Vector>,
                                              Pen::call<&Outline::cubic_to, FT_Vector, FT_Vector, FT_Vector>,
                                              1,
                                              0}; // Doubled, so that midpoints are exact.
    if (!FT_IS_SCALABLE(face_) || FT_Load_Glyph(face_.get(), glyph, FT_LOAD_NO_SCALE) != 0 ||
        face_->glyph->format != FT_GLYPH_FORMAT_OUTLINE) {
        return {};
    }
    Pen pen{{}, 0.5 / face_->units_per_EM};
    return FT_Outline_Decompose(&face_->glyph->outline, &drawing, &pen) == 0 ? pen.outline.pack() : Words();
}

Words Font::bitmap(hb_codepoint_t glyph) {
    constexpr float most_side = 1024;
    const float em = hb_ot_color_glyph_has_paint(hb_font_get_face(font_), glyph) != 0 ? 256 : 128; // Pixels.
    const float scale = em / units;
    hb_glyph_extents_t box{};
    if (hb_font_get_glyph_extents(font_, glyph, &box) == 0) {
        return {};
    }
    const auto side = [&](hb_position_t length) {
        return static_cast<unsigned>(std::min(std::abs(static_cast<float>(length)) * scale, most_side)) + 3;
    };
    const auto start = [&](hb_position_t edge, hb_position_t length) {
        return static_cast<int>(
            std::floor((static_cast<float>(edge) + static_cast<float>(std::min(length, 0))) * scale));
    };
    const hb_raster_extents_t extents{start(box.x_bearing, box.width), start(box.y_bearing, box.height),
                                      side(box.width), side(box.height), side(box.width) * 4};
    const std::unique_ptr<hb_raster_paint_t, decltype(&hb_raster_paint_destroy)> paint(hb_raster_paint_create_or_fail(),
                                                                                       hb_raster_paint_destroy);
    if (!paint) {
        return {};
    }
    hb_raster_paint_set_transform(paint.get(), scale, 0, 0, scale, 0, 0);
    hb_raster_paint_set_extents(paint.get(), &extents);
    hb_raster_paint_set_foreground(paint.get(), HB_COLOR(255, 255, 255, 255));
    const bool painted = hb_raster_paint_glyph_or_fail(paint.get(), font_, glyph) != 0;
    const std::unique_ptr<hb_raster_image_t, decltype(&hb_raster_image_destroy)> image(
        painted ? hb_raster_paint_render(paint.get()) : nullptr, hb_raster_image_destroy);
    if (!image) {
        return {};
    }
    const vec2 low{static_cast<float>(extents.x_origin) / em, static_cast<float>(extents.y_origin) / em};
    return pack_bitmap(
        {reinterpret_cast<const std::uint32_t*>(hb_raster_image_get_buffer(image.get())),
         std::size_t{extents.width} * extents.height},
        extents.width, low,
        {low.x + (static_cast<float>(extents.width) / em), low.y + (static_cast<float>(extents.height) / em)});
}

std::vector<Font::Layer> Font::make_layers(hb_codepoint_t glyph) {
    hb_face_t* tables = hb_font_get_face(font_);
    unsigned count = hb_ot_color_glyph_get_layers(tables, glyph, 0, nullptr, nullptr);
    if (has_color_ && (count == 0 || hb_ot_color_glyph_has_paint(tables, glyph) != 0)) {
        if (Words pixels = bitmap(glyph); !pixels.empty()) {
            return {{std::move(pixels)}};
        }
    }
    std::vector<hb_ot_color_layer_t> parts(std::max(count, 1U), {glyph, 0xffff});
    hb_ot_color_glyph_get_layers(tables, glyph, 0, &count, parts.data());
    std::vector<Layer> layers;
    for (const auto [part, palette_entry] : parts) {
        hb_color_t color = 0;
        count = 1;
        hb_ot_color_palette_get_colors(tables, 0, palette_entry, &count, &color);
        const bool own = count == 1 && palette_entry != 0xffff;
        if (Words shape = outline(part); !shape.empty() && (!own || hb_color_get_alpha(color) != 0)) {
            layers.push_back({std::move(shape), own ? std::rotr(color, 8) : 0}); // It was 0xBBGGRRAA.
        }
    }
    return layers;
}

const std::vector<Font::Layer>& Font::layers(hb_codepoint_t glyph) {
    const auto [known, is_new] = glyphs_.try_emplace(glyph);
    if (is_new) {
        known->second = make_layers(glyph);
        std::ranges::for_each(known->second, [this](const Layer& layer) { bytes_ += layer.shape.size() * 4; });
    }
    return known->second;
}

} // namespace ghost::image::text
