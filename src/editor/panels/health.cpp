#include "editor/desk.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

/// The status bar, the list of problems, the profiler and the hitches.
namespace ghost::editor {
namespace {

using namespace std::chrono_literals;

double mean_of_last(const std::vector<double>& times, std::size_t count) {
    const auto taken = static_cast<std::ptrdiff_t>(std::min(count, times.size()));
    return taken == 0 ? 0 : std::reduce(times.end() - taken, times.end()) / static_cast<double>(taken);
}

Value recent_times(Desk& desk) { return desk.live.poll("recent", "node_times", R"({"frames":0})", 500ms)["recent"]; }

double budget_of(Desk& desk) { return std::max(desk.client.status()["guard"]["budget_ms"].number(), 0.1); }

std::string joined(const std::vector<std::string>& words) {
    std::string all;
    std::ranges::for_each(words, [&](const std::string& word) { all += (all.empty() ? "" : ", ") + word; });
    return all;
}

void draw_frames(Box box, Value recent, double budget_ms, double top_ms) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(box.low, box.high, theme::canvas, px(3));
    const auto level = [&](double ms) {
        return box.high.y - 1 - ((box.size().y - 2) * static_cast<float>(std::min(ms / top_ms, 1.0)));
    };
    if (budget_ms <= top_ms && !recent["cpu_ms"].items().empty()) {
        list.AddLine({box.low.x, level(budget_ms)}, {box.high.x, level(budget_ms)}, theme::faded(theme::bad, 0.45F));
    }
    for (const auto& [key, color] :
         {std::pair("gpu_ms", theme::color_of(Type::image)), std::pair("cpu_ms", theme::cool)}) {
        const std::vector<double> times = recent[key].numbers();
        for (std::size_t frame = 0; frame < times.size(); ++frame) {
            list.PathLineTo({box.high.x - (box.size().x * static_cast<float>(times.size() - 1 - frame) / 119),
                             level(times[frame])});
        }
        list.PathStroke(color, px(1.2F));
    }
}

/// A number, over a bar that is its share of `whole`.
void draw_bar(double ms, double whole, ImU32 color) {
    ImGui::Dummy({ImGui::GetContentRegionAvail().x, ImGui::GetTextLineHeight()});
    const Box box = ui::item_box();
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float start = box.low.x + px(62);
    ui::draw_text(list, theme::fonts().code, px(theme::small_size), {box.low.x, box.center().y}, px(54),
                  ms < 0.0005 ? "–" : fmt::format("{:.{}f}", ms, ms < 100 ? 3 : 0),
                  ms < 0.0005 ? theme::faint : theme::text, 1);
    if (ms >= 0.0005 && box.high.x > start) {
        list.AddRectFilled(
            {start, box.low.y + px(5)},
            {start + std::max((box.high.x - start) * static_cast<float>(std::min(ms / whole, 1.0)), 1.0F),
             box.high.y - px(4)},
            color, px(2));
    }
}

bool begin_table(const char* name, std::initializer_list<const char*> columns, ImVec2 size = {}) {
    if (!ImGui::BeginTable(name, static_cast<int>(columns.size()),
                           ImGuiTableFlags_RowBg | ImGuiTableFlags_ScrollY | ImGuiTableFlags_SizingStretchSame |
                               ImGuiTableFlags_PadOuterX,
                           size)) {
        return false;
    }
    ImGui::TableSetupScrollFreeze(0, 1);
    ImGui::TableNextRow(ImGuiTableRowFlags_Headers);
    const ui::Font font(theme::fonts().strong, 14);
    for (const char* column : columns) {
        ImGui::TableNextColumn();
        ui::text(column, theme::faint);
    }
    return true;
}

void draw_node_link(Desk& desk, const std::string& node) {
    ui::text(node.empty() ? "Everything else" : node, node.empty() ? theme::faint : theme::text);
    if (!node.empty() && ImGui::IsItemHovered()) {
        ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
        if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
            desk.reveal(node);
        }
    }
}

/// The members of an object of times, the longest first.
void draw_breakdown(const char* name, const char* heading, Value times, double whole, ImU32 color, float width) {
    auto members = times.members();
    std::ranges::sort(members, std::greater(), [](const auto& member) { return member.second.number(); });
    if (begin_table(name, {heading, "MS"}, {width, 0})) {
        for (const auto& [part, ms] : members) {
            ImGui::TableNextColumn();
            ui::text(part, theme::dim);
            ImGui::TableNextColumn();
            draw_bar(ms.number(), whole, color);
        }
        ImGui::EndTable();
    }
}

