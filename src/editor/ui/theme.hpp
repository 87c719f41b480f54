#pragma once

#include "graph/type.hpp"

#include <imgui.h>

#include <filesystem>

/// The editor's look: near-black, so that it spares the eyes in a dark room and leaves colour to the pictures, with one
/// amber accent.
namespace ghost::editor::theme {

constexpr ImU32 rgb(std::uint32_t hex, std::uint32_t alpha = 255) {
    return IM_COL32(hex >> 16, (hex >> 8) & 255, hex & 255, alpha);
}
constexpr ImU32 faded(ImU32 color, float alpha) {
    return (color & ~IM_COL32_A_MASK) |
           (static_cast<ImU32>(static_cast<float>(color >> IM_COL32_A_SHIFT) * alpha) << IM_COL32_A_SHIFT);
}
ImU32 mixed(ImU32 from, ImU32 to, float share);

constexpr ImU32 well = rgb(0x0c0d11);
constexpr ImU32 canvas = rgb(0x121318);
constexpr ImU32 panel = rgb(0x1a1c23);
constexpr ImU32 raised = rgb(0x23262f);
constexpr ImU32 field = rgb(0x2a2d38);
constexpr ImU32 hover = rgb(0x363a48);
constexpr ImU32 line = rgb(0x2e313c);
constexpr ImU32 text = rgb(0xe4e6ec);
constexpr ImU32 dim = rgb(0xa6abba);
constexpr ImU32 faint = rgb(0x787e90);
constexpr ImU32 accent = rgb(0xffb648);
constexpr ImU32 good = rgb(0x5fd08a);
constexpr ImU32 caution = rgb(0xf2c94c);
constexpr ImU32 bad = rgb(0xff5a5f);
constexpr ImU32 cool = rgb(0x62aef7);

ImU32 color_of(graph::Type type);
ImU32 color_of_family(std::string_view family);

struct Fonts {
    ImFont* regular;
    ImFont* strong;
    ImFont* code;
};
const Fonts& fonts();
constexpr float text_size = 17;
constexpr float small_size = 15;

/// Once, with a new context. Throws Error if a font is missing.
void load_fonts(const std::filesystem::path& folder);
/// Between frames.
void apply(float scale);

} // namespace ghost::editor::theme

namespace ghost::editor {

/// A length on a screen of the usual density, in this one's pixels.
inline float px(float length) { return length * ImGui::GetStyle().FontScaleDpi; }
inline ImVec2 px(float x, float y) { return {px(x), px(y)}; }

} // namespace ghost::editor
