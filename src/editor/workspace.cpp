#include "editor/workspace.hpp"

#include <imgui_internal.h>

#include <algorithm>

namespace ghost::editor {
namespace {

constexpr auto tab_names = std::to_array<std::string_view>(
    {"Shader", "Problems", "Profiler", "Hitches", "Decks", "Cues", "Timeline", "Outputs"});
constexpr ImGuiWindowFlags fixed = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

/// A strip one line of widgets high.
void begin_bar(const char* name, Box box, ImU32 color) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding,
                        ImVec2(px(10), std::floor((box.size().y - ImGui::GetFrameHeight()) / 2)));
    ui::begin_panel(name, box, color, true, fixed);
    ImGui::PopStyleVar();
}

/// Takes a strip off the top.
Box cut(Box& area, float height) {
    const Box strip{area.low, {area.high.x, area.low.y + std::round(height)}};
    area.low.y = strip.high.y;
    return strip;
}

} // namespace

Workspace::Workspace(Descriptor socket, std::function<void()> wake, Preferences& preferences)
    : desk(std::move(socket), std::move(wake)), preferences_(preferences) {
    docked_[Tab::problems] = make_problems();
    docked_[Tab::profiler] = make_profiler();
    docked_[Tab::hitches] = make_hitches();
    docked_[Tab::decks] = make_decks();
    docked_[Tab::cues] = make_cues();
    docked_[Tab::timeline] = make_timeline();
    docked_[Tab::outputs] = make_outputs();
}

Clock::time_point Workspace::attend() {
    const Clock::time_point client = desk.client.attend();
    desk.end_frame();
    if (Clock::now() >= desk.next_frame) {
        desk.next_frame = Clock::time_point::max();
        desk.client.touch();
    }
    return std::min({client, shader_.attend(desk), desk.live.attend(), desk.next_frame});
}

Box Workspace::draw_banners(Box area) {
    const Value status = desk.client.status();
    const bool failed = status["gpu"]["state"].string() == "failed";
    if (failed || status["safe_image"].flag()) {
        begin_bar("banner", cut(area, px(44)), theme::rgb(0xc62830));
        const ui::Font font(theme::fonts().strong);
        const std::string_view words = failed ? "GPU RECOVERY FAILED. RESTART NEEDED" : "NO ENGINE WILL RUN";
        const std::string_view advice =
            "Your edits are safe, and can be saved. The show returns as soon as an engine draws";
        ui::center(ui::width_of(words) + ui::width_of(advice) + px(20));
        ui::label(words, theme::rgb(0xffffff));
        ImGui::SameLine(0, px(20));
        const ui::Font plain(theme::fonts().regular);
        ui::label(advice, theme::rgb(0xffdcdc));
    } else if (desk.client.conflict) {
        begin_bar("conflict", cut(area, px(40)), theme::rgb(0x4a3c18));
        ui::label("The file has changed on disk, where the show has unsaved edits", theme::text);
        for (const bool keeps : {true, false}) {
            ImGui::SameLine(0, px(10));
            if (ui::button(keeps ? "Keep the show's version" : "Take the file's version") && desk.client.may_edit()) {
                desk.later([this, keeps] {
                    desk.client.command(keeps ? "show_save" : "show_reload",
                                        keeps ? R"({"overwrite":true})" : R"({"discard":true})");
                });
            }
        }
    } else {
        return area;
    }
    ImGui::EndChild();
    return area;
}

void Workspace::draw_dock(Box box) {
    begin_bar("tabs", cut(box, px(35)), theme::panel);
    for (std::size_t index = 0; index < tab_names.size(); ++index) {
        const auto tab = static_cast<Tab>(index);
        const std::vector<Fault>& faults = desk.client.faults();
        const bool shown = desk.dock_open && desk.tab == tab;
        if (ui::tab(tab_names.at(index), shown,
                    tab == Tab::problems && !faults.empty() ? std::to_string(faults.size()) : "",
                    !faults.empty() && faults[0].is_warning ? theme::caution : theme::bad)) {
            desk.tab = tab;
            desk.dock_open = !shown;
        }
        ImGui::SameLine(0, tab == Tab::hitches ? px(22) : 0);
    }
    if (desk.dock_open) {
        ui::align_right((2 * ImGui::GetFrameHeight()) + px(2));
        dock_is_large_ ^= ui::icon_button("enlarge the panel", dock_is_large_ ? ui::Icon::shrink : ui::Icon::expand,
                                          dock_is_large_ ? "Bring the canvas back" : "Give it the canvas's room");
        ImGui::SameLine(0, px(2));
        desk.dock_open = !ui::icon_button("close the panel", ui::Icon::down, "Close it (Ctrl+J)");
    }
    ImGui::EndChild();
    if (box.size().y > px(20)) {
        const ui::Id id(std::to_underlying(desk.tab));
        ui::begin_panel("dock", box, theme::panel);
        (desk.tab == Tab::shader ? shader_ : *docked_.at(desk.tab)).draw(desk);
        ImGui::EndChild();
    }
}

