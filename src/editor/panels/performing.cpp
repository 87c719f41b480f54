#include "editor/panels/keys.hpp"

#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>

/// The panels for decks and snapshots, cue lists and timelines. Playing these is no edit, and so works while locked.
namespace ghost::editor {
namespace {

std::vector<const Node*> nodes_of(const Graph& graph, std::string_view type) {
    std::vector<const Node*> found;
    for (const Node& node : graph.nodes) {
        if (node.type->name == type) {
            found.push_back(&node);
        }
    }
    return found;
}

Value output_of(Desk& desk, const Node& node, std::string_view pin) {
    return Value{desk.live.reading(desk.path_of(fmt::format("{}.{}", node.name, pin))).first}.at(0);
}

void order(Desk& desk, std::string_view command, const Node& node, std::string_view members = "") {
    desk.client.send(command, fmt::format(R"({{"node":{}{}{}}})", quote(desk.path_of(node.name)),
                                          members.empty() ? "" : ",", members));
}

/// With a button that adds one.
void offer(Desk& desk, std::string_view type, std::string_view name, std::string_view inputs, std::string_view heading,
           std::string_view hint) {
    const std::string words = fmt::format("Add a {}", type);
    ui::placeholder(heading, hint);
    ui::center(ui::button_width(words));
    if (const auto known = desk.client.catalog().find(type);
        ui::button(words) && known != desk.client.catalog().end()) {
        const Box all = desk.graph().bounds();
        desk.add(edits::add(desk.graph(), *known->second, name, {all.high.x - shape::width, all.high.y + 40}, inputs,
                            desk.client.levels().size() == 1));
    }
}

void draw_name(Desk& desk, const Node& node) {
    const ui::Font font(theme::fonts().strong);
    ui::label(node.name, node.selected ? theme::accent : theme::text);
    if (ImGui::IsItemClicked()) {
        desk.graph().select(node.name);
    }
}

/// Goes on in the same line if an item of this width fits there.
void flow(float width) {
    if (ui::item_box().high.x + px(6) + width <= ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x) {
        ImGui::SameLine();
    }
}

/// One of several nodes, chosen by tabs, or by selecting it.
const Node& choose(Desk& desk, std::span<const Node* const> nodes, std::string& chosen) {
    if (const Node* current = desk.graph().current(); std::ranges::contains(nodes, current)) {
        chosen = current->name;
    }
    const auto found = std::ranges::find(nodes, chosen, &Node::name);
    const Node& node = found != nodes.end() ? **found : *nodes[0];
    for (const Node* each : nodes.size() > 1 ? nodes : std::span<const Node* const>()) {
        if (ui::button(each->name, each == &node ? ui::Tone::on : ui::Tone::plain)) {
            desk.graph().select(each->name);
        }
        flow(px(120));
    }
    if (nodes.size() > 1) {
        ImGui::Dummy({0, 0});
    }
    return node;
}

class Decks : public Panel {
public:
    void draw(Desk& desk) override {
        const std::vector<const Node*> decks = nodes_of(desk.graph(), "deck.play");
        const std::vector<const Node*> banks = nodes_of(desk.graph(), "snapshot.bank");
        if (decks.empty() && banks.empty()) {
            offer(desk, "deck.play", "deck", "", "No decks",
                  "A deck launches any of the images that are wired to its clips, on the next beat or bar");
        }
        std::ranges::for_each(decks, [&](const Node* deck) { draw_deck(desk, *deck); });
        std::ranges::for_each(banks, [&](const Node* bank) { draw_bank(desk, *bank); });
    }

private:
    static void draw_deck(Desk& desk, const Node& deck) {
        const ui::Id id(deck.name);
        draw_name(desk, deck);
        ImGui::SameLine(0, px(12));
        if (ui::icon_button("stop " + deck.name, ui::Icon::stop, "Stop the deck")) {
            order(desk, "deck_launch", deck, R"("stop":true)");
        }
        ImGui::BeginDisabled(desk.client.locked);
        for (const char* name : {"quantize", "transition"}) {
            const auto pin = deck.type->input(name);
            if (const std::string setting = desk.graph().setting(deck, name); pin && Value{setting}.is_string()) {
                const std::vector<std::string>& choices = deck.type->inputs[*pin].choices;
                ImGui::SameLine(0, px(12));
                ui::label(name, theme::faint);
                ImGui::SameLine();
                ImGui::SetNextItemWidth(px(96));
                if (const auto choice =
                        ui::choice_field(fmt::format("{} {}", deck.name, name), choices, Value{setting}.string())) {
                    desk.set_input(deck, name, quote(choices[*choice]));
                }
            }
        }
        ImGui::EndDisabled();
        const std::vector<std::string> clips = desk.graph().sources(deck, "clips");
        const std::vector<std::string> names = Value{desk.graph().setting(deck, "names")}.strings();
        for (std::size_t clip = 0; clip < clips.size(); ++clip) {
            if (clip != 0) {
                flow(px(144));
            }
            draw_clip(desk, deck, static_cast<int>(clip), clips[clip],
                      clip < names.size() && !names[clip].empty() ? names[clip] : clips[clip]);
        }
        if (clips.empty()) {
            ui::text("Wire images to its clips", theme::faint);
        }
        ImGui::Dummy(px(0, 6));
    }

