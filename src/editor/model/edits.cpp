#include "editor/model/edits.hpp"

#include "show/json_text.hpp"
#include "show/patch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace ghost::editor::edits {
namespace {

using Form = show::Input::Form;

/// What a wire's source is to become. Empty drops the wire.
using Rewiring = std::function<std::string(const Node& reader, std::string_view pin, const std::string& source)>;

std::string spell_wires(std::span<const std::string> sources, bool as_list) {
    std::vector<std::string> wires;
    for (const std::string& source : sources) {
        wires.push_back(fmt::format(R"({{"from": {}}})", quote(source)));
    }
    return wires.size() == 1 && !as_list ? wires[0] : list_of(wires);
}

/// Goes through the wires of a node that will have this name.
void rewire(const Graph& graph, const Node& reader, std::string_view name, const Rewiring& rewiring, Patch& patch) {
    for (const show::Input& input : graph.document.node(graph.index_of(reader)).inputs) {
        if (input.form != Form::wires) {
            continue;
        }
        std::vector<std::string> sources;
        for (const std::string_view source : input.strings) {
            sources.push_back(rewiring(reader, input.name, std::string(source)));
        }
        if (std::ranges::equal(sources, input.strings)) {
            continue;
        }
        std::erase(sources, "");
        if (sources.empty()) {
            patch.remove(input_path(name, input.name));
        } else {
            patch.replace(input_path(name, input.name), spell_wires(sources, input.list));
        }
    }
}

/// Of every node that `counts`, and the show's output, whose reader is a nameless node.
Patch rewire_all(const Graph& graph, const Rewiring& rewiring, const std::function<bool(const Node&)>& counts) {
    Patch patch;
    for (const Node& node : graph.nodes) {
        if (counts(node)) {
            rewire(graph, node, node.name, rewiring, patch);
        }
    }
    if (const std::string& output = graph.document.settings().output; !output.empty()) {
        if (const std::string next = rewiring({}, "", output); next.empty()) {
            patch.remove("/output");
        } else if (next != output) {
            patch.replace("/output", quote(next));
        }
    }
    return patch;
}

bool every(const Node& /*node*/) { return true; }

/// The node that a wire comes from, whether or not it has that output.
const Node* origin(const Graph& graph, std::string_view source) {
    const Node* whole = graph.find(source);
    return whole != nullptr ? whole : graph.find(source.substr(0, source.rfind('.')));
}

/// The pin and source of what the node would pass on: the first wire into the input that is most like its first output.
std::pair<std::string, std::string> passed_wire(const Graph& graph, const Node& node) {
    const Type out = node.type->outputs.empty() ? Type::any : node.type->outputs[0].type;
    for (const bool exact : {true, false}) {
        for (const Pin& pin : node.type->inputs) {
            const std::vector<std::string> sources = graph.sources(node, pin.name);
            if (!sources.empty() &&
                (pin.type == out || (!exact && !graph::is_handle(pin.type) && !graph::is_handle(out)))) {
                return {pin.name, sources[0]};
            }
        }
    }
    return {};
}

/// A reader is its name, its pin and a place in the pin's list. The show's output has no name.
std::string spell_reader(std::string_view node, std::string_view pin, int place) {
    return fmt::format("[{}, {}, {}]", quote(node), quote(pin), place);
}

/// Those that a bypassed node has given up, and those of the bypassed nodes that pass it on.
std::string readers_of(const Graph& graph, const Node& bypassed) {
    std::string readers = graph.json(node_path(bypassed.name) + "/bypassed/readers");
    std::set<const Node*> taken{&bypassed};
    for (std::size_t count = 0; std::exchange(count, taken.size()) != taken.size();) {
        for (const Node& node : graph.nodes) {
            if (node.bypassed && readers.contains(spell_reader(node.name, passed_wire(graph, node).first, 0)) &&
                taken.insert(&node).second) {
                readers += graph.json(node_path(node.name) + "/bypassed/readers");
            }
        }
    }
    return readers;
}

} // namespace

std::string free_name(std::string_view wanted, const std::function<bool(const std::string&)>& taken) {
    std::string name(wanted.empty() ? "node" : wanted);
    std::ranges::replace_if(name, [](char letter) { return letter == '.' || letter == '/'; }, '_');
    const std::string stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
    for (int number = 2; taken(name); ++number) {
        name = stem + std::to_string(number);
    }
    return name;
}

