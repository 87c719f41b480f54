#include "video/helper/program/look.hpp"

#include "base/limits.hpp"

extern "C" {
#include <libavutil/csp.h>
}

#include <glm/glm.hpp>

#include <algorithm>
#include <cstring>
#include <span>

namespace ghost::video {
namespace {

const AVPixFmtDescriptor& facts_of(int format) { return *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(format)); }

bool is_rgb(const AVPixFmtDescriptor& facts) { return (facts.flags & AV_PIX_FMT_FLAG_RGB) != 0; }
bool is_packed(const AVPixFmtDescriptor& facts) { return is_rgb(facts) && (facts.flags & AV_PIX_FMT_FLAG_PLANAR) == 0; }

/// From Y', Cb and Cr to R', G' and B', as ITU-T H.273 gives it.
glm::dmat3 to_rgb(AVColorSpace matrix) {
    if (matrix == AVCOL_SPC_RGB) {
        return {0, 1, 0, 0, 0, 1, 1, 0, 0};
    }
    if (matrix == AVCOL_SPC_YCGCO) {
        return {1, 1, 1, -1, 1, -1, 1, 0, -1};
    }
    const AVLumaCoefficients& luma = *av_csp_luma_coeffs_from_avcsp(matrix);
    const double red = av_q2d(luma.cr);
    const double blue = av_q2d(luma.cb);
    const double green = 1 - red - blue;
    return {1, 1, 1, 0, -2 * blue * (1 - blue) / green, 2 * (1 - blue), 2 * (1 - red), -2 * red * (1 - red) / green, 0};
}

void set_rows(Look& look, const AVFrame& frame) {
    const AVPixFmtDescriptor& facts = facts_of(frame.format);
    const int depth = facts.comp[0].depth;
    const bool real = (facts.flags & AV_PIX_FMT_FLAG_FLOAT) != 0;
    const bool grey = facts.nb_components < 3;
    const double most = real ? 1 : (1 << depth) - 1;
    const double unit = real ? 1 : (depth > 8 ? 65535 : 255); // The code that the GPU reads as 1.
    const double step = real ? 0 : 1 << (depth - 8);
    const bool full = real || is_full_range(frame);
    const AVColorSpace matrix = matrix_of(frame);
    const glm::dmat3 mixing = is_rgb(facts) || grey ? glm::dmat3(1) : to_rgb(matrix);
    const auto sample_of = [&](int component) {
        return is_packed(facts) ? facts.comp[component].offset / (depth / 8) : facts.comp[component].plane;
    };
    look.rows = {};
    for (int component = 0; component < 3; ++component) {
        const bool chroma = component > 0 && !is_rgb(facts) && !grey && matrix != AVCOL_SPC_RGB;
        const double zero = chroma ? 128 * step : (full ? 0 : 16 * step);
        const double range = full ? most : (chroma ? 224 : 219) * step;
        for (int channel = 0; channel < 3; ++channel) {
            const double share = mixing[component][channel] / range;
            look.rows[channel][sample_of(grey ? 0 : component)] += static_cast<float>(share * unit);
            look.bias[channel] -= static_cast<float>(share * zero);
        }
    }
    if ((facts.flags & AV_PIX_FMT_FLAG_ALPHA) != 0) {
        look.rows[3][sample_of(3)] = static_cast<float>(unit / most);
    } else {
        look.bias[3] = 1;
    }
    look.packing = is_packed(facts) || grey ? Look::Packing::packed : Look::Packing::planar;
    look.premultiplied = frame.alpha_mode == AVALPHA_MODE_PREMULTIPLIED;
}

void set_light(Look& look, const AVFrame& frame) {
    using enum Look::Transfer;
    const bool real = (facts_of(frame.format).flags & AV_PIX_FMT_FLAG_FLOAT) != 0;
    if (frame.color_trc == AVCOL_TRC_LINEAR || (real && frame.color_trc == AVCOL_TRC_UNSPECIFIED)) {
        look.transfer = linear;
    } else if (frame.color_trc == AVCOL_TRC_SMPTE2084 || frame.color_trc == AVCOL_TRC_ARIB_STD_B67) {
        look.transfer = frame.color_trc == AVCOL_TRC_SMPTE2084 ? pq : hlg;
    }
    if (frame.color_primaries == AVCOL_PRI_BT2020) {
        look.gamut = Look::Gamut::bt2020;
    } else if (frame.color_primaries == AVCOL_PRI_SMPTE432 || frame.color_primaries == AVCOL_PRI_SMPTE431) {
        look.gamut = Look::Gamut::p3;
    }
}

void set_chroma(Layout& layout, const AVFrame& frame) {
    const AVPixFmtDescriptor& facts = facts_of(frame.format);
    int left = 0; // Of a chroma sample from the first luma sample that it serves, in 256ths of a pixel at 4:2:0.
    int down = 128;
    av_chroma_location_enum_to_pos(&left, &down, frame.chroma_location);
    const auto fit = [&](int axis, std::uint32_t fine, std::uint32_t coarse, int shift, int place) {
        const double factor = 1 << shift;
        layout.look.chroma[axis] = static_cast<float>(fine / factor / coarse);
        layout.look.chroma[axis + 2] = static_cast<float>((factor - 1) * (0.5 - (place / 256.0)) / factor / coarse);
    };
    fit(0, layout.planes[0].size.width, layout.planes[1].size.width, facts.log2_chroma_w, left);
    fit(1, layout.planes[0].size.height, layout.planes[1].size.height, facts.log2_chroma_h, down);
}

std::span<const std::uint8_t> display_matrix(const AVStream& stream, const AVFrame* frame) {
    if (const AVFrameSideData* own =
            frame != nullptr ? av_frame_get_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX) : nullptr) {
        return {own->data, own->size};
    }
    const AVPacketSideData* all = av_packet_side_data_get(
        stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    return all != nullptr ? std::span(all->data, all->size) : std::span<const std::uint8_t>();
}

} // namespace