    static void draw_clip(Desk& desk, const Node& deck, int clip, const std::string& source, const std::string& name) {
        const ui::Id id(static_cast<std::size_t>(clip));
        ImGui::InvisibleButton("clip", px(144, 107));
        if (ImGui::IsItemActivated()) { // On the way down, as a pad does.
            order(desk, "deck_launch", deck, fmt::format(R"("clip":{},"now":{})", clip, ImGui::GetIO().KeyShift));
        }
        ui::tooltip("Launch it. With Shift, at once");
        if (!ImGui::IsItemVisible()) {
            return;
        }
        const Box box = ui::item_box();
        const Box frame{box.low, {box.high.x, box.low.y + px(81)}};
        const bool playing = output_of(desk, deck, "playing").integer(-1) == clip;
        const bool queued = output_of(desk, deck, "queued").integer(-1) == clip;
        ImDrawList& list = *ImGui::GetWindowDrawList();
        list.AddRectFilled(box.low, box.high,
                           playing ? theme::accent : (ImGui::IsItemHovered() ? theme::hover : theme::field), px(5));
        list.AddRectFilled(frame.low, frame.high, theme::rgb(0), px(5), ImDrawFlags_RoundCornersTop);
        if (const Live::Picture& picture = desk.live.thumbnail(desk.path_of(source), 192); picture.full.area() != 0) {
            const Box fitted =
                ui::fit(frame, {static_cast<float>(picture.full.width), static_cast<float>(picture.full.height)});
            list.AddImageRounded(picture.texture.id(), fitted.low, fitted.high, {0, 0}, {1, 1}, theme::rgb(0xffffff),
                                 px(5), ImDrawFlags_RoundCornersTop);
        }
        if (const float progress = output_of(desk, deck, "progress").real(1); playing && progress < 1) {
            list.AddRectFilled({box.low.x, frame.high.y - px(4)}, {box.low.x + (box.size().x * progress), frame.high.y},
                               theme::text);
        }
        if (playing || queued) {
            list.AddRect(box.low, box.high, queued ? theme::cool : theme::accent, px(5), px(2));
        }
        const ImVec2 at(box.low.x + px(8), frame.high.y + px(13));
        const float tag =
            queued ? ui::draw_text(list, theme::fonts().strong, px(14), at, px(128), "NEXT", theme::cool, 1) : 0;
        ui::draw_text(list, playing ? theme::fonts().strong : theme::fonts().regular, px(theme::text_size), at,
                      px(124) - tag, name, playing ? theme::well : theme::text);
        ui::mark(playing ? "playing" : "clip", name, box);
    }

