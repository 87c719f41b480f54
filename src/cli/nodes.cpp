#include "cli/commands.hpp"
#include "engine/catalog.hpp"
#include "graph/declarations.hpp"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace ghost::cli {
namespace {

std::string text(const Json& json, const char* key) { return json.value(key, ""); }

/// The range, the choices, how it takes spreads and its own note.
std::string remarks(const Json& pin) {
    std::vector<std::string> parts;
    if (pin.contains("doc")) {
        parts.push_back(pin["doc"]);
    }
    if (pin.contains("choices")) {
        parts.push_back(fmt::format("One of {}", fmt::join(pin["choices"].get<std::vector<std::string>>(), ", ")));
    }
    if (pin.contains("min") && pin.contains("max")) {
        parts.push_back(fmt::format("{} {} to {}", pin.contains("limited") ? "From" : "Usually", to_text(pin["min"]),
                                    to_text(pin["max"])));
    }
    if (pin.contains("delayed")) {
        parts.emplace_back("A cycle may pass through it");
    }
    for (std::string& part : parts) {
        part += part.ends_with('.') ? "" : ".";
    }
    return fmt::format("{}", fmt::join(parts, " "));
}

/// Calls `row(side, name, type, default, remarks)` for each pin.
void for_each_pin(const Json& type, auto&& row) {
    for (const auto& [key, side] : {std::pair("inputs", "in"), std::pair("outputs", "out")}) {
        for (const Json& pin : type[key]) {
            row(side, text(pin, "name"), text(pin, "type") + (pin.contains("single") ? " (one)" : ""),
                pin.contains("default") ? to_text(pin["default"]) : "", remarks(pin));
        }
    }
}

std::string summary(const Json& type) {
    return text(type, "doc") +
           (type.contains("componentwise") ? " Also takes vectors and colours, by wire or as [[x, y]]." : "");
}

void print_details(const Json& type) {
    fmt::println("{}\n  {}", text(type, "type"), summary(type));
    for_each_pin(type, [](const auto&... cells) { fmt::println("  {:<4}{:<14}{:<15}{:<12} {}", cells...); });
    fmt::println("");
}

void print_reference(const Json& types) {
    fmt::println(
        "# Nodes\n\n`ghostlight nodes --markdown` writes this page from the registry. An input marked (one) takes a "
        "single element; the others take\nspreads. [The graph](graph.md) explains types and spreads.");
    std::string family;
    for (const Json& type : types) {
        const std::string name = type["type"];
        if (const std::string next = name.substr(0, name.find('.')); next != family) {
            fmt::println("\n## {}", family = next);
        }
        fmt::println("\n### {}\n\n{}\n\n| | Pin | Type | Default | |\n|---|---|---|---|---|", name, summary(type));
        for_each_pin(
            type, [](const char* side, const auto& pin, const auto& kind, const std::string& value, const auto& notes) {
                fmt::println("| {} | `{}` | {} | {} | {} |", side, pin, kind, value.empty() ? "" : '`' + value + '`',
                             notes);
            });
    }
}

} // namespace

int list_nodes(const Arguments& arguments) {
    std::vector<const graph::NodeType*> types = engine::find_types(arguments.name);
    std::unique_ptr<graph::DeclaredType> declared;
    if (arguments.file_used) {
        if (types.size() != 1 || types[0]->declarer == nullptr) {
            throw Misuse("--file needs a TYPE whose file declares pins, such as shader.pixel or script.lua");
        }
        declared =
            graph::make_type(*types[0], types[0]->declarer->read(std::filesystem::absolute(*arguments.file_used)));
        types[0] = declared.get();
    }
    const Json catalog = engine::describe_types(types);
    if (arguments.json) {
        fmt::println("{}", to_text(catalog));
    } else if (arguments.markdown) {
        print_reference(catalog["types"]);
    } else {
        for (const Json& type : catalog["types"]) {
            if (arguments.name.empty()) {
                fmt::println("{:<22} {}", text(type, "type"), text(type, "doc"));
            } else {
                print_details(type);
            }
        }
    }
    return 0;
}

} // namespace ghost::cli
