#include "base/error.hpp"
#include "graph/declaration_bytes.hpp"
#include "nodes/scripts/plugins/library.hpp"

#include <dlfcn.h>
#include <ghostlight_plugin.h>

#include <algorithm>
#include <utility>

namespace ghost::nodes::plugins {
namespace {

using graph::DeclaredPin;
using graph::Type;

static_assert(GHOSTLIGHT_ENUM == std::to_underlying(Type::choice) &&
              GHOSTLIGHT_IMAGE == std::to_underlying(Type::image));

constexpr std::uint32_t most_listed = 4096; ///< Nodes, pins or choices.

std::string text_of(const char* text) { return text == nullptr ? "" : text; }

template <typename T>
std::span<const T> list_of(const T* first, std::uint32_t count, std::string_view what) {
    if (count > most_listed || (first == nullptr && count != 0)) {
        fail("it counts {} {}, {}", count, what,
             first == nullptr ? "but lists none" : "which is over the limit of 4096");
    }
    return {first, count};
}

DeclaredPin read_pin(const GhostlightPin& given, Type barred) {
    DeclaredPin pin{.name = text_of(given.name),
                    .type = static_cast<Type>(given.type),
                    .value = std::to_array(given.value),
                    .note = text_of(given.doc),
                    .single = given.spread == 0};
    if (pin.name.empty() || pin.name.contains('.')) {
        fail("a pin needs a name, with no dot in it");
    }
    if (given.type > GHOSTLIGHT_IMAGE) {
        fail("pin \"{}\" is of type {}, which is no GhostlightType", pin.name, given.type);
    }
    if (pin.type == barred) {
        fail("pin \"{}\": an {} cannot be an {}", pin.name, barred == Type::image ? "input" : "output", name(barred));
    }
    pin.text = pin.type == Type::string ? text_of(given.text) : "";
    while (given.choices != nullptr && given.choices[pin.choices.size()] != nullptr) {
        pin.choices.emplace_back(given.choices[pin.choices.size()]);
    }
    if (pin.type == Type::choice && pin.choices.empty()) {
        fail("pin \"{}\" is an enum with no choices", pin.name);
    }
    if (given.low < given.high) {
        pin.low = given.low;
        pin.high = given.high;
    }
    return pin;
}

std::vector<DeclaredPin> read_pins(std::span<const GhostlightPin> given, Type barred) {
    std::vector<DeclaredPin> pins;
    for (const GhostlightPin& each : given) {
        DeclaredPin pin = read_pin(each, barred);
        if (std::ranges::contains(pins, pin.name, &DeclaredPin::name)) {
            fail("pin \"{}\" is declared twice", pin.name);
        }
        pins.push_back(std::move(pin));
    }
    return pins;
}

Description read_node(const std::string& file, const GhostlightNode& node) try {
    const std::string name = text_of(node.name);
    const auto is_plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '_' || letter == '.';
    };
    if (!name.contains('.') || name.starts_with('.') || name.ends_with('.') || !std::ranges::all_of(name, is_plain)) {
        fail("its name must be \"family.name\", in letters, digits and _");
    }
    if (node.run == nullptr) {
        fail("it has no run function");
    }
    return {name, text_of(node.doc),
            graph::seal(file, {.inputs = read_pins(list_of(node.inputs, node.input_count, "inputs"), Type::image),
                               .outputs = read_pins(list_of(node.outputs, node.output_count, "outputs"), Type::choice),
                               .timed = node.every_frame != 0}),
            &node};
} catch (const Error& error) {
    fail("node \"{}\": {}", text_of(node.name), error.what());
}

} // namespace

std::vector<Description> open_library(const std::string& file) {
    void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) {
        fail("{}", dlerror()); // NOLINT(concurrency-mt-unsafe): glibc keeps it for each thread
    }
    const auto entry = reinterpret_cast<decltype(&ghostlight_plugin)>(dlsym(library, "ghostlight_plugin"));
    if (entry == nullptr) {
        fail("it has no function ghostlight_plugin");
    }
    const GhostlightPlugin* plugin = entry();
    if (plugin == nullptr) {
        fail("its ghostlight_plugin returned NULL");
    }
    if (plugin->version != GHOSTLIGHT_PLUGIN_VERSION) {
        fail("it is for version {} of the interface, and this is version {}; build it with this ghostlight_plugin.h",
             plugin->version, GHOSTLIGHT_PLUGIN_VERSION);
    }
    std::vector<Description> descriptions;
    for (const GhostlightNode& node : list_of(plugin->nodes, plugin->node_count, "nodes")) {
        descriptions.push_back(read_node(file, node));
    }
    return descriptions;
}

std::string pack(std::span<const Description> descriptions) {
    graph::ByteWriter writer;
    for (Description description : descriptions) {
        graph::Declaration pins = *description.pins;
        graph::transfer(writer, description.name, description.doc, pins);
    }
    return std::move(writer.bytes);
}

std::vector<Description> unpack(std::string_view bytes) {
    std::vector<Description> descriptions;
    for (graph::ByteReader reader{bytes}; !reader.bytes.empty();) {
        Description& description = descriptions.emplace_back();
        const auto pins = std::make_shared<graph::Declaration>();
        graph::transfer(reader, description.name, description.doc, *pins);
        description.pins = pins;
    }
    return descriptions;
}

} // namespace ghost::nodes::plugins