AVColorSpace matrix_of(const AVFrame& frame) {
    if (av_csp_luma_coeffs_from_avcsp(frame.colorspace) != nullptr) {
        return frame.colorspace;
    }
    return frame.width >= 1280 || frame.height > 576 ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M;
}

bool is_full_range(const AVFrame& frame) {
    const AVPixFmtDescriptor& facts = facts_of(frame.format);
    const bool yuv = !is_rgb(facts) && facts.nb_components >= 3 && !std::string_view(facts.name).starts_with("yuvj");
    return frame.color_range == AVCOL_RANGE_JPEG || is_rgb(facts) || (!yuv && frame.color_range != AVCOL_RANGE_MPEG);
}

std::optional<gpu::Format> plane_format(AVPixelFormat format) {
    using enum gpu::Format;
    const AVPixFmtDescriptor& facts = facts_of(format);
    const int depth = facts.comp[0].depth;
    const int bytes = (depth + 7) / 8;
    const bool real = (facts.flags & AV_PIX_FMT_FLAG_FLOAT) != 0;
    const bool packed = is_packed(facts);
    const auto is_plain = [&](const AVComponentDescriptor& component) {
        return component.depth == depth && component.shift == 0 && component.step == (packed ? 4 : 1) * bytes;
    };
    if ((facts.flags &
         ~(AV_PIX_FMT_FLAG_PLANAR | AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_ALPHA | AV_PIX_FMT_FLAG_FLOAT)) != 0 ||
        depth < 8 || (depth > 16 && !real) || (packed && depth % 8 != 0) || facts.nb_components == 2 ||
        (!packed && av_pix_fmt_count_planes(format) != facts.nb_components) ||
        !std::ranges::all_of(std::span(facts.comp, facts.nb_components), is_plain)) {
        return std::nullopt;
    }
    if (real) {
        return bytes == 2 ? (packed ? rgba16f : r16f) : (packed ? rgba32f : r32f);
    }
    return bytes == 2 ? (packed ? rgba16 : r16) : (packed ? rgba8 : r8);
}

void orient(Look& look, Size coded, const AVStream& stream, const AVFrame* frame) {
    AVRational aspect = stream.sample_aspect_ratio;
    aspect = aspect.num > 0 ? aspect
                            : (frame != nullptr ? frame->sample_aspect_ratio : stream.codecpar->sample_aspect_ratio);
    const double width = coded.width * (aspect.num > 0 && aspect.den > 0 ? av_q2d(aspect) : 1);
    look.size = {static_cast<std::uint32_t>(std::clamp<double>(std::round(width), 1, limits::image_side)),
                 coded.height};

    std::array<std::int32_t, 9> matrix{};
    if (const auto bytes = display_matrix(stream, frame); bytes.size() >= sizeof matrix) {
        std::memcpy(matrix.data(), bytes.data(), sizeof matrix);
        // It is taken to the nearest quarter turn, with any mirroring. Its inverse is then its transpose.
        const auto sign = [&](int at) { return matrix[at] < 0 ? -1.0F : 1.0F; };
        if (std::abs(std::int64_t{matrix[1]}) > std::abs(std::int64_t{matrix[0]})) {
            look.turned = {0, sign(3), sign(1), 0};
            std::swap(look.size.width, look.size.height);
        } else {
            look.turned = {sign(0), 0, 0, sign(4)};
        }
    }
}

Layout layout_of(const AVFrame& frame, const AVStream& stream, const std::byte* base) {
    const auto pixel_format = static_cast<AVPixelFormat>(frame.format);
    const AVPixFmtDescriptor& facts = facts_of(frame.format);
    Layout layout;
    for (int index = 0; index < av_pix_fmt_count_planes(pixel_format); ++index) {
        const bool coarse = index == 1 || index == 2;
        const auto side = [coarse](int pixels, int shift) {
            return static_cast<std::uint32_t>(coarse ? (pixels + (1 << shift) - 1) >> shift : pixels);
        };
        layout.planes[index] = {
            .size = {side(frame.width, facts.log2_chroma_w), side(frame.height, facts.log2_chroma_h)},
            .format = plane_format(pixel_format).value_or(gpu::Format::r8),
            .row_length = static_cast<std::uint32_t>(frame.linesize[index] / facts.comp[0].step),
            .offset = static_cast<std::uint64_t>(reinterpret_cast<const std::byte*>(frame.data[index]) - base)};
    }
    set_rows(layout.look, frame);
    set_light(layout.look, frame);
    if (layout.look.packing == Look::Packing::planar) {
        set_chroma(layout, frame);
    }
    orient(layout.look, layout.planes[0].size, stream, &frame);
    return layout;
}

} // namespace ghost::video