class Problems : public Panel {
public:
    void draw(Desk& desk) override {
        const std::vector<Fault>& faults = desk.client.faults();
        if (faults.empty()) {
            ui::placeholder("No problems", "A node that fails is listed here until it recovers");
        }
        for (std::size_t index = 0; index < faults.size(); ++index) {
            const Fault& fault = faults[index];
            const ui::Id id(index);
            Box box;
            if (ui::row(fault.node, false, box) && !fault.node.empty()) {
                desk.reveal(fault.node);
            }
            ui::tooltip(fault.message);
            ImDrawList& list = *ImGui::GetWindowDrawList();
            const float y = box.center().y;
            list.AddCircleFilled({box.low.x + px(11), y}, px(4), fault.is_warning ? theme::caution : theme::bad);
            ui::draw_text(list, theme::fonts().strong, ImGui::GetFontSize(), {box.low.x + px(24), y}, px(130),
                          fault.node.empty() ? "The show" : fault.node, theme::text);
            ui::draw_text(list, ImGui::GetFont(), ImGui::GetFontSize(), {box.low.x + px(162), y},
                          box.size().x - px(170), fault.message, theme::dim);
        }
        const Value status = desk.client.status();
        if (const int more =
                status["error_count"].integer() + status["warning_count"].integer() - static_cast<int>(faults.size());
            more > 0) {
            ui::text(fmt::format("And {} more", more), theme::faint);
        }
    }
};

class Profiler : public Panel {
public:
    void draw(Desk& desk) override {
        const Value times = desk.live.poll("profile", "node_times", R"({"frames":12})", 500ms);
        if (times["frames"].number() != 0) {
            last_ = times.text;
        }
        if (last_.empty()) {
            ui::placeholder(desk.client.paused() ? "The show is paused" : "Measuring…",
                            "Times are those of frames that play");
            return;
        }
        const Value shown{last_};
        const float width = ImGui::GetContentRegionAvail().x;
        double longest = 1e-3;
        for (const Value node : shown["nodes"].items()) {
            longest = std::max({longest, node["cpu_ms"].number(), node["gpu_ms"].number()});
        }
        if (begin_table("nodes", {"NODE", "CPU MS", "GPU MS"}, {width * 0.58F, 0})) {
            for (const Value node : shown["nodes"].items()) {
                ImGui::TableNextColumn();
                draw_node_link(desk, node["node"].string());
                ImGui::TableNextColumn();
                draw_bar(node["cpu_ms"].number(), longest, theme::cool);
                ImGui::TableNextColumn();
                draw_bar(node["gpu_ms"].number(), longest, theme::color_of(Type::image));
            }
            ImGui::EndTable();
        }
        ImGui::SameLine(0, px(16));
        ImGui::BeginGroup();
        const std::vector<double> cpu = shown["recent"]["cpu_ms"].numbers();
        const std::vector<double> gpu = shown["recent"]["gpu_ms"].numbers();
        const double top =
            std::ranges::fold_left(cpu, std::ranges::fold_left(gpu, 0.01, std::ranges::max), std::ranges::max) * 1.5;
        ImGui::Dummy({ImGui::GetContentRegionAvail().x, px(64)});
        draw_frames(ui::item_box(), shown["recent"], budget_of(desk), top);
        ui::draw_text(*ImGui::GetWindowDrawList(), ImGui::GetFont(), px(14), ui::item_box().low + px(6, 10), px(300),
                      fmt::format("The last {} frames, to {} ms", cpu.size(), ui::brief(std::round(top * 100) / 100)),
                      theme::faint);
        draw_breakdown("passes", "GPU PASS", shown["passes"], longest, theme::color_of(Type::image), 0);
        ImGui::EndGroup();
    }

private:
    std::string last_;
};

