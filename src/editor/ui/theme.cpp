#include "editor/ui/theme.hpp"

#include "base/error.hpp"

#include <array>
#include <utility>

namespace ghost::editor::theme {
namespace {

Fonts loaded;

} // namespace

ImU32 mixed(ImU32 from, ImU32 to, float share) {
    const ImVec4 start = ImGui::ColorConvertU32ToFloat4(from);
    const ImVec4 step = ImGui::ColorConvertU32ToFloat4(to) - start;
    return ImGui::ColorConvertFloat4ToU32(start + (step * ImVec4(share, share, share, share)));
}

ImU32 color_of(graph::Type type) {
    using enum graph::Type;
    switch (type) {
    case number:
    case integer:
    case choice:
        return rgb(0x7fb4e8);
    case boolean:
    case trigger:
        return rgb(0xf08a7a);
    case vec2:
    case vec3:
    case vec4:
    case matrix:
        return rgb(0x5fd0c5);
    case color:
        return rgb(0xe8d46a);
    case string:
        return rgb(0xd8b494);
    case image:
        return rgb(0xb592ff);
    case sound:
        return rgb(0xf286c4);
    case mesh:
        return rgb(0xb4dc6e);
    case material:
        return rgb(0xf5a45f);
    case object:
        return rgb(0x66d18e);
    default:
        return rgb(0x9298a8);
    }
}

ImU32 color_of_family(std::string_view family) {
    using enum graph::Type;
    constexpr auto families = std::to_array<std::pair<std::string_view, graph::Type>>(
        {{"image", image},   {"shader", image},      {"video", image},  {"deck", image},    {"audio", sound},
         {"mesh", mesh},     {"material", material}, {"scene", object}, {"light", object},  {"physics", object},
         {"color", color},   {"string", string},     {"vector", vec2},  {"matrix", vec2},   {"spread", vec2},
         {"logic", trigger}, {"midi", trigger},      {"osc", trigger},  {"input", trigger}, {"cue", trigger},
         {"subpatch", any},  {"debug", any},         {"script", any}});
    for (const auto& [name, type] : families) {
        if (name == family) {
            return color_of(type);
        }
    }
    return color_of(number);
}

const Fonts& fonts() { return loaded; }

void load_fonts(const std::filesystem::path& folder) {
    const auto load = [&](const char* name, bool merge = false) {
        const std::filesystem::path file = folder / name;
        ImFontConfig config;
        config.MergeMode = merge;
        config.Flags = ImFontFlags_NoLoadError;
        ImFont* font = ImGui::GetIO().Fonts->AddFontFromFileTTF(file.c_str(), text_size, &config);
        if (font == nullptr) {
            fail("cannot read the font {}", file.string());
        }
        return font;
    };
    loaded.regular = load("OpenSans-Regular.ttf");
    loaded.strong = load("OpenSans-SemiBold.ttf");
    load("SourceCodePro-Regular.ttf", true); // For its arrows.
    loaded.code = load("SourceCodePro-Regular.ttf");
}

void apply(float scale) {
    ImGuiStyle style;
    style.WindowPadding = {12, 10};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {6, 5};
    style.ItemInnerSpacing = {4, 4};
    style.CellPadding = {8, 3};
    style.ScrollbarSize = 10;
    style.WindowRounding = style.PopupRounding = 7;
    style.FrameRounding = style.GrabRounding = style.ScrollbarRounding = 4;
    style.ScaleAllSizes(scale);
    style.FontSizeBase = text_size;
    style.FontScaleDpi = scale;
    style.DisabledAlpha = 0.5F;
    const auto paint = [&](ImU32 color, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts) {
            style.Colors[part] = ImGui::ColorConvertU32ToFloat4(color);
        }
    };
    paint(text, {ImGuiCol_Text});
    paint(faint, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
    paint(well, {ImGuiCol_WindowBg});
    paint(0, {ImGuiCol_ChildBg, ImGuiCol_MenuBarBg, ImGuiCol_ScrollbarBg, ImGuiCol_TableHeaderBg, ImGuiCol_TableRowBg});
    paint(rgb(0xffffff, 6), {ImGuiCol_TableRowBgAlt});
    paint(rgb(0x1f222b), {ImGuiCol_PopupBg});
    paint(hover, {ImGuiCol_Border, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                  ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrab});
    paint(line, {ImGuiCol_Separator, ImGuiCol_TableBorderLight, ImGuiCol_TableBorderStrong});
    paint(field, {ImGuiCol_FrameBg, ImGuiCol_Button});
    paint(faded(accent, 0.18F), {ImGuiCol_Header});
    paint(faded(accent, 0.3F), {ImGuiCol_HeaderActive, ImGuiCol_ButtonActive, ImGuiCol_TextSelectedBg});
    paint(accent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_InputTextCursor,
                   ImGuiCol_NavCursor});
    paint(rgb(0x050608, 170), {ImGuiCol_ModalWindowDimBg});
    ImGui::GetStyle() = style;
}

} // namespace ghost::editor::theme