    static void draw_bank(Desk& desk, const Node& bank) {
        const ui::Id id(bank.name);
        const std::vector<std::string> names = Value{desk.graph().setting(bank, "names")}.strings();
        draw_name(desk, bank);
        for (std::size_t index = 0; index < names.size(); ++index) {
            const ui::Id each(index);
            flow(ui::button_width(names[index]));
            if (ui::button(names[index], output_of(desk, bank, "index").integer(-1) == static_cast<int>(index)
                                             ? ui::Tone::on
                                             : ui::Tone::plain)) {
                order(desk, "snapshot_recall", bank, fmt::format(R"("index":{})", index));
            }
        }
        flow(px(30));
        if (ui::icon_button("capture " + bank.name, ui::Icon::plus, "Capture the present values as a new snapshot") &&
            desk.client.may_edit()) {
            order(desk, "snapshot_capture", bank,
                  R"("name":)" + quote(edits::free_name("look", [&](const std::string& name) {
                      return std::ranges::contains(names, name);
                  })));
        }
    }
};

class Cues : public Panel {
public:
    void draw(Desk& desk) override {
        const std::vector<const Node*> lists = nodes_of(desk.graph(), "cue.list");
        if (lists.empty()) {
            offer(desk, "cue.list", "cues", R"({"cues": ["1 go Opening", "2 go"]})", "No cue lists",
                  "Cues run on GO, after one another, or by timecode. cue.value nodes follow them");
            return;
        }
        const Node& list = choose(desk, lists, chosen_);
        const ui::Id id(list.name);
        draw_go(desk, list);
        ImGui::SameLine(0, px(20));
        ImGui::BeginChild("sheet");
        draw_sheet(desk, list);
        ImGui::EndChild();
    }

private:
    static void draw_go(Desk& desk, const Node& list) {
        const Value next = output_of(desk, list, "next");
        ImGui::BeginChild("go", px(200, 0));
        ImGui::BeginDisabled(next.number() == 0);
        {
            const ui::Font font(nullptr, 36);
            if (ui::button("GO", ui::Tone::primary, px(200, 72))) {
                order(desk, "cue_go", list);
            }
        }
        ImGui::EndDisabled();
        ui::section("Next");
        ui::wrapped(next.number() == 0
                        ? "The end of the list"
                        : fmt::format("{}  {}", ui::brief(next), output_of(desk, list, "next_name").string()),
                    theme::text);
        const double wait = output_of(desk, list, "wait").number(-1);
        ui::text(wait >= 0 ? fmt::format("Runs by itself in {:.1f} s", wait) : "", theme::cool);
        if (ui::button("Back", ui::Tone::plain, px(97, 0))) {
            order(desk, "cue_jump", list, R"("back":true)");
        }
        ImGui::SameLine();
        if (ui::button("To the top", ui::Tone::plain, px(97, 0))) {
            order(desk, "cue_jump", list, R"("number":0)");
        }
        ImGui::EndChild();
    }

    /// Its number, when it runs, and its name.
    static std::array<std::string, 3> split(std::string_view row) {
        std::array<std::string, 3> parts;
        for (std::string& part : parts) {
            row.remove_prefix(std::min(row.find_first_not_of(' '), row.size()));
            part = row.substr(0, &part == &parts.back() ? row.size() : row.find(' '));
            row.remove_prefix(part.size());
        }
        return parts;
    }

    void draw_sheet(Desk& desk, const Node& list) {
        if (!desk.graph().sources(list, "cues").empty()) {
            ui::placeholder("Its cues come by wire", "");
            return;
        }
        std::vector<std::string> rows = desk.graph().input(list, "cues") != nullptr
                                            ? Value{desk.graph().setting(list, "cues")}.strings()
                                            : std::vector<std::string>();
        const int current = output_of(desk, list, "index").integer(-1);
        const float step = ImGui::GetFrameHeightWithSpacing();
        if (std::exchange(current_, current) != current) {
            ImGui::SetScrollY((step * static_cast<float>(current)) - (ImGui::GetWindowHeight() / 3));
        }
        bool changed = false;
        std::optional<int> removed;
        ImGuiListClipper clipper;
        for (clipper.Begin(static_cast<int>(rows.size()), step); clipper.Step();) {
            for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
                std::array<std::string, 3> parts = split(rows[index]);
                const Box line{ImGui::GetCursorScreenPos(),
                               ImGui::GetCursorScreenPos() +
                                   ImVec2(ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight())};
                ImGui::GetWindowDrawList()->AddRectFilled(
                    line.low, line.high,
                    index == current ? theme::faded(theme::accent, 0.22F)
                                     : theme::faded(theme::field, index == current + 1 ? 1 : 0.35F),
                    px(4));
                ui::mark(index == current ? "current cue" : "cue", parts[0], line);
                if (ui::icon_button(fmt::format("jump to row {}", index), ui::Icon::play,
                                    "Jump here, without firing the cues between", index == current)) {
                    order(desk, "cue_jump", list, R"("number":)" + spell(std::strtod(parts[0].c_str(), nullptr)));
                }
                ImGui::BeginDisabled(desk.client.locked);
                ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1); // It is read most while it is locked.
                ImGui::PushStyleColor(ImGuiCol_FrameBg, 0U);
                for (std::size_t part = 0; part < parts.size(); ++part) {
                    ImGui::SameLine();
                    ImGui::SetNextItemWidth(part == 2 ? -ImGui::GetFrameHeight() - px(8) : px(part == 0 ? 60 : 110));
                    ImGui::PushStyleColor(ImGuiCol_Text, part == 1 ? theme::dim : theme::text);
                    if (const auto typed = ui::text_field(fmt::format("cue {} {}", index, part), parts.at(part),
                                                          part == 2 ? "Unnamed" : "")) {
                        parts.at(part) = *typed;
                        rows[index] = fmt::format("{} {} {}", parts[0], parts[1].empty() ? "go" : parts[1], parts[2]);
                        changed = true;
                    }
                    ImGui::PopStyleColor();
                    ui::tooltip(
                        part == 1 ? "go; +5 for five seconds after the cue before; a timecode; or a position in seconds"
                                  : "");
                }
                ImGui::PopStyleColor();
                ImGui::PopStyleVar();
                ImGui::SameLine();
                removed = ui::icon_button(fmt::format("remove row {}", index), ui::Icon::cross, "Remove this cue")
                              ? index
                              : removed;
                ImGui::EndDisabled();
            }
        }
        if (removed) {
            rows.erase(rows.begin() + *removed);
        } else if (!desk.client.locked && ui::button("+ Add a cue")) {
            rows.push_back(spell(rows.empty() ? 1 : std::floor(std::strtod(rows.back().c_str(), nullptr)) + 1) + " go");
            changed = true;
        }
        if (changed || removed) {
            std::ranges::stable_sort(rows, {},
                                     [](const std::string& row) { return std::strtod(row.c_str(), nullptr); });
            std::ranges::transform(rows, rows.begin(), quote);
            desk.set_input(list, "cues", list_of(rows));
        }
    }

