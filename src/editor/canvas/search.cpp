#include "editor/canvas/search.hpp"

#include <imgui_stdlib.h>

#include <algorithm>

namespace ghost::editor {
namespace {

/// These lead the list while nothing is typed.
constexpr auto favourites = std::to_array<std::string_view>(
    {"image.noise",     "shader.pixel",   "image.shapes", "image.gradient", "video.file",     "image.file",
     "image.text",      "image.blend",    "image.blur",   "image.bloom",    "image.colorize", "image.kaleidoscope",
     "image.transform", "image.feedback", "time.lfo",     "time.clock",     "time.beat",      "math.multiply",
     "math.add",        "math.remap",     "scene.render", "scene.object"});

bool mentions(std::string_view doc, std::string_view typed) {
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    const auto found = std::ranges::search(doc, typed, {}, lower, lower);
    return typed.size() > 2 && !found.empty() &&
           (found.begin() == doc.begin() || std::string_view(" .").contains(*std::prev(found.begin())));
}

} // namespace

const Wire* find_wire(const Graph& graph, const PinName& input) {
    const Node* node = graph.find(input.node);
    const auto found = std::ranges::find_if(graph.wires, [&](const Wire& wire) {
        return &graph.nodes[wire.to] == node && wire.index == input.index &&
               node->type->inputs[wire.input].name == input.pin;
    });
    return found == graph.wires.end() ? nullptr : &*found;
}

void Search::open(Request request) {
    request_ = std::move(request);
    typed_.clear();
    opening_ = true;
}

std::optional<int> Search::suits(Desk& desk, const NodeType& type) const {
    const Graph& graph = desk.graph();
    std::optional<Type> carried;
    std::optional<PinName> reader = request_.between;
    if (const Wire* wire = reader ? find_wire(graph, *reader) : nullptr) {
        carried = desk.type_of(graph.nodes[wire->from], wire->output);
    } else if (request_.loose && !request_.loose->is_output) {
        reader = request_.loose;
    } else if (const auto source =
                   request_.loose ? graph.resolve(request_.loose->node + '.' + request_.loose->pin) : std::nullopt) {
        carried = desk.type_of(graph.nodes[source->first], source->second);
    }
    int score = 0;
    if (carried) {
        const auto input = best_input(*carried, type);
        if (!input) {
            return std::nullopt;
        }
        score += type.inputs[*input].type == *carried ? (*input == 0 ? 12 : 6) : 0;
    }
    const Node* node = reader ? graph.find(reader->node) : nullptr;
    if (const auto input = reader && node != nullptr ? node->type->input(reader->pin) : std::nullopt) {
        const auto output = best_output(type, *node->type, node->type->inputs[*input]);
        if (!output) {
            return std::nullopt;
        }
        score += type.outputs[*output].type == node->type->inputs[*input].type ? 12 : 0;
    }
    return score;
}

void Search::find_matches(Desk& desk) {
    constexpr std::size_t most_matches = 500;
    matches_.clear();
    highlighted_ = 0;
    scroll_ = true;
    if (request_.finds_nodes) {
        for (const Node& node : desk.graph().nodes) {
            if (const auto score = fuzzy_score(typed_, node.name); score || mentions(node.type->name, typed_)) {
                matches_.push_back({score.value_or(-1000), node.name, node.type});
            }
        }
    } else {
        for (const auto& [name, type] : desk.client.catalog()) {
            const auto score = fuzzy_score(typed_, name);
            if (const auto suited = score || mentions(type->doc, typed_) ? suits(desk, *type) : std::nullopt) {
                const auto rank = static_cast<int>(favourites.end() - std::ranges::find(favourites, name));
                const int liking = rank == 0 ? 0 : (typed_.empty() ? 20 + rank : 8);
                matches_.push_back({score.value_or(-1000) + (*suited * (typed_.empty() ? 8 : 1)) + liking, name, type});
            }
        }
    }
    std::ranges::stable_sort(matches_, std::greater(), &Match::score);
    matches_.resize(std::min(matches_.size(), most_matches));
}

void Search::choose(Desk& desk, const Match& match) const {
    if (request_.finds_nodes) {
        desk.reveal(desk.path_of(match.name));
        return;
    }
    const Graph& graph = desk.graph();
    const NodeType& type = *match.type;
    const bool is_show = desk.client.levels().size() == 1;
    const bool feeds = request_.loose && !request_.loose->is_output;
    edits::Addition addition = edits::add(graph, type, type.name.substr(type.name.rfind('.') + 1),
                                          request_.position - ImVec2(feeds ? shape::width : 0, 0), "", is_show);
    const Node added{.type = match.type, .name = addition.names[0]};
    const PinName loose = request_.loose.value_or(PinName());
    const Node* other = graph.find(loose.node);
    if (const Wire* wire = request_.between ? find_wire(graph, *request_.between) : nullptr) {
        addition.patch.append(
            edits::insert(graph, *wire, desk.type_of(graph.nodes[wire->from], wire->output), added).value_or(Patch()));
    } else if (other != nullptr && feeds) {
        const auto input = other->type->input(loose.pin);
        if (const auto output = input ? best_output(type, *other->type, other->type->inputs[*input]) : std::nullopt) {
            addition.patch.append(edits::connect(graph, added.source(*output), *other, input.value_or(0)));
        }
    } else if (const auto output = other != nullptr ? other->type->output(loose.pin) : std::nullopt) {
        if (const auto input = best_input(desk.type_of(*other, *output), type)) {
            addition.patch.append(
                edits::set_sources(added.name, type.inputs[*input], std::array{other->source(*output)}));
        }
    }
    desk.add(std::move(addition));
    if (has_source(type)) {
        desk.open(Tab::shader);
    }
}

std::optional<std::size_t> Search::draw_matches() {
    std::optional<std::size_t> chosen;
    ImGui::BeginChild("matches", px(0, 300));
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2());
    for (std::size_t index = 0; index < matches_.size(); ++index) {
        const Match& match = matches_[index];
        Box box;
        chosen = ui::row(match.name, index == highlighted_, box) ? index : chosen;
        if (index == highlighted_ && std::exchange(scroll_, false)) {
            ImGui::SetScrollHereY();
        }
        if (ImGui::IsItemHovered() && ImGui::GetIO().MouseDelta != ImVec2()) {
            highlighted_ = index;
        }
        if (ImGui::IsItemVisible()) {
            ImDrawList& list = *ImGui::GetWindowDrawList();
            const float y = box.center().y;
            list.AddCircleFilled({box.low.x + px(12), y}, px(3.5F), theme::color_of_family(match.type->family()));
            ui::draw_text(list, theme::fonts().regular, px(theme::text_size), {box.low.x + px(24), y}, px(150),
                          match.name, theme::text);
            ui::draw_text(list, theme::fonts().regular, px(theme::small_size), {box.low.x + px(178), y},
                          box.size().x - px(184), request_.finds_nodes ? match.type->name : match.type->doc,
                          theme::faint);
        }
    }
    ImGui::PopStyleVar();
    if (matches_.empty()) {
        ui::placeholder("Nothing matches", request_.loose || request_.between
                                               ? "Only nodes that suit the wire are listed"
                                               : "Try noise, shapes, blur, video, text, lfo or shader");
    }
    ImGui::EndChild();
    return chosen;
}

