#include "editor/panels/elements.hpp"
#include "editor/panels/keys.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ghost::editor {
namespace {

using namespace std::chrono_literals;

/// Spreads up to this long start open.
constexpr std::size_t short_spread = 4;
/// Longer ones are only counted, since all of a spread is read on each frame that shows it.
constexpr std::size_t most_edited = 20'000;

float label_width() { return std::clamp(ImGui::GetWindowWidth() * 0.3F, px(84), px(150)); }

/// The settings of the show, while no node is selected.
void draw_settings(Desk& desk) {
    const Graph& graph = desk.client.show();
    const show::Settings& settings = graph.document.settings();
    const auto set = [&](const std::string& group, std::string_view key, const std::string& json) {
        Patch patch;
        if (!group.empty() && graph.json(group).empty()) {
            patch.add(group, "{}");
        }
        desk.edit_show(patch.add(fmt::format("{}/{}", group, key), json));
    };
    ui::title(desk.client.file().filename().native());
    if (const std::string about = Value{graph.json("/about")}.string(); !about.empty()) {
        ui::wrapped(about);
    }
    ui::section("Show");
    ui::property("size");
    const std::string size = fmt::format("{} × {}", settings.size.width, settings.size.height);
    if (const auto typed = ui::text_field("size", size)) {
        const std::size_t second =
            std::min(typed->find_first_of("0123456789", typed->find_first_not_of("0123456789", 1)), typed->size());
        set("", "size",
            spell(std::array{std::strtod(typed->c_str(), nullptr), std::strtod(typed->c_str() + second, nullptr)}));
    }
    ui::property("fps");
    if (const auto fps = ui::number_field("fps", settings.fps, {1, 240, false, true})) {
        set("", "fps", spell(*fps));
    }
    ui::property("tempo");
    if (const auto tempo = ui::number_field("tempo", settings.tempo, {40, 240})) {
        set("/clock", "tempo", spell(*tempo));
    }
    ui::property("preset");
    static const std::vector<std::string> presets{"eco", "balanced", "high", "ultra"};
    if (const auto preset =
            ui::choice_field("preset", presets, settings.guard.preset.empty() ? "balanced" : settings.guard.preset)) {
        set("/guard", "preset", quote(presets[*preset]));
    }
    ui::property("OSC");
    const std::string osc = graph.json("/osc");
    if (ui::toggle("osc", !osc.empty())) {
        desk.edit_show(osc.empty() ? Patch().add("/osc", R"({"port": 9000})") : Patch().remove("/osc"));
    }
    if (!osc.empty()) {
        ImGui::SameLine();
        ImGui::SetNextItemWidth(-FLT_MIN);
        if (const auto port = ui::text_field("port", spell(Value{osc}["port"].number(9000)))) {
            set("/osc", "port", spell(std::strtod(port->c_str(), nullptr)));
        }
    }
    ui::property("output");
    if (settings.output.empty()) {
        ui::label("Select an image node and press O", theme::faint);
    } else if (ui::chip(settings.output, theme::color_of(Type::image))) {
        const auto output = graph.resolve(settings.output);
        desk.reveal(output ? graph.nodes[output->first].name : "");
    }
    ImGui::Dummy(px(0, 4));
    ui::text(fmt::format("{} nodes, {} wires", graph.nodes.size(), graph.wires.size()), theme::faint);
}

class Inspector : public Panel {
public:
    void draw(Desk& desk) override {
        if (pulse_ && !ImGui::IsMouseDown(ImGuiMouseButton_Left) && Clock::now() >= pulse_->until) {
            desk.later([&client = desk.client, pulse = *pulse_] { // Whatever has happened since.
                const bool locked = std::exchange(client.locked, false);
                if (const auto level = std::ranges::find(client.levels(), pulse.level, &Level::prefix);
                    level != client.levels().end()) {
                    client.edit(**level, pulse.end, pulse.gesture);
                }
                client.locked = locked;
            });
            pulse_.reset();
        } else if (pulse_) {
            desk.next_frame = pulse_->until;
        }
        // A field that is being typed in keeps its node until it has been left.
        const Node* node = desk.graph().find(shown_);
        if (node == nullptr || !typing_) {
            node = desk.graph().current();
        }
        shown_ = node != nullptr ? node->name : "";
        ImGui::BeginDisabled(desk.client.locked);
        if (node == nullptr) {
            draw_settings(desk);
        } else {
            const ui::Id id(node->name);
            draw_heading(desk, *node);
            draw_inputs(desk, *node);
            draw_outputs(desk, *node);
        }
        ImGui::EndDisabled();
        typing_ = ImGui::GetIO().WantTextInput && ImGui::IsAnyItemActive();
    }

private:
    /// A trigger is true for long enough that a frame sees it.
    struct Pulse {
        Patch end;
        std::string gesture;
        Clock::time_point until;
        std::string level;
    };