    std::string chosen_;
    int current_ = -1;
};

class Timeline : public Panel {
public:
    void draw(Desk& desk) override {
        const Graph& graph = desk.graph();
        std::vector<const Node*> heads = nodes_of(graph, "timeline.play");
        heads.append_range(nodes_of(graph, "time.keyframes"));
        if (heads.empty()) {
            offer(desk, "timeline.play", "timeline", "", "No timelines",
                  "A timeline plays tracks of keyframes, whose outputs can be wired to any pin");
            return;
        }
        const Node& head = choose(desk, heads, chosen_);
        const bool is_own = head.type->name == "timeline.play"; // The other kind follows the show's clock.
        std::vector<const Node*> tracks(is_own ? 0 : 1, &head);
        for (const Wire& wire : graph.wires) {
            if (const Node& reader = graph.nodes[wire.to]; &graph.nodes[wire.from] == &head &&
                                                           reader.type->name == "timeline.track" &&
                                                           reader.type->inputs[wire.input].name == "position") {
                tracks.push_back(&reader);
            }
        }
        const double loop = Value{graph.setting(head, is_own ? "length" : "loop")}.number();
        if (!ImGui::IsAnyItemActive() || length_ == 0) {
            length_ = std::max(loop, 1e-3);
            for (const Node* track : loop > 0 ? std::span<const Node*>() : tracks) {
                length_ = std::max({length_, 1.0, Keys::of(graph, *track).value_or(Keys()).end() * 1.2});
            }
        }
        const bool in_beats = Value{graph.setting(head, "unit")}.string() == "beat";
        const double clock = desk.client.status()["clock"][in_beats ? "beat" : "seconds"].number();
        const double position =
            is_own ? output_of(desk, head, "position").number() : (loop > 0 ? std::fmod(clock, loop) : clock);
        ImGui::BeginChild("tracks", {-px(214), 0});
        draw_tracks(desk, head, tracks, position, is_own, in_beats);
        ImGui::EndChild();
        ImGui::SameLine(0, px(14));
        ImGui::BeginChild("key");
        ImGui::BeginDisabled(desk.client.locked);
        ui::section("Key");
        const Node* track = graph.find(cursor_.node);
        if (const auto keys = track != nullptr ? Keys::of(graph, *track) : std::nullopt;
            keys && cursor_.key < keys->times.size()) {
            edit_key(desk, *track, *keys, cursor_);
        } else {
            ui::wrapped("Click a key to edit it. Double-click a track to add one", theme::faint);
        }
        ImGui::EndDisabled();
        ImGui::EndChild();
    }

private:
    void draw_ruler(Desk& desk, const Node& head, bool is_own, bool in_beats) const {
        ImGui::InvisibleButton("ruler", {std::max(ImGui::GetContentRegionAvail().x, px(20)), ImGui::GetFrameHeight()});
        const Box box{ui::item_box().low + px(8, 0), ui::item_box().high - px(8, 0)};
        ui::mark("ruler", head.name, box);
        if (ImGui::IsItemActivated() || (ImGui::IsItemActive() && ImGui::GetIO().MouseDelta.x != 0)) {
            const std::string to =
                spell(length_ * std::clamp((ImGui::GetMousePos().x - box.low.x) / box.size().x, 0.0F, 1.0F));
            if (is_own) {
                order(desk, "timeline_control", head, R"("seek":)" + to);
            } else if (desk.client.may_edit()) {
                desk.client.send("clock_locate", fmt::format(R"({{"{}":{}}})", in_beats ? "beat" : "seconds", to));
            }
        }
        const double least = length_ * px(56) / box.size().x;
        double step = std::pow(10.0, std::floor(std::log10(least)));
        step *= step * 2 >= least ? 2 : (step * 5 >= least ? 5 : 10);
        ImDrawList& list = *ImGui::GetWindowDrawList();
        for (int tick = 0; tick * step <= length_ * 1.0001; ++tick) {
            const float x = std::round(box.low.x + (box.size().x * static_cast<float>(tick * step / length_)));
            list.AddLine({x, box.high.y - px(8)}, {x, box.high.y}, theme::faint);
            ui::draw_text(list, ImGui::GetFont(), px(14), {x + px(4), box.center().y},
                          box.high.x - x > px(30) ? px(50) : 0, ui::brief(tick * step), theme::dim);
        }
    }

