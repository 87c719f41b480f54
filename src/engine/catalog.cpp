#include "engine/catalog.hpp"

#include "base/error.hpp"
#include "base/nearest.hpp"
#include "engine/elements.hpp"
#include "graph/literal.hpp"
#include "nodes/registry.hpp"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <set>

namespace ghost::engine {
namespace {

using graph::Type;

std::string_view family_of(std::string_view type) { return type.substr(0, type.find('.')); }

Json describe_pin(const graph::Pin& pin, bool input) {
    Json json{{"name", pin.name}, {"type", pin.is_file ? "file" : graph::name(pin.type)}};
    if (input && pin.type == Type::choice) {
        json["default"] = pin.choices[static_cast<std::size_t>(pin.value[0])];
        json["choices"] = Json::array_t(pin.choices.begin(), pin.choices.end());
    } else if (input && !graph::is_handle(pin.type) && pin.type != Type::any && pin.type != Type::matrix &&
               !pin.is_file) {
        json["default"] = Json::parse(elements_text(graph::read_literal(nullptr, pin, pin.type, ""), pin.type))[0];
    }
    for (const auto& [key, bound] : {std::pair("min", pin.low), std::pair("max", pin.high)}) {
        if (std::isfinite(bound)) {
            json[key] = Json::parse(elements_text({&bound, nullptr, 1, 1}, Type::number))[0];
        }
    }
    for (const auto& [key, set] : {std::pair("limited", pin.limited), std::pair("single", input && pin.single),
                                   std::pair("delayed", pin.is_delayed)}) {
        if (set) {
            json[key] = true;
        }
    }
    if (!pin.note.empty()) {
        json["doc"] = pin.note;
    }
    return json;
}

} // namespace

std::vector<const graph::NodeType*> find_types(std::string_view name) {
    std::vector<const graph::NodeType*> found;
    Nearest nearest(name);
    for (const auto& [known, type] : nodes::registry().types()) {
        const std::string_view family = family_of(known);
        if (name.empty() || name == family || name == known) {
            found.push_back(&type);
        }
        nearest.offer(family);
        nearest.offer(known);
    }
    if (found.empty()) {
        fail("there is no node type \"{}\"{}", name, nearest.hint());
    }
    return found;
}

std::string family_names() {
    std::set<std::string_view> families;
    for (const auto& type : nodes::registry().types()) {
        families.insert(family_of(type.first));
    }
    return fmt::format("{}", fmt::join(families, ", "));
}

Json describe_types(std::span<const graph::NodeType* const> types) {
    Json list = Json::array();
    for (const graph::NodeType* type : types) {
        Json& json = list.emplace_back(
            Json{{"type", type->name}, {"doc", type->doc}, {"inputs", Json::array()}, {"outputs", Json::array()}});
        for (const graph::Pin& pin : type->inputs) {
            json["inputs"].push_back(describe_pin(pin, true));
        }
        for (const graph::Pin& pin : type->outputs) {
            json["outputs"].push_back(describe_pin(pin, false));
        }
        if (type->componentwise()) {
            json["componentwise"] = true;
        }
    }
    return {{"types", std::move(list)}};
}

} // namespace ghost::engine