    void draw_heading(Desk& desk, const Node& node) {
        {
            const ui::Font font(theme::fonts().strong, 21);
            if (std::exchange(desk.rename, false)) {
                ImGui::SetKeyboardFocusHere();
            }
            ImGui::PushStyleColor(ImGuiCol_FrameBg, 0U);
            ImGui::SetCursorPosX(ImGui::GetCursorPosX() - ImGui::GetStyle().FramePadding.x);
            ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x - ui::width_of(node.type->name) * 0.72F - px(28));
            if (const auto name = ui::text_field("name", node.name)) {
                desk.later([&desk, name = *name, before = node.name] {
                    const Node* renamed = desk.graph().find(before);
                    if (renamed != nullptr && desk.client.edit(edits::rename(desk.graph(), *renamed, name))) {
                        desk.graph().select(name);
                    }
                });
            }
            ImGui::PopStyleColor();
        }
        ImGui::SameLine();
        ImGui::SetCursorPosY(ImGui::GetCursorPosY() + px(2));
        ui::chip(node.type->name, theme::color_of_family(node.type->family()));
        ui::wrapped(node.type->doc);
        if (const Fault* fault = desk.client.fault_of(node.name)) {
            ui::wrapped(fault->message, fault->is_warning ? theme::caution : theme::bad);
            if (fault->message.starts_with("quarantined") && ui::button("Release it")) {
                desk.later([&desk, held = fault->node] {
                    desk.client.command("node_release", fmt::format(R"({{"node":{}}})", quote(held)));
                });
            }
        }
        if (const auto keys = Keys::of(desk.graph(), node)) {
            ui::section("Curve");
            length_ = ImGui::IsAnyItemActive() ? length_ : std::max(keys->end() * 1.2, 1.0);
            edit_lane(desk, node, *keys, {ImGui::GetContentRegionAvail().x, px(110)}, length_, cursor_);
            edit_key(desk, node, *keys, cursor_);
        }
    }

    void draw_inputs(Desk& desk, const Node& node) {
        if (!node.type->inputs.empty()) {
            ui::section("Inputs");
        }
        // What a shader declares matters more than what every shader has.
        std::vector<const Pin*> pins;
        std::ranges::transform(node.type->inputs, std::back_inserter(pins), [](const Pin& pin) { return &pin; });
        std::ranges::stable_partition(pins, [&](const Pin* pin) { return !is_housekeeping(*node.type, *pin); });
        bool offered = false;
        for (const Pin* pin : pins) {
            if (is_housekeeping(*node.type, *pin) && !std::exchange(offered, true)) {
                all_pins_ ^= ui::chip(all_pins_ ? "Hide time, size and state" : "Time, size and state…", theme::dim);
            }
            if (offered && !all_pins_ && desk.graph().input(node, pin->name) == nullptr) {
                continue;
            }
            const ui::Id id(pin->name);
            draw_input(desk, node, *pin);
        }
    }