    void draw_tracks(Desk& desk, const Node& head, std::span<const Node* const> tracks, double position, bool is_own,
                     bool in_beats) {
        const float names = px(140);
        const float top = ImGui::GetCursorScreenPos().y;
        if (const bool playing = is_own && output_of(desk, head, "playing").flag(); is_own) {
            if (ui::icon_button("play " + head.name, playing ? ui::Icon::pause : ui::Icon::play,
                                playing ? "Hold the timeline" : "Play the timeline")) {
                order(desk, "timeline_control", head, fmt::format(R"("play":{})", !playing));
            }
            ImGui::SameLine();
        }
        ui::label(fmt::format("{:.2f} {}", position, in_beats ? "beats" : "s"), theme::text);
        ImGui::SameLine(names);
        draw_ruler(desk, head, is_own, in_beats);
        const Box ruler = ui::item_box();
        const float height = std::clamp((ImGui::GetContentRegionAvail().y - px(32)) /
                                                static_cast<float>(std::max<std::size_t>(tracks.size(), 1)) -
                                            px(5),
                                        px(48), px(160));
        for (const Node* track : tracks) {
            ImGui::BeginGroup();
            draw_name(desk, *track);
            const Value out = output_of(desk, *track, "out");
            ui::draw_text(*ImGui::GetWindowDrawList(), ImGui::GetFont(), px(theme::small_size),
                          ImGui::GetCursorScreenPos() + px(0, 6), names - px(8), out ? ui::brief(out) : "",
                          theme::cool);
            ImGui::EndGroup();
            ImGui::SameLine(names);
            ImGui::BeginDisabled(desk.client.locked);
            if (const auto keys = Keys::of(desk.graph(), *track)) {
                edit_lane(desk, *track, *keys, {ImGui::GetContentRegionAvail().x, height}, length_, cursor_);
            } else {
                ui::label("Its keys come by wire", theme::faint);
            }
            ImGui::EndDisabled();
        }
        const float x =
            std::round(ruler.low.x + px(8) +
                       ((ruler.size().x - px(16)) * static_cast<float>(std::clamp(position / length_, 0.0, 1.0))));
        ImGui::GetWindowDrawList()->AddLine({x, top + px(4)}, {x, ui::item_box().high.y}, theme::accent, px(1.5F));
        ImGui::GetWindowDrawList()->AddTriangleFilled({x - px(5), top}, {x + px(6), top}, {x + 0.5F, top + px(8)},
                                                      theme::accent);
        if (is_own && !desk.client.locked && ui::button("+ Add a track")) {
            desk.add(edits::add(desk.graph(), *desk.client.catalog().at("timeline.track"), "track",
                                edits::free_place(desk.graph(), head.position + ImVec2(shape::width + 64, 0)),
                                fmt::format(R"({{"position": {{"from": {}}}, "times": [0, {}], "values": [0, 1]}})",
                                            quote(head.source(0)), spell(length_)),
                                false));
        }
    }

    std::string chosen_;
    KeyCursor cursor_;
    double length_ = 0; ///< Of what is shown. It stays during a drag.
};

} // namespace

std::unique_ptr<Panel> make_decks() { return std::make_unique<Decks>(); }

std::unique_ptr<Panel> make_cues() { return std::make_unique<Cues>(); }

std::unique_ptr<Panel> make_timeline() { return std::make_unique<Timeline>(); }

} // namespace ghost::editor
