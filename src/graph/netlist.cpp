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

std::uint32_t Netlist::find_output(std::string_view name) const {
    const std::size_t dot = find_entry(name) ? std::string_view::npos : name.rfind('.');
    const std::string_view node = name.substr(0, dot);
    const auto found = find_entry(node);
    if (!found) {
        Nearest nearest(node);
        for (std::uint32_t entry = 0; entry < entries.size(); ++entry) {
            nearest.offer(path(entry));
        }
        fail("there is no node \"{}\"{}", node, nearest.hint());
    }
    const Entry& entry = entries[*found];
    if (entry.first_value == none) {
        fail("node \"{}\" has no output", node);
    }
    if (dot == std::string_view::npos) {
        return entry.first_value;
    }
    const std::string_view pin = name.substr(dot + 1);
    if (entry.type->name == subpatch::use) {
        const auto inner = find_entry(std::string(node).append("/").append(pin));
        if (inner && entries[*inner].type != nullptr && entries[*inner].type->name == subpatch::output) {
            return entries[*inner].first_value;
        }
        const std::uint32_t shown = settings[entry.first_setting].value;
        if (pin == subpatch::show_output && shown != none) {
            return shown;
        }
    }
    Nearest nearest(pin);
    for (std::uint32_t port = 0; port < entry.type->outputs.size(); ++port) {
        if (entry.type->outputs[port].name == pin) {
            return entry.first_value + port;
        }
        nearest.offer(entry.type->outputs[port].name);
    }
    fail("node \"{}\" has no output \"{}\"{}", node, pin, nearest.hint());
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
    if (setting.pin == nullptr ||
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
