#include "base/fit.hpp"
#include "control/live.hpp"
#include "engine/control/commands.hpp"
#include "engine/host.hpp"
#include "io/midi/status.hpp"
#include "show/json_text.hpp"

#include <algorithm>
#include <cmath>

namespace ghost::engine {
namespace {

namespace text = show::json;
using control::Event;
using control::Events;

/// A list of so many numbers, each within the bounds.
std::vector<double> numbers(const Call& call, std::string_view name, std::size_t count, double least, double most) {
    std::vector<double> all;
    for (const text::Member& member : text::members(call.json(name))) {
        all.push_back(text::number(member.value).value_or(NAN));
    }
    if (all.size() != count || !std::ranges::all_of(all, [&](double each) { return each >= least && each <= most; })) {
        fail("\"{}\" must be {} numbers from {} to {}, not {}", name, count, least, most,
             text::excerpt(call.json(name)));
    }
    return all;
}

std::string osc_packet(const std::string& address, const Call& call) {
    std::vector<double> values;
    std::string strings;
    for (const auto& [key, value] : text::members(call.json("values"))) {
        if (text::is_string(value)) {
            strings.append(text::unquote(value)).push_back('\0');
        } else if (const auto number = value == "true" ? 1 : (value == "false" ? 0 : text::number(value))) {
            values.push_back(*number);
        } else {
            fail("\"values\" takes numbers, booleans and strings, not {}", text::excerpt(value));
        }
    }
    const std::string packet = io::write_osc({address, values, strings}, 'd');
    if (packet.size() > io::most_osc_packet_bytes ||
        !io::read_osc(std::as_bytes(std::span(packet)), [](auto&) {}).empty()) {
        fail("an OSC address starts with a slash and has at most {} bytes, and a message at most {}",
             io::most_osc_address_bytes, io::most_osc_packet_bytes);
    }
    return packet;
}

Events midi_events(const Call& call) {
    const std::vector<double> given = numbers(call, "midi", text::members(call.json("midi")).size(), 0, 255);
    std::vector<std::uint8_t> bytes(given.size());
    std::ranges::transform(given, bytes.begin(), [](double byte) { return static_cast<std::uint8_t>(byte); });
    if (!io::midi::is_voice(bytes) || !std::ranges::equal(given, bytes)) {
        fail("\"midi\" must be one channel message, such as [144, 60, 100], not {}", text::excerpt(call.json("midi")));
    }
    Events events;
    events.add(control::midi_event(call.string("port").value_or(""), bytes));
    return events;
}

void add_pointer(Events& events, const Call& call, Size picture) {
    constexpr double far = 1e6;
    std::vector<double> place = numbers(call, "mouse", 2, -far, far);
    if (!call.json("window").empty()) {
        const std::vector<double> window = numbers(call, "window", 2, 1, far);
        const Size shown =
            fit_inside(picture, {static_cast<std::uint32_t>(window[0]), static_cast<std::uint32_t>(window[1])});
        place = {0.5 + ((place[0] - (window[0] / 2)) / shown.width),
                 0.5 + ((place[1] - (window[1] / 2)) / shown.height)};
    }
    place.push_back(static_cast<double>(picture.width) / picture.height);
    events.add({Event::Kind::pointer, control::topic::mouse, {}, place});
}

Events desk_events(const Call& call, Size picture) {
    Events events;
    const auto add_switch = [&](Event::Kind kind, std::uint8_t code) {
        for (const bool down : {true, false}) {
            if (call.json("down").empty() || call.flag("down") == down) {
                events.add({kind,
                            (control::topic::key(code) << 8) + std::to_underlying(kind),
                            {},
                            std::array{static_cast<double>(code), down ? 1.0 : 0.0}});
            }
        }
    };
    if (!call.json("mouse").empty()) {
        add_pointer(events, call, picture);
    }
    if (const auto button = call.string("button")) {
        constexpr std::array<std::string_view, 3> names{"left", "middle", "right"};
        if (!std::ranges::contains(names, *button)) {
            fail("there is no button \"{:.80}\"; there are left, middle and right", *button);
        }
        add_switch(Event::Kind::button, static_cast<std::uint8_t>(std::ranges::find(names, *button) - names.begin()));
    }
    if (const auto key = call.string("key")) {
        add_switch(Event::Kind::key, control::key_code(*key));
    }
    if (const auto notches = call.number("wheel")) {
        events.add({Event::Kind::wheel, 0, {}, {&*notches, 1}});
    }
    return events;
}

} // namespace

std::optional<Reply> inject_input(Host& host, const Call& call) {
    // All is checked before any is sent.
    const auto packet =
        call.string("osc").transform([&](const std::string& address) { return osc_packet(address, call); });
    const Events midi = call.json("midi").empty() ? Events() : midi_events(call);
    const Events desk = desk_events(call, host.picture_size());
    if (!packet && midi.empty() && desk.empty()) {
        fail("control_input needs one of osc, midi, key, button, mouse and wheel");
    }
    control::Live& live = host.controls();
    if (packet) {
        live.receiver().inject_osc(*packet);
    }
    if (!midi.empty()) {
        live.receiver().inject_midi(midi);
    }
    if (!desk.empty()) {
        live.inbox().add(desk);
    }
    return host.position();
}

} // namespace ghost::engine