    void draw_input(Desk& desk, const Node& node, const Pin& pin) {
        const show::Input* set = desk.graph().input(node, pin.name);
        const ImVec2 start = ImGui::GetCursorScreenPos();
        const float height = ImGui::GetFrameHeight();
        const float right = start.x + ImGui::GetContentRegionAvail().x - height + px(6);
        ImGui::Dummy({label_width() - px(6), height});
        ImDrawList& list = *ImGui::GetWindowDrawList();
        list.AddCircleFilled(start + ImVec2(px(3), height / 2), px(3),
                             theme::faded(theme::color_of(pin.type), set != nullptr ? 1 : 0.45F));
        ui::draw_text(list, ImGui::GetFont(), ImGui::GetFontSize(), start + ImVec2(px(13), height / 2),
                      label_width() - px(20), pin.name, set != nullptr ? theme::text : theme::dim);
        ui::tooltip(fmt::format("{}: {}{}{}", pin.name, pin.is_file ? "file" : graph::name(pin.type),
                                pin.doc.empty() ? "" : "\n", pin.doc));
        const bool asked = ImGui::IsItemClicked(ImGuiMouseButton_Right);
        ImGui::SetCursorScreenPos({right, start.y});
        if (ui::icon_button("more for " + pin.name, ui::Icon::more, "") || asked) {
            ImGui::OpenPopup("more");
        }
        draw_menu(desk, node, pin);
        ImGui::SetCursorScreenPos({start.x + label_width(), start.y});
        const float width = right - start.x - label_width();
        ImGui::SetNextItemWidth(width);
        if (learning_ == desk.path_of(node.name + '.' + pin.name)) {
            if (ui::button("Move a control… (click to cancel)", ui::Tone::on, {width, 0})) {
                stop_learning(desk);
            }
        } else if (set != nullptr && set->form == show::Input::Form::wires) {
            draw_wires(desk, node, pin, width);
        } else if (set == nullptr && is_filled_in(*node.type, pin) && !pin.initial.empty()) {
            if (ui::chip("Automatic", theme::dim)) {
                desk.set_input(node, pin.name, pin.initial);
            }
            ui::tooltip("The show fills it in. Click to set it yourself");
        } else if (graph::is_handle(pin.type) && set == nullptr) {
            ui::label("Not wired", theme::faint);
        } else if (set != nullptr && set->numbers.size() + set->strings.size() > most_edited) {
            ui::label(fmt::format("{} values", set->numbers.size() + set->strings.size()));
        } else if (pin.type == Type::trigger && !Value{desk.graph().setting(node, pin.name)}.flag() &&
                   (set == nullptr || !set->list)) {
            draw_trigger(desk, node, pin, width);
        } else {
            draw_literal(desk, node, pin, width);
        }
    }

    void draw_trigger(Desk& desk, const Node& node, const Pin& pin, float width) {
        ui::button("Fire", ui::Tone::plain, {width, 0});
        ui::mark("field", pin.name, ui::item_box());
        if (ImGui::IsItemActivated() && !pulse_) {
            pulse_ = {Patch().remove(input_path(node.name, pin.name)), desk.gesture(), Clock::now() + 250ms,
                      desk.client.level().prefix};
            desk.set_input(node, pin.name, "true");
        }
    }

    static void draw_wires(Desk& desk, const Node& node, const Pin& pin, float width) {
        constexpr std::size_t most_listed = 64;
        const std::vector<std::string> sources = desk.graph().sources(node, pin.name);
        const float left = ImGui::GetCursorPosX();
        for (std::size_t index = 0; index < std::min(sources.size(), most_listed); ++index) {
            const ui::Id id(index);
            const auto source = desk.graph().resolve(sources[index]);
            const Node* from = source ? &desk.graph().nodes[source->first] : nullptr;
            ImGui::SetCursorPosX(left);
            const Box line{ImGui::GetCursorScreenPos(),
                           ImGui::GetCursorScreenPos() + ImVec2(width, ImGui::GetFrameHeight())};
            if (ui::chip("← " + sources[index],
                         source ? theme::color_of(desk.type_of(*from, source->second)) : theme::bad) &&
                source) {
                desk.graph().select(from->name);
            }
            if (const float taken = ui::item_box().size().x + px(6); source && !graph::is_handle(pin.type)) {
                const Live::Reading& reading = desk.live.reading(desk.path_of(sources[index]));
                ui::draw_text(*ImGui::GetWindowDrawList(), ImGui::GetFont(), ImGui::GetFontSize(),
                              {line.low.x + taken, line.center().y}, width - taken - px(2), describe(reading),
                              theme::dim, 1);
            }
        }
    }

    static std::string describe(const Live::Reading& reading) {
        const Value first = Value{reading.first}.at(0);
        return (first.text.empty() ? "" : ui::brief(first)) +
               (reading.count == 1 || reading.type == Type::any ? "" : fmt::format("  ×{}", reading.count));
    }