std::string free_name(const Graph& graph, std::string_view wanted) {
    return free_name(wanted, [&](const std::string& name) { return graph.find(name) != nullptr; });
}

ImVec2 free_place(const Graph& graph, ImVec2 wanted) {
    const auto is_in_the_way = [&](const Node& node) {
        return node.box().grown(12).meets({wanted, wanted + ImVec2(shape::width, 190)});
    };
    for (auto other = std::ranges::find_if(graph.nodes, is_in_the_way); other != graph.nodes.end();
         other = std::ranges::find_if(graph.nodes, is_in_the_way)) {
        wanted.y = other->box().high.y + 24;
    }
    return wanted;
}

std::string spell_point(ImVec2 point) { return spell(std::array<double, 2>{std::round(point.x), std::round(point.y)}); }

Patch keep_layout(const Graph& graph) {
    constexpr std::ptrdiff_t most = 2000;
    Patch patch;
    if (std::ranges::count(graph.nodes, false, &Node::placed) <= most) {
        for (const Node& node : graph.nodes) {
            if (!node.placed && !node.type->name.empty()) {
                patch.add(node_path(node.name) + "/position", spell_point(node.position));
            }
        }
    }
    return patch;
}

Patch move(Nodes nodes, ImVec2 by) {
    Patch patch;
    for (const Node* node : nodes) {
        patch.add(node_path(node->name) + "/position", spell_point(node->position + by));
    }
    return patch;
}

Patch tidy(const Graph& graph) {
    std::vector<Node> nodes = graph.nodes;
    std::ranges::for_each(nodes, [](Node& node) { node.laid_out = false; });
    lay_out(nodes, graph.wires);
    Patch patch;
    for (const Node& node : nodes) {
        patch.append(move(std::array{&node}, {}));
    }
    return patch;
}

Addition add(const Graph& graph, const NodeType& type, std::string_view name, ImVec2 position, std::string_view inputs,
             bool is_show) {
    Addition addition{keep_layout(graph), {free_name(graph, name)}};
    addition.patch.add(node_path(addition.names[0]),
                       fmt::format(R"({{"type": {}{}{}, "position": {}}})", quote(type.name),
                                   inputs.empty() ? "" : R"(, "inputs": )", inputs, spell_point(position)));
    if (is_show && graph.document.settings().output.empty() && !type.outputs.empty() &&
        type.outputs[0].type == Type::image) {
        addition.patch.add("/output", quote(addition.names[0]));
    }
    return addition;
}

Patch set_sources(std::string_view node, const Pin& input, std::span<const std::string> sources) {
    const std::string path = input_path(node, input.name);
    return sources.empty() ? Patch().remove(path) : Patch().add(path, spell_wires(sources, false));
}

Patch connect(const Graph& graph, const std::string& source, const Node& to, std::uint32_t input, bool join) {
    const Pin& pin = to.type->inputs.at(input);
    std::vector<std::string> sources;
    if (!pin.single && (join || (graph::is_handle(pin.type) && to.type->name != "subpatch"))) {
        sources = graph.sources(to, pin.name);
    }
    sources.push_back(source);
    return set_sources(to.name, pin, sources);
}

Patch disconnect(const Graph& graph, const Wire& wire) {
    const Node& to = graph.nodes[wire.to];
    const Pin& pin = to.type->inputs[wire.input];
    std::vector<std::string> sources = graph.sources(to, pin.name);
    sources.erase(sources.begin() + wire.index);
    return set_sources(to.name, pin, sources);
}

std::optional<Patch> insert(const Graph& graph, const Wire& wire, Type carries, const Node& node) {
    const Node& to = graph.nodes[wire.to];
    const Pin& pin = to.type->inputs[wire.input];
    const auto input = best_input(carries, *node.type);
    const auto output = best_output(*node.type, *to.type, pin);
    if (!input || !output) {
        return std::nullopt;
    }
    std::vector<std::string> sources = graph.sources(to, pin.name);
    const std::string before = std::exchange(sources[wire.index], node.source(*output));
    return set_sources(node.name, node.type->inputs[*input], {&before, 1}).append(set_sources(to.name, pin, sources));
}

