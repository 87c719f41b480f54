#include "engine/outputs/outputs.hpp"

#include "graph/element.hpp"

#include <fmt/format.h>

#include <ranges>

namespace ghost::engine {
namespace {

/// Throws Error unless it is an image.
std::uint32_t find_image(const graph::Netlist& netlist, std::string_view source) {
    const std::uint32_t value = netlist.find_output(source);
    if (const graph::Type type = netlist.values[value].type; type != graph::Type::image) {
        fail("\"{}\" is of type {}, and not an image", source, graph::name(type));
    }
    return value;
}

} // namespace

PreparedVenue::PreparedVenue(output::Venue read)
    : venue(std::move(read)), spots(std::make_shared<output::dmx::Spots>(venue)) {
    for (const output::Output& output : venue.outputs) {
        if (output.enabled) {
            calibrations.push_back(std::make_shared<output::Calibration>(output));
        }
    }
}

std::vector<std::string> missing_sources(const output::Venue& venue, const graph::Netlist& netlist) {
    std::vector<std::string> missing;
    const auto check = [&](std::string_view kind, const auto& user) {
        try {
            if (!user.source.empty()) {
                find_image(netlist, user.source);
            }
        } catch (const Error& error) {
            missing.push_back(fmt::format("the {} \"{}\" has no source: {}", kind, user.name, error.what()));
        }
    };
    for (const output::Output& output : venue.outputs | std::views::filter(&output::Output::enabled)) {
        check("output", output);
    }
    for (const output::Fixture& fixture : venue.fixtures) {
        check("fixture", fixture);
    }
    return missing;
}

Outputs::Outputs(Engine& engine, SharedMemory* frozen)
    : engine_(engine), venue_(std::make_shared<PreparedVenue>(output::Venue())), sources_(engine.images(), frozen) {
    ports_.try_emplace("", engine.gpu());
    engine_.on_evaluated = [this] { read_graph(); };
}

Outputs::~Outputs() { engine_.on_evaluated = nullptr; }

void Outputs::set_venue(std::shared_ptr<const PreparedVenue> venue) {
    venue_ = std::move(venue);
    sources_.want(venue_->venue.sources());
    aimed_for_ = 0;
    std::ranges::for_each(ports_ | std::views::values, [](Port& port) { port.settings = nullptr; });
    for (const auto& calibration : venue_->calibrations) {
        const output::Output& settings = calibration->output();
        Port& port = ports_.try_emplace(settings.name, engine_.gpu()).first->second;
        port.projector.calibrate(calibration);
        port.settings = &settings;
        port.source = &sources_.find(settings.source);
    }
    std::erase_if(ports_, [](const auto& entry) { return entry.second.settings == nullptr && !entry.first.empty(); });
}

void Outputs::look_up() {
    const graph::Netlist& netlist = engine_.evaluator().netlist();
    for (output::Sources::Source& source : sources_.all()) {
        try {
            source.value = source.name.empty() ? netlist.output : find_image(netlist, source.name);
        } catch (const Error&) { // The keeper tells of it.
            source.value = graph::none;
        }
    }
    masters_.clear();
    for (const graph::Netlist::Node& node : netlist.nodes) {
        if (node.type->name == "output.master") {
            masters_.push_back(node.first_output);
        }
    }
}

void Outputs::read_graph() {
    if (std::exchange(aimed_for_, engine_.programs()) != engine_.programs()) {
        look_up();
    }
    for (output::Sources::Source& source : sources_.all()) {
        source.tap.aim(engine_.wire(source.value));
    }
    graph_master_ = {};
    for (const std::uint32_t first : masters_) {
        const auto read = [&]<typename T>(std::uint32_t pin, T otherwise) {
            const graph::View view = engine_.evaluator().read(first + pin);
            return view.count == 0 ? otherwise : graph::load<T>(view.words);
        };
        graph_master_ = graph_master_.with({read(0, 1.0), read(1, false), read(2, false), read(3, false)});
    }
}

Outputs::Port* Outputs::find(std::string_view name) {
    const auto found = ports_.find(name);
    return found == ports_.end() ? nullptr : &found->second;
}

void Outputs::forget() {
    sources_.forget();
    std::ranges::for_each(ports_ | std::views::values, [](Port& port) { port.projector.forget(); });
}

void Outputs::follow(const output::Master& master) {
    master_ = master;
    sources_.follow(master, picture_size());
}

std::optional<output::Feed> Outputs::feed(const Port& port) {
    if (master_.blackout) { // Not for fixtures: the keeper darkens those, and needs their colours for afterwards.
        return output::Feed{.canvas = picture_size()};
    }
    return sources_.feed(port.source, port.settings != nullptr && port.settings->test_card);
}

gpu::Image Outputs::draw(std::string_view name, std::optional<Size> size) {
    Port* port = find(name);
    if (port == nullptr) {
        fail("the output \"{}\" is not enabled", venue_->venue.output(name).name);
    }
    const output::Feed fed = feed(*port).value_or(output::Feed{.canvas = picture_size()});
    if (port->settings == nullptr) {
        return port->projector.draw(fed, level(), fed.canvas);
    }
    const auto held = port->source->tap.held();
    const Size canvas = held && held->image ? held->size : picture_size();
    return port->projector.draw(fed, level(), size.value_or(port->settings->own_size(canvas)));
}

} // namespace ghost::engine