class Hitches : public Panel {
public:
    void draw(Desk& desk) override {
        std::vector<Value> hitches = desk.live.poll("hitches", "hitch_list", "{}", 500ms)["hitches"].items();
        if (hitches.empty()) {
            ui::placeholder("No hitches", "A frame that takes twice its budget is kept here. F11 pins the latest, and "
                                          "F12 exports those that are pinned");
            return;
        }
        std::ranges::reverse(hitches);
        const auto chosen = std::ranges::find(hitches, time_, [](Value hitch) { return hitch["time"].string(); });
        const Value shown = chosen == hitches.end() ? hitches[0] : *chosen;
        ImGui::BeginGroup();
        if (ui::button("Pin the latest (F11)")) {
            pin_hitch(desk);
        }
        ImGui::SameLine();
        if (ui::button("Export (F12)")) {
            export_hitches(desk);
        }
        ImGui::SameLine();
        if (ui::button("Unpin")) {
            desk.client.send("hitch_pin", R"({"clear":true})");
        }
        draw_list(hitches, shown);
        ImGui::EndGroup();
        ImGui::SameLine(0, px(16));
        ImGui::BeginGroup();
        const double whole = shown["frame_ms"].number(1);
        const std::string steps = joined(shown["steps"].strings());
        ui::label(fmt::format("Frame {} took {:.1f} ms of a budget of {:.1f}{}{}", shown["frame"].text, whole,
                              shown["budget_ms"].number(), steps.empty() ? "" : ", with ", steps),
                  theme::text);
        const float width = (ImGui::GetContentRegionAvail().x - px(12)) / 3;
        if (begin_table("nodes", {"NODE", "MS"}, {width, 0})) {
            for (const Value node : shown["nodes"].items()) {
                ImGui::TableNextColumn();
                draw_node_link(desk, node["node"].string());
                ImGui::TableNextColumn();
                draw_bar(node["ms"].number(), whole,
                         node["on"].string() == "cpu" ? theme::cool : theme::color_of(Type::image));
            }
            ImGui::EndTable();
        }
        ImGui::SameLine();
        draw_breakdown("phases", "CPU PHASE", shown["cpu_ms"], whole, theme::cool, width);
        ImGui::SameLine();
        draw_breakdown("passes", "GPU PASS", shown["gpu_ms"], whole, theme::color_of(Type::image), width);
        ImGui::EndGroup();
    }

private:
    void draw_list(std::span<const Value> hitches, Value shown) {
        ImGui::BeginChild("list", {ui::item_box().high.x - ImGui::GetCursorScreenPos().x, 0});
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2());
        for (const Value hitch : hitches) {
            const std::string time = hitch["time"].string();
            Box box;
            if (ui::row(hitch["frame"].text, hitch.text == shown.text, box)) {
                time_ = time;
            }
            ImDrawList& list = *ImGui::GetWindowDrawList();
            const float y = box.center().y;
            if (hitch["pinned"].flag()) {
                ui::draw_icon(list, ui::Icon::pin, {box.low.x + px(12), y}, px(12), theme::accent);
            }
            ui::draw_text(list, ImGui::GetFont(), ImGui::GetFontSize(), {box.low.x + px(26), y}, px(110),
                          time.substr(std::min<std::size_t>(11, time.size()), 8) + " UTC", theme::dim);
            ui::draw_text(list, ImGui::GetFont(), ImGui::GetFontSize(), {box.low.x, y}, box.size().x - px(8),
                          fmt::format("{:.1f} ms", hitch["frame_ms"].number()), theme::text, 1);
        }
        ImGui::PopStyleVar();
        ImGui::EndChild();
    }

    std::string time_; ///< Of the one that is chosen.
};

void draw_guard(Desk& desk, Value guard) {
    const std::string level = guard["level"].string();
    std::vector<std::string> steps = guard["steps"].strings();
    std::string tip = "PerfGuard gives up quality when frames run over their budget";
    for (const Value node : guard["nodes"].items()) {
        tip += fmt::format("\n{}: {}% a side, on 1 frame in {}", node["node"].string(),
                           std::round(node["scale"].number() * 100), node["period"].text);
    }
    if (const int count = guard["node_count"].integer(); count != 0) {
        steps.push_back(fmt::format("{} node{}", count, count == 1 ? "" : "s"));
    }
    const std::string name = level == "survival" ? "Survival" : (level == "reduced" ? "Reduced" : "Full");
    if (ui::chip(steps.empty() ? name : name + ": " + joined(steps),
                 name == "Full" ? theme::good : (name == "Reduced" ? theme::caution : theme::bad),
                 name == "Survival")) {
        desk.open(Tab::profiler);
    }
    ui::tooltip(tip);
    if (const Value refused = guard["preset_refused"]) {
        ImGui::SameLine();
        ui::chip(fmt::format("Preset {} refused", refused["preset"].string()), theme::caution);
        ui::tooltip(refused["reason"].string());
    }
}