Patch remove(const Graph& graph, Nodes nodes) {
    const std::set<const Node*> gone(nodes.begin(), nodes.end());
    Patch patch = rewire_all(
        graph,
        [&](const Node&, std::string_view, const std::string& source) {
            return gone.contains(origin(graph, source)) ? "" : source;
        },
        [&](const Node& node) { return !gone.contains(&node); });
    for (const Node* node : nodes) {
        patch.remove(node_path(node->name));
    }
    return patch;
}

Patch rename(const Graph& graph, const Node& node, const std::string& name) {
    if (name.empty() || name.contains('.') || name.contains('/') || graph.find(name) != nullptr) {
        fail("{}",
             graph.find(name) != nullptr ? "Another node has that name" : "A name needs letters, and no dot or slash");
    }
    Patch patch = keep_layout(graph).append(rewire_all(
        graph,
        [&](const Node&, std::string_view, const std::string& source) {
            return origin(graph, source) == &node ? name + source.substr(node.name.size()) : source;
        },
        every));
    for (const Node& other : graph.nodes) {
        const std::string path = other.bypassed ? node_path(other.name) + "/bypassed/readers" : "";
        const std::string readers = other.bypassed ? graph.json(path) : "";
        for (std::size_t index = 0; const Value reader : Value{readers}.items()) {
            if (reader.at(0).string() == node.name) {
                patch.replace(fmt::format("{}/{}/0", path, index), quote(name));
            }
            ++index;
        }
    }
    return patch.move(node_path(node.name), node_path(name));
}

Patch toggle_bypass(const Graph& graph, const Node& node) {
    const std::string path = node_path(node.name) + "/bypassed";
    const std::string passed = passed_wire(graph, node).second;
    std::map<std::pair<std::string, std::string>, int> places;
    const auto reader_of = [&](const Node& reader, std::string_view pin) {
        return spell_reader(reader.name, pin, places[{reader.name, std::string(pin)}]++);
    };
    if (node.bypassed) {
        const std::string readers = readers_of(graph, node);
        const std::string first_passed =
            Value{graph.json(path + "/source")}.string(); // The node may have been rewired since.
        const auto restore = [&](const Node& reader, std::string_view pin, const std::string& source) {
            const bool was_ours = readers.contains(reader_of(reader, pin));
            return was_ours && (graph.resolve(source) == graph.resolve(passed) || source == first_passed)
                       ? node.source(0)
                       : source;
        };
        return rewire_all(graph, restore, every).remove(path);
    }
    if (passed.empty()) {
        fail("\"{}\" has no wire that it could pass on", node.name);
    }
    std::vector<std::string> readers;
    const auto skip = [&](const Node& reader, std::string_view pin, const std::string& source) {
        std::string place = reader_of(reader, pin);
        if (graph.resolve(source) != std::pair(graph.index_of(node), 0U)) {
            return source;
        }
        readers.push_back(std::move(place));
        return auto(passed);
    };
    Patch patch = keep_layout(graph).append(rewire_all(graph, skip, every));
    return patch.add(path, fmt::format(R"({{"source": {}, "readers": {}}})", quote(passed), list_of(readers)));
}

std::string copy(const Graph& graph, Nodes nodes) {
    show::Document copied = show::Document::parse(R"({"ghostlight": 1, "nodes": {}})", "");
    Patch patch;
    for (const Node* node : nodes) {
        patch.add(node_path(node->name), graph.json(node_path(node->name))).append(move({&node, 1}, {}));
    }
    show::apply_patch(copied, patch.text(), {show::PatchKind::replay});
    return copied.text();
}