    void draw_literal(Desk& desk, const Node& node, const Pin& pin, float width) {
        const std::string literal = desk.graph().setting(node, pin.name);
        std::vector<std::string> elements = elements_of({literal}, pin.type);
        if (elements.size() != 1) {
            if (draw_spread(desk, node, pin, width, elements)) {
                desk.set_input(node, pin.name, literal_of(elements, pin.type));
            }
            return;
        }
        ImGui::SetNextItemWidth(width - (pin.is_file ? ImGui::GetFrameHeight() + px(2) : 0));
        if (const auto next = edit_element(pin.name, pin, {elements[0]})) {
            desk.set_input(node, pin.name, literal_of({&*next, 1}, pin.type));
        }
        if (pin.is_file) {
            ImGui::SameLine(0, px(2));
            if (ui::icon_button("browse " + pin.name, ui::Icon::folder, "Choose a file")) {
                desk.picker.open({"Choose a file for " + node.name,
                                  (desk.client.level().folder / Value{elements[0]}.string()).parent_path(),
                                  extensions_for(node.type->name),
                                  [&desk, path = input_path(node.name, pin.name)](const auto& file) {
                                      desk.edit(Patch().add(path, quote(desk.relative(file))));
                                  }});
            }
        }
    }

    /// Returns whether the elements have changed.
    bool draw_spread(Desk& desk, const Node& node, const Pin& pin, float width, std::vector<std::string>& elements) {
        const bool open = opened_.try_emplace(desk.path_of(node.name + '.' + pin.name), elements.size() <= short_spread)
                              .first->second;
        const float height = ImGui::GetFrameHeight();
        bool changed = false;
        if (ui::button(fmt::format("{} elements", elements.size()), ui::Tone::plain, {width - height - px(2), 0})) {
            opened_[desk.path_of(node.name + '.' + pin.name)] = !open;
        }
        ui::draw_icon(*ImGui::GetWindowDrawList(), open ? ui::Icon::down : ui::Icon::right,
                      ui::item_box().low + ImVec2(px(13), height / 2), px(12), theme::dim);
        ImGui::SameLine(0, px(2));
        if (ui::icon_button("add to " + pin.name, ui::Icon::plus, "Add an element")) {
            elements.push_back(!elements.empty() ? elements.back() : (pin.initial.empty() ? "0" : pin.initial));
            changed = true;
        }
        if (pin.type == Type::color && elements.size() > 1) {
            draw_ramp(elements);
        } else if (elements.size() > short_spread && std::ranges::all_of(elements, [](const std::string& element) {
                       return Value{element}.is_number();
                   })) {
            if (const auto drawn = edit_bars(Value{list_of(elements)}.numbers(), pin)) {
                std::ranges::transform(*drawn, elements.begin(), [](double number) { return spell(number); });
                changed = true;
            }
        }
        std::optional<int> removed;
        ImGuiListClipper clipper;
        for (clipper.Begin(open ? static_cast<int>(elements.size()) : 0, ImGui::GetFrameHeightWithSpacing());
             clipper.Step();) {
            for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
                const std::string name = fmt::format("{}[{}]", pin.name, index);
                const ImVec2 start = ImGui::GetCursorScreenPos();
                ui::draw_text(*ImGui::GetWindowDrawList(), ImGui::GetFont(), px(theme::small_size),
                              start + ImVec2(0, height / 2), label_width() - px(10), std::to_string(index),
                              theme::faint, 1);
                ImGui::SetCursorScreenPos(start + ImVec2(label_width(), 0));
                ImGui::SetNextItemWidth(width);
                if (auto next = edit_element(name, pin, {elements[index]})) {
                    elements[index] = std::move(*next);
                    changed = true;
                }
                ImGui::SetCursorScreenPos(start + ImVec2(label_width() + width, 0));
                removed = ui::icon_button("remove " + name, ui::Icon::cross, "") ? index : removed;
            }
        }
        if (removed) {
            elements.erase(elements.begin() + *removed);
        }
        return changed || removed;
    }

    void draw_menu(Desk& desk, const Node& node, const Pin& pin) {
        if (!ImGui::BeginPopup("more")) {
            return;
        }
        const Graph& graph = desk.graph();
        const show::Input* set = graph.input(node, pin.name);
        const bool wired = set != nullptr && set->form == show::Input::Form::wires;
        const std::string literal = wired ? "" : graph.setting(node, pin.name);
        if (ui::menu_item(wired ? "Disconnect" : "Reset to the default", nullptr, set != nullptr)) {
            desk.edit(Patch().remove(input_path(node.name, pin.name)));
        }
        if (ui::menu_item("Make it a spread", nullptr,
                          !pin.single && !literal.empty() && elements_of({literal}, pin.type).size() == 1)) {
            const std::string only = elements_of({literal}, pin.type)[0];
            desk.set_input(node, pin.name, literal_of(std::array{only, only}, pin.type));
        }
        ImGui::Separator();
        const bool scalar = graph::is_scalar(pin.type);
        const double now = Value{literal}.number();
        const auto drive = [&](const char* type, const std::string& inputs) {
            edits::Addition addition =
                edits::add(graph, *desk.client.catalog().at(type), pin.name,
                           edits::free_place(graph, node.position - ImVec2(shape::width + 64, 0)), inputs, false);
            addition.patch.append(edits::set_sources(node.name, pin, addition.names));
            desk.add(std::move(addition));
        };
        if (ui::menu_item("Animate with an LFO", nullptr, scalar && !wired)) {
            drive("time.lfo", fmt::format(R"({{"frequency": 0.25, "low": {}, "high": {}}})",
                                          spell(pin.low.value_or(now)), spell(pin.high.value_or(now + 1))));
        }
        if (ui::menu_item("Animate with keyframes", nullptr,
                          (pin.type == Type::number || graph::is_vector(pin.type)) && !literal.empty())) {
            const std::vector<std::string> elements = elements_of({literal}, pin.type);
            const std::string key = elements.empty() ? "0" : elements[0];
            drive("time.keyframes", fmt::format(R"({{"times": [0, 4], "values": {}, "loop": 4}})",
                                                literal_of(std::array{key, key}, pin.type)));
        }
        for (const char* from : {"midi", "osc"}) {
            if (ui::menu_item(from == std::string_view("midi") ? "Learn from MIDI" : "Learn from OSC", nullptr,
                              !graph::is_handle(pin.type) && desk.client.levels().size() == 1)) {
                desk.later([this, &desk, from, target = node.name + '.' + pin.name] { learn(desk, target, from); });
            }
        }
        ImGui::EndPopup();
    }

    void learn(Desk& desk, const std::string& target, std::string_view from) {
        stop_learning(desk);
        if (from == "osc" && desk.graph().json("/osc").empty() &&
            desk.client.edit(Patch().add("/osc", R"({"port": 9000})"))) {
            desk.client.notify("The show now listens for OSC on port 9000 of this machine");
        }
        learning_ = target;
        learning_call_ = desk.client.link().call(
            "control_learn", fmt::format(R"({{"pin":{},"from":"{}","wait_ms":120000}})", quote(target), from),
            [this, &desk](const Reply& reply) {
                learning_.clear();
                desk.client.notify(reply.error.empty() ? "Learned as " + Value{reply.json}["node"].string()
                                                       : reply.error,
                                   !reply.error.empty());
            });
    }

    void stop_learning(Desk& desk) {
        learning_.clear();
        desk.client.link().cancel(learning_call_);
    }

    static void draw_outputs(Desk& desk, const Node& node) {
        bool any = false;
        for (const Pin& pin : node.type->outputs) {
            if (graph::is_handle(pin.type)) {
                continue;
            }
            if (!std::exchange(any, true)) {
                ui::section("Outputs");
            }
            const Live::Reading& reading = desk.live.reading(desk.path_of(node.name + '.' + pin.name));
            std::string words;
            for (const Value element : Value{reading.first}.items()) {
                words += (words.empty() ? "" : "   ") +
                         (element.is_list() ? '(' + ui::brief(element) + ')' : ui::brief(element));
            }
            if (reading.count > Value{reading.first}.items().size() && !graph::is_handle(reading.type)) {
                words += fmt::format("{}{} in all", words.empty() ? "" : "   … ", reading.count);
            }
            ui::text(pin.name, theme::dim);
            ImGui::SameLine(ImGui::GetStyle().WindowPadding.x + label_width());
            ui::wrapped(words, theme::mixed(theme::color_of(reading.type), theme::text, 0.35F));
        }
        ui::section("Comment");
        ImGui::SetNextItemWidth(-FLT_MIN);
        if (const auto comment = ui::text_field("comment", node.comment, "Shown above the node")) {
            const std::string path = node_path(node.name) + "/comment";
            desk.edit(comment->empty() ? Patch().remove(path) : Patch().add(path, quote(*comment)));
        }
    }

    std::string shown_;
    bool typing_ = false;
    bool all_pins_ = false;
    std::map<std::string, bool> opened_;
    std::optional<Pulse> pulse_;
    std::string learning_;
    std::uint64_t learning_call_ = 0;
    KeyCursor cursor_;
    double length_ = 1;
};

} // namespace

std::unique_ptr<Panel> make_inspector() { return std::make_unique<Inspector>(); }

} // namespace ghost::editor
