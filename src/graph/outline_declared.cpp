#include "base/hash.hpp"
#include "graph/declarations.hpp"
#include "graph/outline.hpp"
#include "graph/subpatch.hpp"

#include <algorithm>

/// How an Outline gives nodes the pins that their files declare.
namespace ghost::graph {
namespace {

using Form = show::Input::Form;

const show::Input* input_named(const show::Node& node, std::string_view name) {
    const auto found = std::ranges::find(node.inputs, name, &show::Input::name);
    return found == node.inputs.end() ? nullptr : &*found;
}

/// The subpatch.input that is all that an input is wired to, or `none`.
std::uint32_t feeding_input(const Outline& outline, std::uint32_t author, const show::Input& input) {
    const show::Document& document = *outline.unit(author).document;
    const std::string_view from = input.strings[0];
    auto found = document.find(from);
    if (!found && from.ends_with(".out")) {
        found = document.find(from.substr(0, from.rfind('.')));
    }
    return found && input.strings.size() == 1 && document.node(*found).type == subpatch::input
               ? outline.scopes[outline.items[author].scope].first + static_cast<std::uint32_t>(*found)
               : none;
}

/// Follows the node's file out through the subpatches that pass it in.
DeclaredNode find_file(const Outline& outline, std::uint32_t item) {
    const NodeType* base = outline.items[item].type;
    // A name may hold a slash, so the path alone does not say which part of it is the node's own.
    DeclaredNode found{item, item, hash(base->name, hash(outline.node(item).name, hash(outline.path(item)))), base};
    const show::Input* input = input_named(outline.node(item), base->inputs[0].name);
    const std::string* folder = &outline.unit(item).folder;
    std::set<std::uint32_t> passed; // Defaults can be wired in a ring.
    for (std::uint32_t author = item; input != nullptr && input->form == Form::wires;) {
        const std::uint32_t port = feeding_input(outline, author, *input);
        if (port == none || !passed.insert(port).second) {
            found.wired = true;
            return found;
        }
        const show::Node& written = outline.node(found.file_item = port);
        const std::uint32_t owner = outline.scopes[outline.items[port].scope].owner;
        input = owner == none || written.name == "file" ? nullptr : input_named(outline.node(owner), written.name);
        author = input == nullptr ? port : owner;
        input = input == nullptr ? input_named(written, "default") : input;
        if (const show::Input* type = input_named(written, "type");
            type != nullptr && std::ranges::contains(type->strings, "file")) {
            folder = &outline.unit(author).folder;
        }
    }
    if (input != nullptr && input->form == Form::strings && !input->strings[0].empty() &&
        !input->strings[0].contains('\0')) {
        found.file = (input->strings[0].starts_with('/') ? "" : *folder) + std::string(input->strings[0]);
    }
    return found;
}

} // namespace

void Outline::declare_pins() {
    declared = std::make_shared<DeclaredNodes>();
    for (std::uint32_t item = 0; item < items.size(); ++item) {
        if (items[item].type != nullptr && items[item].type->declarer != nullptr) {
            declared->nodes.push_back(find_file(*this, item));
        }
    }
    library_.declarations().resolve(declared->nodes);
    std::map<std::pair<const NodeType*, std::uint64_t>, const NodeType*> made;
    for (const DeclaredNode& node : declared->nodes) {
        const NodeType*& type = made[{node.base, node.declaration ? node.declaration->id : 0}];
        if (type == nullptr) {
            type = declared->types.emplace_back(make_type(*node.base, node.declaration)).get();
        }
        items[node.item].type = type;
    }
    std::uint32_t source_count = 0;
    for (Item& item : items) {
        item.first_source = source_count;
        source_count += item.type == nullptr ? 0 : static_cast<std::uint32_t>(item.type->inputs.size());
    }
    sources.resize(source_count);
}

const DeclaredNode& Outline::declared_node(std::uint32_t item) const {
    return *std::ranges::lower_bound(declared->nodes, item, {}, &DeclaredNode::item);
}

} // namespace ghost::graph