Addition paste(const Graph& graph, std::string_view text, ImVec2 position) {
    std::optional<Graph> copied;
    try {
        copied.emplace(show::Document::parse(std::string(text), "the clipboard"));
    } catch (const Error&) {
        fail("The clipboard holds no nodes");
    }
    copied->rebuild([](const show::Node&) { return nullptr; });
    Addition addition{keep_layout(graph)};
    std::set<std::string> names;
    for (const Node& node : copied->nodes) {
        names.insert(addition.names.emplace_back(free_name(
            node.name, [&](const std::string& name) { return graph.find(name) != nullptr || names.contains(name); })));
    }
    const auto rewiring = [&](const Node&, std::string_view, const std::string& source) -> std::string {
        if (const Node* from = origin(*copied, source)) {
            return addition.names[copied->index_of(*from)] + source.substr(from->name.size());
        }
        return graph.resolve(source) ? source : "";
    };
    const ImVec2 offset = position - copied->bounds().low;
    for (const Node& node : copied->nodes) {
        const std::string& name = addition.names[copied->index_of(node)];
        addition.patch.add(node_path(name), copied->json(node_path(node.name)))
            .add(node_path(name) + "/position", spell_point(node.position + offset));
        if (node.bypassed) {
            addition.patch.remove(node_path(name) + "/bypassed");
        }
        rewire(*copied, node, name, rewiring, addition.patch);
    }
    return addition;
}

Grouping group(const Graph& graph, Nodes nodes, const std::string& name, std::string_view file,
               const std::function<Type(const Node&, std::uint32_t output)>& type_of) {
    const std::set<const Node*> inside(nodes.begin(), nodes.end());
    Box box = nodes.front()->box();
    std::set<std::string> names{"file"};
    for (const Node* node : nodes) {
        if (node->type->name.starts_with("subpatch.")) {
            fail("A subpatch's own inputs and outputs cannot be grouped");
        }
        box = box.with(node->box());
        names.insert(node->name);
    }
    Patch inner;
    std::string inputs = fmt::format(R"("file": {})", quote(file));
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::string> ports;
    std::array<float, 2> tops{box.low.y, box.low.y};
    const auto port_of = [&](const std::string& source, bool is_input) {
        const auto place = graph.resolve(source);
        if (!place) {
            fail("The wire from \"{}\" leads nowhere", source);
        }
        std::string& port = ports[*place];
        if (!port.empty()) {
            return port;
        }
        const Node& from = graph.nodes[place->first];
        const Type type = type_of(from, place->second);
        if (is_input && type > Type::sound && type != Type::any) {
            fail("A {} cannot enter a subpatch. Select \"{}\" too", graph::name(type), from.name);
        }
        port = free_name(is_input ? source : "out", [&](const std::string& wanted) { return names.contains(wanted); });
        names.insert(port);
        const std::string wire = spell_wires({&source, 1}, false);
        const std::string_view kind = type == Type::any || type == Type::choice ? "number" : graph::name(type);
        float& top = tops.at(is_input ? 0 : 1);
        inner.add(node_path(port),
                  fmt::format(R"({{"type": "subpatch.{}", "inputs": {{{}}}, "position": {}}})",
                              is_input ? "input" : "output",
                              is_input ? R"("type": )" + quote(kind) : R"("value": )" + wire,
                              spell_point({is_input ? box.low.x - shape::width - 64 : box.high.x + 64, top})));
        top += 124;
        inputs += is_input ? fmt::format(", {}: {}", quote(port), wire) : "";
        return port;
    };
    for (const Node* node : nodes) {
        const auto entering = [&](const Node&, std::string_view, const std::string& source) {
            return inside.contains(origin(graph, source)) ? source : port_of(source, true);
        };
        rewire(graph, *node, node->name, entering, inner);
    }
    const auto leaving = [&](const Node&, std::string_view, const std::string& source) {
        return inside.contains(origin(graph, source)) ? name + '.' + port_of(source, false) : source;
    };
    Patch outer = keep_layout(graph).append(
        rewire_all(graph, leaving, [&](const Node& node) { return !inside.contains(&node); }));
    std::ranges::for_each(nodes, [&](const Node* node) { outer.remove(node_path(node->name)); });
    outer.add(node_path(name), fmt::format(R"({{"type": "subpatch", "inputs": {{{}}}, "position": {}}})", inputs,
                                           spell_point({box.center().x - (shape::width / 2), box.low.y})));
    show::Document subpatch = show::Document::parse(copy(graph, nodes), file);
    show::apply_patch(subpatch, inner.text(), {show::PatchKind::replay});
    return {subpatch.text(), {std::move(outer), {name}}};
}

} // namespace ghost::editor::edits
