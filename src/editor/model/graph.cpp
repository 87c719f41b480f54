#include "editor/model/graph.hpp"

#include "show/operation.hpp"
#include "show/patch.hpp"

#include <algorithm>
#include <set>

namespace ghost::editor {
namespace {

constexpr float furthest = 1e7;

ImVec2 point_of(Value list) {
    return {std::clamp(list.at(0).real(), -furthest, furthest), std::clamp(list.at(1).real(), -furthest, furthest)};
}

/// The show may use pins that a type lacks, as while a shader is loading.
std::uint32_t pin_index(Node& node, std::vector<Pin> NodeType::* side, std::string_view name) {
    const std::vector<Pin>& pins = *node.type.*side;
    const auto index = static_cast<std::uint32_t>(std::ranges::find(pins, name, &Pin::name) - pins.begin());
    if (index == pins.size()) {
        NodeType wider = *node.type;
        (wider.*side).push_back({std::string(name), Type::any, std::string(unknown_pin)});
        node.type = std::make_shared<const NodeType>(std::move(wider));
    }
    return index;
}

float first_input_top(const Node& node) {
    const std::size_t outputs = node.type->outputs.size() - (node.output_on_header ? 1 : 0);
    return shape::header + (node.pictured ? shape::picture : 0) + 4 + (static_cast<float>(outputs) * shape::row);
}

/// `rows` holds the wired inputs.
void give_shape(Node& node) {
    constexpr std::size_t usual_rows = 5;
    const NodeType& type = *node.type;
    std::size_t shown = 0;
    for (std::uint32_t input = 0; input < type.inputs.size(); ++input) {
        if (!is_housekeeping(type, type.inputs[input]) &&
            (++shown <= usual_rows || type.inputs.size() == usual_rows + 1)) {
            node.rows.push_back(input);
        }
    }
    std::ranges::sort(node.rows);
    node.rows.erase(std::ranges::unique(node.rows).begin(), node.rows.end());
    node.output_on_header = !type.outputs.empty() && graph::is_handle(type.outputs[0].type);
    node.pictured = node.output_on_header && type.outputs[0].type == Type::image;
    const std::size_t rows = node.rows.size() + (node.rows.size() < type.inputs.size() ? 1 : 0);
    node.height = first_input_top(node) + (static_cast<float>(rows) * shape::row) + shape::foot;
}

} // namespace

Box Box::with(const Box& other) const {
    return {{std::min(low.x, other.low.x), std::min(low.y, other.low.y)},
            {std::max(high.x, other.high.x), std::max(high.y, other.high.y)}};
}

ImVec2 Node::input_place(std::uint32_t input) const {
    const auto row = static_cast<float>(std::ranges::find(rows, input) - rows.begin());
    return {0, first_input_top(*this) + ((row + 0.5F) * shape::row)};
}

ImVec2 Node::output_place(std::uint32_t output) const {
    if (output == 0 && output_on_header) {
        return {shape::width, shape::header / 2};
    }
    const auto row = static_cast<float>(output - (output_on_header ? 1 : 0));
    return {shape::width, shape::header + (pictured ? shape::picture : 0) + 4 + ((row + 0.5F) * shape::row)};
}

std::string Node::source(std::uint32_t output) const {
    return output == 0 && (type->outputs.size() <= 1 || type->outputs[0].name == "out") && type->name != "subpatch"
               ? name
               : name + '.' + type->outputs.at(output).name;
}

void Graph::read_annotations(Node& node) const {
    const std::string text = show::value_at(document, node_path(node.name));
    node.placed = false;
    node.bypassed = false;
    node.comment.clear();
    for (const auto& [key, value] : Value{text}.members()) {
        if (key == "position" && value.at(0).is_number() && value.at(1).is_number()) {
            node.position = point_of(value);
            node.placed = true;
            node.laid_out = true;
        } else if (key == "comment") {
            node.comment = value.string();
        } else if (key == "bypassed") {
            node.bypassed = static_cast<bool>(value["readers"]);
        }
    }
}

void Graph::read_notes() {
    notes.clear();
    const std::string text = json("/editor/notes");
    for (const auto& [name, note] : Value{text}.members()) {
        const ImVec2 position = point_of(note["position"]);
        const ImVec2 size = point_of(note["size"]);
        notes.push_back({name,
                         note["text"].string(),
                         {position, position + ImVec2(std::max(size.x, 80.0F), std::max(size.y, 40.0F))}});
    }
}

void Graph::find_wires() {
    wires.clear();
    for (std::uint32_t to = 0; to < nodes.size(); ++to) {
        for (const show::Input& set : document.node(to).inputs) {
            const std::uint32_t input = pin_index(nodes[to], &NodeType::inputs, set.name);
            for (std::uint32_t index = 0; set.form == show::Input::Form::wires && index < set.strings.size(); ++index) {
                const std::string_view source = set.strings[index];
                const std::size_t dot = document.find(source) ? std::string_view::npos : source.rfind('.');
                nodes[to].rows.push_back(input);
                if (const auto from = document.find(source.substr(0, dot))) {
                    const bool first = dot == std::string_view::npos;
                    const std::uint32_t output =
                        first && !nodes[*from].type->outputs.empty()
                            ? 0
                            : pin_index(nodes[*from], &NodeType::outputs, first ? "out" : source.substr(dot + 1));
                    wires.push_back({static_cast<std::uint32_t>(*from), output, to, input, index});
                }
            }
        }
    }
}

void Graph::restructure(const Typer& typer, const std::function<bool(const std::string&)>& touched) {
    std::vector<Node> before = std::exchange(nodes, std::vector<Node>(document.size()));
    std::size_t kept = 0;
    for (Node& old : before) {
        if (const auto index = document.find(old.name)) {
            nodes[*index] = std::move(old);
            ++kept;
        }
    }
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        const show::Node& written = document.node(index);
        Node& node = nodes[index];
        const bool fresh = node.type == nullptr;
        node.name = written.name;
        if (fresh || touched(node.name)) {
            read_annotations(node);
        }
        node.type = typer(written);
        if (node.type == nullptr) {
            node.type = std::make_shared<const NodeType>(std::string(written.type), "There is no such type of node.");
        }
        node.rows.clear();
    }
    find_wires();
    bool grown = false;
    for (Node& node : nodes) {
        const float height = node.height;
        give_shape(node);
        grown |= node.height > height;
    }
    for (Wire& wire : wires) {
        wire.start = nodes[wire.from].output_place(wire.output);
        wire.end = nodes[wire.to].input_place(wire.input);
    }
    // Pins that arrive late must not make nodes overlap in a layout that nobody has touched.
    if (grown && kept == nodes.size() && std::ranges::none_of(nodes, &Node::placed)) {
        std::ranges::for_each(nodes, [](Node& node) { node.laid_out = false; });
    }
    lay_out(nodes, wires);
}

