#include "engine/outputs/desk.hpp"
#include "engine/outputs/outputs.hpp"
#include "engine/session.hpp"

#include <nlohmann/json.hpp>

/// What an OutputDesk tells about itself.
namespace ghost::engine {
namespace {

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }
Json or_null(Size size) { return size.area() == 0 ? Json() : Json{size.width, size.height}; }

Json switches(const output::Master& master) {
    return {{"fader", master.fader}, {"blackout", master.blackout}, {"freeze", master.freeze}, {"safe", master.safe}};
}

} // namespace

Json to_json(std::span<const output::Display> displays) {
    Json list = Json::array();
    for (const output::Display& display : displays) {
        list.push_back({{"connector", display.connector},
                        {"edid", or_null(display.edid)},
                        {"model", or_null(display.model)},
                        {"position", {display.position.x, display.position.y}},
                        {"size", or_null(display.size)}});
    }
    return list;
}

Json OutputDesk::master_status() const {
    const output::Master manual = master().manual.read().master;
    Json status = switches(manual);
    status.update({{"test_card", manual.test_card},
                   {"pattern", output::patterns.at(manual.pattern)},
                   {"level", master().at(Clock::now()).level()},
                   {"graph", switches(master().graph.read())}});
    return status;
}

Json OutputDesk::venue_status() const {
    if (!venue_) {
        return {};
    }
    return {{"file", venue_->own_file().string()},
            {"revision", venue_->revision()},
            {"edited", venue_->edited()},
            {"journal", journal_.status()}};
}

Json OutputDesk::output_status() const {
    Json outputs = Json::array();
    const std::shared_ptr<const output::Venue> venue = layout();
    for (const output::Output& output : venue ? std::span(venue->outputs) : std::span<const output::Output>()) {
        Placement::Window window{.state = placement_ ? "opening" : "offscreen"};
        if (placement_) {
            const auto found = std::ranges::find(placement_->windows, output.name, &Placement::Window::output);
            window = found != placement_->windows.end() ? *found : window;
        }
        const Size own = output.own_size(session_.show().document().settings().size);
        outputs.push_back({{"name", output.name},
                           {"state", output.enabled ? window.state : "disabled"},
                           {"size", or_null(window.size.area() != 0 ? window.size : own)},
                           {"display", or_null(window.connector)},
                           {"window", window.id != 0 ? Json(window.id) : Json()},
                           {"pictures", shared_.pictures.at(output.number).load()}});
    }
    const auto sent = transmitter_ ? transmitter_->status() : output::dmx::Transmitter::Status();
    return {{"outputs", std::move(outputs)},
            {"displays", placement_ ? to_json(placement_->displays) : Json::array()},
            {"dmx",
             {{"universes", sent.universes},
              {"frames", sent.frames},
              {"packets", sent.packets},
              {"dropped", sent.dropped},
              {"error", or_null(sent.error)}}}};
}

std::vector<std::string> OutputDesk::errors() const {
    if (!venue_) {
        return {};
    }
    std::vector<std::string> errors = missing_sources(*layout(), session_.show().checker().netlist());
    for (const Placement::Window& window :
         placement_ ? std::span(placement_->windows) : std::span<Placement::Window>()) {
        if (window.state == "unplugged" || window.state == "switched off") {
            errors.push_back("the display of the output \"" + window.output + "\" is " + std::string(window.state));
        }
    }
    errors.insert(errors.begin(), {venue_->stale(), transmitter_ ? transmitter_->status().error : ""});
    std::erase(errors, "");
    return errors;
}

} // namespace ghost::engine