void Search::draw(Desk& desk) {
    const ImVec2 size = px(460, 412);
    if (std::exchange(opening_, false)) {
        ImGui::OpenPopup("search");
        find_matches(desk);
        const ImVec2 room = ImGui::GetIO().DisplaySize - size - px(8, 8);
        const ImVec2 at = ImGui::IsMousePosValid() && !request_.finds_nodes ? ImGui::GetMousePos() : room * 0.4F;
        ImGui::SetNextWindowPos({std::max(std::min(at.x, room.x), 0.0F), std::max(std::min(at.y, room.y), 0.0F)});
    }
    ImGui::SetNextWindowSize(size);
    if (!ImGui::BeginPopup("search", ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoMove)) {
        return;
    }
    if (!ImGui::IsAnyItemActive() && !ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
        ImGui::SetKeyboardFocusHere();
    }
    ImGui::SetNextItemWidth(-FLT_MIN);
    const std::string before = typed_;
    const bool entered = ImGui::InputTextWithHint("##typed", request_.finds_nodes ? "Find a node" : "Add a node",
                                                  &typed_, ImGuiInputTextFlags_EnterReturnsTrue);
    if (ImGui::IsItemActive()) {
        ui::mark("field", "search", ui::item_box());
    }
    if (typed_ != before) {
        find_matches(desk);
    }
    if (const int step =
            (ImGui::IsKeyPressed(ImGuiKey_DownArrow) ? 1 : 0) - (ImGui::IsKeyPressed(ImGuiKey_UpArrow) ? 1 : 0);
        step != 0 && !matches_.empty()) {
        highlighted_ = (highlighted_ + matches_.size() + step) % matches_.size();
        scroll_ = true;
    }
    const std::optional<std::size_t> clicked = draw_matches();
    if (!matches_.empty()) {
        ImGui::Separator();
        const ui::Font font(nullptr, theme::small_size);
        ui::wrapped(matches_[highlighted_].type->doc);
    }
    if ((clicked || entered) && !matches_.empty()) {
        choose(desk, matches_[clicked.value_or(highlighted_)]);
        ImGui::CloseCurrentPopup();
    } else if (ImGui::IsKeyPressed(ImGuiKey_Escape)) {
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

} // namespace ghost::editor