void Workspace::draw_panels(Box area) {
    const float gap = std::round(px(4));
    const auto within = [](float& kept, float pull, float least, float room) {
        const float length = std::round(std::clamp(px(kept) + pull, std::min(px(least), room), room));
        kept = pull != 0 ? length / px(1) : kept;
        return length;
    };
    const float side_room = std::max(area.size().x - px(320), px(200));
    const float middle = area.high.x - within(preferences_.side_width, 0, 280, side_room);
    within(preferences_.side_width, -ui::splitter("side", {{middle - gap, area.low.y}, {middle, area.high.y}}, true),
           280, side_room);

    Box side{{middle, area.low.y}, area.high};
    const float viewer_room = std::max(area.size().y - px(120), px(60));
    const Box small = cut(side, within(preferences_.viewer_height, 0, 100, viewer_room));
    within(preferences_.viewer_height, ui::splitter("viewer", cut(side, gap), false), 100, viewer_room);

    Box main{area.low, {middle - gap, area.high.y}};
    const float dock_room = std::max(area.size().y - px(140), px(60));
    const bool covered = desk.dock_open && dock_is_large_;
    const float dock = desk.dock_open ? within(preferences_.dock_height, 0, 150, dock_room) : std::round(px(35));
    const Box large = cut(main, covered ? 0 : main.size().y - dock - gap);
    if (const Box line = cut(main, covered ? 0 : gap); desk.dock_open && !covered) {
        within(preferences_.dock_height, -ui::splitter("dock", line, false), 150, dock_room);
    }

    const bool swapped = desk.viewer_is_large && !covered;
    if (!covered) {
        ui::begin_panel("canvas", swapped ? small : large, theme::canvas, false, fixed);
        canvas.draw();
        ImGui::EndChild();
    }
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(6, 5));
    ui::begin_panel("viewer", swapped ? large : small, theme::panel, true, fixed);
    ImGui::PopStyleVar();
    viewer_->draw(desk);
    ImGui::EndChild();
    ui::begin_panel("inspector", side, theme::panel);
    inspector_->draw(desk);
    ImGui::EndChild();
    draw_dock(main);
    draw_notices(covered ? main : large);
}

void Workspace::draw_notices(Box area) {
    ImDrawList& list = *ImGui::GetForegroundDrawList();
    float bottom = area.high.y - px(48);
    for (const Notice& notice : desk.client.notices) {
        const char* end = notice.text.data() + notice.text.size();
        const float widest = std::min(px(620), area.size().x - px(60));
        const ImVec2 size = ImGui::CalcTextSize(notice.text.data(), end, false, widest);
        const ImVec2 corner = ImFloor(ImVec2(area.center().x - (size.x / 2), bottom - size.y));
        const Box box{corner - px(30, 9), corner + size + px(14, 9)};
        list.AddRectFilled(box.low + px(0, 3), box.high + px(0, 3), theme::rgb(0, 90), px(8));
        list.AddRectFilled(box.low, box.high, theme::field, px(8));
        list.AddRect(box.low, box.high, notice.bad ? theme::faded(theme::bad, 0.7F) : theme::hover, px(8));
        list.AddCircleFilled(corner + ImVec2(-px(14), ImGui::GetFontSize() / 2), px(4),
                             notice.bad ? theme::bad : theme::accent);
        list.AddText(ImGui::GetFont(), ImGui::GetFontSize(), corner, theme::text, notice.text.data(), end, widest);
        ui::mark("notice", notice.text, box);
        bottom = box.low.y - px(16);
    }
}

void Workspace::draw() {
    desk.begin_frame();
    Box area{{0, 0}, ImGui::GetIO().DisplaySize};
    begin_bar("top", cut(area, px(40)), theme::well);
    draw_top_bar();
    ImGui::EndChild();
    area = draw_banners(area);
    draw_panels(cut(area, area.size().y - px(31)));
    begin_bar("status", area, theme::well);
    draw_status_bar(desk);
    ImGui::EndChild();
    if (after_typing_) {
        desk.later(std::exchange(after_typing_, {}));
    }
    take_keys();
    draw_dialogs();
    desk.picker.draw();
    desk.end_frame();
}

} // namespace ghost::editor
