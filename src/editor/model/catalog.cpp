#include "editor/model/catalog.hpp"

#include "graph/conversions.hpp"
#include "graph/subpatch.hpp"
#include "show/patch.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ghost::editor {
namespace {

std::optional<std::uint32_t> index_of(const std::vector<Pin>& pins, std::string_view name) {
    const auto found = std::ranges::find(pins, name, &Pin::name);
    return found == pins.end() ? std::nullopt : std::optional(static_cast<std::uint32_t>(found - pins.begin()));
}

Pin read_pin(Value description) {
    Pin pin;
    for (const auto& [key, value] : description.members()) {
        if (key == "name" || key == "doc") {
            (key == "name" ? pin.name : pin.doc) = value.string();
        } else if (key == "type") {
            pin.type = type_named(value.string());
            pin.is_file = value.string() == "file";
        } else if (key == "default") {
            pin.initial = value.text;
        } else if (key == "choices") {
            pin.choices = value.strings();
        } else if (key == "min" || key == "max") {
            (key == "min" ? pin.low : pin.high) = value.number();
        } else if (key == "limited" || key == "single") {
            (key == "limited" ? pin.limited : pin.single) = value.flag();
        }
    }
    return pin;
}

std::string with_article(Type type) {
    const std::string_view name = graph::name(type);
    return fmt::format("{} {}", std::string_view("aeiou").contains(name[0]) ? "an" : "a", name);
}

/// Lower is better.
int strain(Type from, const Pin& input) {
    if (from == input.type && !input.is_file) {
        return 0;
    }
    if (from == Type::any || input.type == Type::any || (input.type == Type::number && graph::is_scalar(from))) {
        return 1;
    }
    return input.type == Type::choice || input.type == Type::string ? 3 : 2;
}

char lower(char letter) { return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter; }

} // namespace

std::optional<std::uint32_t> NodeType::input(std::string_view pin) const { return index_of(inputs, pin); }

std::optional<std::uint32_t> NodeType::output(std::string_view pin) const { return index_of(outputs, pin); }

Type type_named(std::string_view name) {
    for (auto index = std::to_underlying(Type::number); index < std::to_underlying(Type::any); ++index) {
        if (graph::name(static_cast<Type>(index)) == name) {
            return static_cast<Type>(index);
        }
    }
    return name == "file" ? Type::string : Type::any;
}

bool is_filled_in(const NodeType& type, const Pin& pin) {
    const std::string_view name = std::string_view(pin.name).substr(pin.name.starts_with("u_") ? 2 : 0);
    return (type.family() == "shader" || type.name == "material.shader") &&
           (name == "time" || name == "beat" || name == "resolution" || name == "mouse");
}

bool is_housekeeping(const NodeType& type, const Pin& pin) {
    return is_filled_in(type, pin) ||
           (type.family() == "shader" &&
            (pin.name.starts_with("out_") || pin.name.starts_with("time_") || pin.name.starts_with("state_")));
}

SharedType read_type(Value description) {
    NodeType type{description["type"].string(), description["doc"].string()};
    std::ranges::transform(description["inputs"].items(), std::back_inserter(type.inputs), read_pin);
    std::ranges::transform(description["outputs"].items(), std::back_inserter(type.outputs), read_pin);
    type.componentwise = description["componentwise"].flag();
    return std::make_shared<const NodeType>(std::move(type));
}

SharedType subpatch_type(const NodeType& plain, const show::Document& file) {
    NodeType type = plain;
    if (!file.settings().output.empty()) {
        type.outputs.push_back({std::string(graph::subpatch::show_output), Type::image});
    }
    for (std::size_t index = 0; index < file.size(); ++index) {
        const show::Node& node = file.node(index);
        if (node.type == graph::subpatch::input) {
            const std::string text = show::value_at(file, node_path(node.name));
            const Value inputs = Value{text}["inputs"];
            const std::string kind = inputs["type"] ? inputs["type"].string() : "number";
            type.inputs.push_back({.name = std::string(node.name),
                                   .type = type_named(kind),
                                   .initial = std::string(inputs["default"].text),
                                   .is_file = kind == "file"});
        } else if (node.type == graph::subpatch::output && !type.output(node.name)) {
            type.outputs.push_back({std::string(node.name)});
        }
    }
    return std::make_shared<const NodeType>(std::move(type));
}

std::string refusal(Type from, const NodeType& node, const Pin& input) {
    const Type to = input.type;
    if (node.name == graph::subpatch::use && input.name == "file") {
        return "A subpatch's file cannot be wired";
    }
    if (from == Type::any || from == to || (to == Type::image && (from == Type::color || from == Type::sound))) {
        return "";
    }
    if (to == Type::any) {
        const bool takes_handles = node.name == graph::subpatch::output || input.doc == unknown_pin;
        return !graph::is_handle(from) || takes_handles
                   ? ""
                   : fmt::format("\"{}\" takes values, and not {}", input.name, with_article(from));
    }
    if ((node.componentwise && to == Type::number && graph::is_vector(from)) || graph::conversions::between(from, to)) {
        return "";
    }
    return fmt::format("The wire carries {}, and \"{}\" takes {}{}", with_article(from), input.name, with_article(to),
                       graph::is_vector(from) && graph::is_scalar(to) ? ". Split it into its components first" : "");
}

std::optional<std::uint32_t> best_input(Type from, const NodeType& node) {
    std::optional<std::uint32_t> best;
    for (std::uint32_t index = 0; index < node.inputs.size(); ++index) {
        if (refusal(from, node, node.inputs[index]).empty() &&
            (!best || strain(from, node.inputs[index]) < strain(from, node.inputs[*best]))) {
            best = index;
        }
    }
    return best;
}

std::optional<std::uint32_t> best_output(const NodeType& node, const NodeType& reader, const Pin& input) {
    std::optional<std::uint32_t> best;
    for (std::uint32_t index = 0; index < node.outputs.size(); ++index) {
        const Type from = node.outputs[index].type;
        if (refusal(from, reader, input).empty() &&
            (from != Type::any || !graph::is_handle(input.type) || node.family() == graph::subpatch::use) &&
            (!best || strain(from, input) < strain(node.outputs[*best].type, input))) {
            best = index;
        }
    }
    return best;
}

std::optional<int> fuzzy_score(std::string_view typed, std::string_view name) {
    constexpr int none = -1'000'000;
    const auto starts_word = [&](std::size_t at) { return at == 0 || std::string_view("._ /").contains(name[at - 1]); };
    std::vector<int> best(name.size(), 0); // With the last typed letter at each place.
    bool first = true;
    for (const char letter : typed) {
        if (letter == ' ') {
            continue;
        }
        int before = first ? 0 : none;
        int adjacent = none;
        for (std::size_t at = 0; at < name.size(); ++at) {
            const int here = std::max(before, adjacent + 12) + (starts_word(at) ? 10 : 0);
            adjacent = first ? none : best[at];
            before = std::max(before, adjacent);
            best[at] = lower(name[at]) == lower(letter) && here > none / 2 ? here : none;
        }
        first = false;
    }
    if (first || name.empty()) {
        return first ? std::optional(0) : std::nullopt;
    }
    const int score = std::max(std::ranges::max(best), best.back() + 6);
    return score > none / 2 ? std::optional((score * 4) - static_cast<int>(name.size())) : std::nullopt;
}

} // namespace ghost::editor