void Graph::rebuild(const Typer& typer) {
    restructure(typer, [](const std::string&) { return true; });
    read_notes();
}

void Graph::follow(std::span<const std::string> patches, bool structure, const Typer& typer) {
    std::set<std::string> touched;
    for (const std::string& patch : patches) {
        for (const show::Operation& operation : show::read_operations(patch, "")) {
            const show::Pointer path = show::read_pointer(operation.path);
            if (path.empty() || (path.size() == 1 && path[0] == "nodes") || operation.has_from()) {
                rebuild(typer);
                return;
            }
            if (path[0] == "nodes") {
                touched.insert(path[1]);
                // A subpatch's pins are its file's, and a pin that the type lacks has a row only while it is set.
                const Node* node = structure || path.size() < 3 || path[2] != "inputs" ? nullptr : find(path[1]);
                structure |= node != nullptr && (path.size() == 3 || path[3] == "file" || !node->type->input(path[3]));
            } else if (path[0] == "editor") {
                read_notes();
            }
        }
    }
    if (structure || nodes.size() != document.size()) {
        restructure(typer, [&](const std::string& name) { return touched.contains(name); });
        return;
    }
    for (const std::string& name : touched) {
        if (const auto index = document.find(name)) {
            read_annotations(nodes[*index]);
        }
    }
}

const Node* Graph::find(std::string_view name) const {
    const auto index = document.find(name);
    return index && *index < nodes.size() ? &nodes[*index] : nullptr;
}

std::optional<std::pair<std::uint32_t, std::uint32_t>> Graph::resolve(std::string_view source) const {
    if (const Node* node = find(source)) {
        return std::pair(index_of(*node), 0U);
    }
    const std::size_t dot = source.rfind('.');
    const Node* node = find(source.substr(0, dot));
    const auto output = node != nullptr ? node->type->output(source.substr(dot + 1)) : std::nullopt;
    return output ? std::optional(std::pair(index_of(*node), *output)) : std::nullopt;
}

const show::Input* Graph::input(const Node& node, std::string_view pin) const {
    const auto inputs = document.node(index_of(node)).inputs;
    const auto found = std::ranges::find(inputs, pin, &show::Input::name);
    return found == inputs.end() ? nullptr : &*found;
}

std::vector<std::string> Graph::sources(const Node& node, std::string_view pin) const {
    const show::Input* set = input(node, pin);
    return set != nullptr && set->form == show::Input::Form::wires
               ? std::vector<std::string>(set->strings.begin(), set->strings.end())
               : std::vector<std::string>();
}

std::string Graph::json(std::string_view pointer) const try {
    return show::value_at(document, pointer);
} catch (const Error&) {
    return "";
}

std::string Graph::setting(const Node& node, std::string_view pin) const {
    if (input(node, pin) != nullptr) {
        return json(input_path(node.name, pin));
    }
    const auto index = node.type->input(pin);
    return index ? node.type->inputs[*index].initial : "";
}

std::vector<const Node*> Graph::selection() const {
    std::vector<const Node*> selected;
    for (const Node& node : nodes) {
        if (node.selected) {
            selected.push_back(&node);
        }
    }
    return selected;
}

const Node* Graph::current() const {
    const Node* node = find(current_name);
    return node != nullptr && node->selected ? node : nullptr;
}

void Graph::select(std::span<const std::string> names) {
    std::ranges::for_each(nodes, [](Node& node) { node.selected = false; });
    for (const std::string& name : names) {
        if (const auto index = document.find(name)) {
            nodes[*index].selected = true;
            current_name = name;
        }
    }
}

Box Graph::bounds(bool only_selected) const {
    std::optional<Box> all;
    for (const Node& node : nodes) {
        if (node.selected || !only_selected) {
            all = all ? all->with(node.box()) : node.box();
        }
    }
    return all.value_or(Box{});
}

} // namespace ghost::editor
