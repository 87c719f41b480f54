#include "graph/netlist.hpp"

#include "base/error.hpp"
#include "base/nearest.hpp"
#include "graph/literal.hpp"
#include "graph/subpatch.hpp"
#include "show/document.hpp"

#include <algorithm>

namespace ghost::graph {

std::string_view Netlist::path(std::uint32_t entry) const {
    return {paths.data() + (entry == 0 ? 0 : entries[entry - 1].path_end), paths.data() + entries[entry].path_end};
}

View Netlist::literal(std::uint32_t value) const {
    const Value& stored = values[value];
    return stored.in_words() ? View{&words[stored.at], nullptr, 1, width(stored.type)} : spreads[stored.at].view();
}

void Netlist::index_paths() {
    index_ = std::make_unique<decltype(index_)::element_type>(entries.size());
    for (std::uint32_t entry = 0; entry < entries.size(); ++entry) {
        index_->emplace(path(entry), entry);
    }
}

std::optional<std::uint32_t> Netlist::find_entry(std::string_view path) const {
    const auto found = index_->find(path);
    return found == index_->end() ? std::nullopt : std::optional(found->second);
}

Netlist::Found Netlist::look_up(std::string_view name) const {
    const std::size_t dot = find_entry(name) ? std::string_view::npos : name.rfind('.');
    Found found{name.substr(0, dot), dot == std::string_view::npos ? "" : name.substr(dot + 1)};
    const auto index = find_entry(found.node);
    if (!index) {
        return found;
    }
    const Entry& entry = *(found.entry = &entries[*index]);
    if (entry.first_value == none || dot == std::string_view::npos) {
        found.value = entry.first_value;
    } else if (entry.type->name == subpatch::use) {
        const auto inner = find_entry(std::string(found.node).append("/").append(found.pin));
        if (inner && entries[*inner].type != nullptr && entries[*inner].type->name == subpatch::output) {
            found.value = entries[*inner].first_value;
        } else if (found.pin == subpatch::show_output) {
            found.value = settings[entry.first_setting].value;
        }
    } else if (const auto pin = std::ranges::find(entry.type->outputs, found.pin, &Pin::name);
               pin != entry.type->outputs.end()) {
        found.value = entry.first_value + static_cast<std::uint32_t>(pin - entry.type->outputs.begin());
    }
    return found;
}

void Netlist::refuse_node(std::string_view name) const {
    Nearest nearest(name);
    for (std::uint32_t entry = 0; entry < entries.size(); ++entry) {
        nearest.offer(path(entry));
    }
    fail("there is no node \"{}\"{}", name, nearest.hint());
}

const NodeType& Netlist::type_of(std::string_view node) const {
    const auto entry = find_entry(node);
    if (!entry) {
        refuse_node(node);
    }
    if (entries[*entry].type == nullptr) {
        fail("node \"{}\" is of no known type", node);
    }
    return *entries[*entry].type;
}

std::uint32_t Netlist::find_output(std::string_view name) const {
    const Found found = look_up(name);
    if (found.value != none) {
        return found.value;
    }
    if (found.entry == nullptr) {
        refuse_node(found.node);
    }
    if (found.entry->first_value == none) {
        fail("node \"{}\" has no output", found.node);
    }
    Nearest nearest(found.pin);
    std::ranges::for_each(found.entry->type->outputs, [&](const Pin& pin) { nearest.offer(pin.name); });
    fail(R"(node "{}" has no output "{}"{})", found.node, found.pin, nearest.hint());
}

std::optional<LiteralEdit> Netlist::edit(const show::Document& document, std::string_view node,
                                         std::string_view input) const {
    const auto index = document.find(node);
    auto entry = find_entry(node);
    if (!index || !entry || entries[*entry].type == nullptr) {
        return std::nullopt;
    }
    const auto written = document.node(*index).inputs;
    const auto found = std::ranges::find(written, input, &show::Input::name);
    const show::Input* literal = found == written.end() ? nullptr : &*found;

    const NodeType& type = *entries[*entry].type;
    auto pin = static_cast<std::size_t>(std::ranges::find(type.inputs, input, &Pin::name) - type.inputs.begin());
    if (type.name == subpatch::use) {
        entry = pin == 0 || literal == nullptr ? std::nullopt : find_entry(std::string(node).append("/").append(input));
        if (!entry || entries[*entry].type == nullptr || entries[*entry].type->name != subpatch::input) {
            return std::nullopt;
        }
        pin = 0;
    } else if (pin == type.inputs.size()) {
        return std::nullopt;
    }
    const Setting& setting = settings[entries[*entry].first_setting + pin];
    const bool inferred = setting.pin != nullptr && (setting.pin->type == Type::any || type.componentwise());
    if (setting.pin == nullptr || (type.declarer != nullptr && setting.written != (literal != nullptr)) ||
        (inferred && setting.natural != (literal == nullptr ? Type::number : natural_type(*literal)))) {
        return std::nullopt;
    }
    const Value& value = values[setting.value];
    LiteralEdit edit{setting.value, spread_of(value.type)};
    try {
        const View elements = read_literal(literal, *setting.pin, value.type, folder);
        edit.elements.append(elements, 0, elements.count);
    } catch (const Error&) {
        return std::nullopt;
    }
    return value.single && edit.elements.view().count != 1 ? std::nullopt : std::optional(std::move(edit));
}

void Netlist::apply(const LiteralEdit& edit) {
    const Value& value = values[edit.value];
    if (value.in_words()) {
        std::copy_n(edit.elements.view().words, width(value.type), &words[value.at]);
    } else {
        spreads[value.at] = edit.elements;
    }
}

} // namespace ghost::graph