void draw_clock(Value clock) {
    const double seconds = std::abs(clock["seconds"].number());
    const std::string source = clock["source"].string();
    const std::string time = clock["timecode"]
                                 ? clock["timecode"].string()
                                 : fmt::format("{}{:.0f}:{:02.0f}:{:02.0f}", clock["seconds"].number() < 0 ? "-" : "",
                                               std::floor(seconds / 3600), std::floor(std::fmod(seconds / 60, 60)),
                                               std::floor(std::fmod(seconds, 60)));
    const std::string tempo = fmt::format("{:.1f} BPM", clock["tempo"].number());
    const std::string name =
        source == "ltc"
            ? "LTC"
            : (source == "mtc" ? "MTC" : (source == "link" ? "Link" : (source == "system" ? "System clock" : source)));
    ui::align_right(ui::width_of(time) + ui::width_of(tempo) + ui::width_of(name) + px(52));
    ui::label(time, theme::text);
    ImGui::SameLine(0, px(16));
    ui::label(tempo, theme::text);
    ImGui::SameLine(0, px(16));
    ui::chip(name, source == "system" ? theme::dim : theme::cool);
}

} // namespace

void draw_status_bar(Desk& desk) {
    const Value status = desk.client.status();
    if (!status["gpu"]) {
        ui::label("The engine is starting…");
        return;
    }
    const Value recent = recent_times(desk);
    const double cpu = mean_of_last(recent["cpu_ms"].numbers(), 30);
    const double gpu = mean_of_last(recent["gpu_ms"].numbers(), 30);
    ImGui::Dummy({px(84), ImGui::GetFrameHeight()});
    draw_frames({ui::item_box().low + px(0, 3), ui::item_box().high - px(0, 3)}, recent, budget_of(desk),
                budget_of(desk) * 1.5);
    ImGui::SameLine(0, px(10));
    const float start = ImGui::GetCursorPosX();
    ui::label(desk.client.paused() ? "Paused" : fmt::format("{:.1f} ms", std::max(cpu, gpu)),
              std::max(cpu, gpu) > budget_of(desk) && !desk.client.paused() ? theme::bad : theme::text);
    ui::tooltip(fmt::format("The longer of the two processors' times. The budget is {:.1f} ms\n{}", budget_of(desk),
                            status["gpu"]["name"].string()));
    ImGui::SameLine(start + px(64));
    ui::label(desk.client.paused() ? "" : fmt::format("CPU {:.2f}   GPU {:.2f}", cpu, gpu), theme::faint);
    ImGui::SameLine(std::max(start + px(214), ImGui::GetItemRectMax().x + px(10)));
    draw_guard(desk, status["guard"]);
    if (const int errors = status["error_count"].integer(); errors != 0) {
        ImGui::SameLine();
        if (ui::chip(fmt::format("{} error{}", errors, errors == 1 ? "" : "s"), theme::bad)) {
            desk.open(Tab::problems);
        }
    }
    if (const std::string state = status["gpu"]["state"].string(); state != "ok" || status["restarts"].integer() > 0) {
        ImGui::SameLine();
        const int restarts = status["restarts"].integer();
        ui::chip(state == "ok" ? fmt::format("{} restart{}", restarts, restarts == 1 ? "" : "s")
                               : (state == "starting" ? "Engine starting" : "GPU " + state),
                 state == "ok" ? theme::dim : theme::bad);
    }
    if (const Value error = status["journal"]["error"]) {
        ImGui::SameLine();
        ui::chip("Edits are not journalled", theme::caution);
        ui::tooltip(error.string());
    }
    draw_clock(status["clock"]);
}

void pin_hitch(Desk& desk) {
    desk.client.send("hitch_pin", "{}", [&desk](Value hitch) {
        desk.client.notify(fmt::format("Pinned the hitch of {:.1f} ms", hitch["frame_ms"].number()));
    });
}

void export_hitches(Desk& desk) {
    desk.client.send("hitch_export", "{}", [&desk](Value reply) {
        desk.client.notify(fmt::format("Exported {} pinned to {}", reply["count"].text, reply["file"].string()));
    });
}

std::unique_ptr<Panel> make_problems() { return std::make_unique<Problems>(); }

std::unique_ptr<Panel> make_profiler() { return std::make_unique<Profiler>(); }

std::unique_ptr<Panel> make_hitches() { return std::make_unique<Hitches>(); }

} // namespace ghost::editor
