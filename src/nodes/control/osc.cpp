#include "base/error.hpp"
#include "base/hash.hpp"
#include "graph/outside_text.hpp"
#include "io/osc/packet.hpp"
#include "nodes/control/family.hpp"

namespace ghost::nodes::controls {
namespace {

constexpr Pin address_pin = string("address").doc("Such as /mixer/fader1, or a pattern such as /pad/*");

enum class Sending : std::uint8_t { change, trigger };
constexpr auto sending_names = std::to_array<std::string_view>({"change", "trigger"});
constexpr auto type_names = std::to_array<std::string_view>({"float", "int", "double", "int64", "boolean"});
constexpr std::string_view type_tags = "fidhT";

void check_address(Text address) {
    if (!address.empty() && (!address.starts_with('/') || address.contains('\0'))) {
        fail("an OSC address starts with a slash and has no NUL, unlike \"{:.80}\"", address);
    }
    if (address.size() > io::most_osc_address_bytes) {
        fail("the address is over the limit of {} bytes", io::most_osc_address_bytes);
    }
}

/// Calls `visit(event)` for each of this frame's messages to the address.
void hear_osc(const Context& context, Text address, auto&& visit) {
    check_address(address);
    control::Ear& ear = context.local<Listener>(context).ear;
    const Topic heard = topic::osc(address);
    ear.claim().set(Event::Kind::hear_osc, address);
    ear.tune({&heard, 1});
    ear.service().for_each(heard, 0, visit);
}

/// The state is the `value` pin as a Given, then the numbers of the last message that had any.
void run_osc_in(Context& context, Text address, Range range, double value, Out<double> out, Out<bool> received,
                Out<bool> pressed, Out<Vec4> vector) {
    std::span state = context.states<double>(std::max<std::size_t>(context.state_bytes->size() / sizeof(double), 1));
    if (std::bit_cast<Given>(std::exchange(state[0], value)).change(value)) {
        state = context.states<double>(1);
    }
    bool any = false;
    bool press = false;
    hear_osc(context, address, [&](const Event& event) {
        any = true;
        press = press || event.numbers.empty() || event.numbers[0] != 0;
        if (!event.numbers.empty()) {
            state = context.states<double>(1 + event.numbers.size());
            std::ranges::copy(event.numbers, state.begin() + 1);
        }
    });
    const auto element = [&](std::size_t index) { return state.size() == 1 ? value : range.at(state[1 + index]); };
    const std::size_t count = std::max<std::size_t>(state.size() - 1, 1);
    out.fill(static_cast<Integer>(count), element);
    received.push(any);
    pressed.push(press);
    const auto component = [&](std::size_t index, double absent) { return index < count ? element(index) : absent; };
    vector.push({element(0), component(1, 0), component(2, 0), component(3, 1)});
}

/// The state is the last message's address and strings, each ending in a NUL.
void run_osc_text(Context& context, Text address, Text initial, Out<Text> out, Out<bool> received, Out<Text> from) {
    Bytes& state = *context.state_bytes;
    bool any = false;
    hear_osc(context, address, [&](const Event& event) {
        any = true;
        if (!event.text.empty()) {
            state.assign_range(std::as_bytes(std::span(event.name)));
            state.push_back({});
            state.append_range(std::as_bytes(std::span(event.text)));
        }
    });
    Text rest(reinterpret_cast<const char*>(state.data()), state.size());
    const auto next = [&rest] {
        const Text string = rest.substr(0, rest.find('\0'));
        rest.remove_prefix(std::min(string.size() + 1, rest.size()));
        return string;
    };
    from.push(next());
    for (out.push(state.empty() ? initial : next()); !rest.empty();) {
        out.push(next());
    }
    received.push(any);
}

struct Sent {
    std::uint64_t message; ///< Its hash, with its destination's.
    std::uint64_t count;
};

} // namespace

void add_osc(Registry& registry) {
    registry.add(
        node("osc.in", R"(The numbers of the last OSC message to an address. The show needs an "osc" setting.)",
             {address_pin, number("low").doc("What 0 gives"), number("high", 1).doc("What 1 gives"), value_pin},
             {number("out").doc("One element for each number, true or false"), trigger("received"),
              trigger("pressed").doc("As a button: a message came that does not start with 0 or false"),
              vec4("vector").doc("The first four as one vector or colour, filled up from 0, 0, 0, 1")},
             [](Context& context, Text address, double low, double high, double value, Out<double> out,
                Out<bool> received, Out<bool> pressed, Out<Vec4> vector) {
                 run_osc_in(context, address, {low, high}, value, out, received, pressed, vector);
             }));
    registry.add(node(outside_text, "The strings of the last OSC message to an address. They can never name a file.",
                      {address_pin, string("initial").doc("Until a message comes")},
                      {string("out"), trigger("received"), string("address").doc("Which one it was, for a pattern")},
                      [](Context& context, Text address, Text initial, Out<Text> out, Out<bool> received,
                         Out<Text> from) { run_osc_text(context, address, initial, out, received, from); }));
    registry.add(node(
        "osc.out", "Sends an OSC message over UDP.",
        {string("address").doc("Nothing is sent while it is empty"),
         number("x").may_be_empty().doc("The arguments; [] for none"),
         string("text").doc("Goes before them, unless empty"), choice("type", type_names),
         string("host", "127.0.0.1").doc("An address or a name"), integer("port", 9001).limit(1, 65535),
         choice("when", sending_names).doc("On the first frame and at each change, or only when send fires"),
         trigger("send")},
        {trigger("sent")},
        [](Context& context, Sent& sent, Text address, In<double> x, Text text, Integer type, Text host, Integer port,
           Sending when, bool send) {
            check_address(address);
            const std::span numbers(x.view().words, x.size());
            const char tag = type_tags[type];
            constexpr std::size_t most_padding = 16;
            if (address.size() + text.size() + (numbers.size() * (tag == 'd' || tag == 'h' ? 9 : 5)) + most_padding >
                io::most_osc_packet_bytes) {
                fail("the message is over the {} bytes that UDP carries", io::most_osc_packet_bytes);
            }
            if (port < 1 || port > UINT16_MAX) {
                fail("there is no port {}", port);
            }
            auto& speaker = context.local<Speaker>(context);
            speaker.text.assign(1, tag).append(text).append(text.empty() ? 0 : 1, '\0');
            const std::uint64_t message =
                hash(std::as_bytes(numbers), hash(speaker.text, hash(address, hash(host, port))));
            const bool changed = std::exchange(sent.message, message) != message;
            const bool sending = !address.empty() && (send || (changed && when == Sending::change));
            speaker.mouth.begin(context.held, Event::Kind::reach_osc, address.empty() ? "" : host,
                                static_cast<int>(port));
            if (sending) {
                speaker.mouth.say_osc(address, numbers, speaker.text);
                ++sent.count;
            }
            return sending;
        }));
}

} // namespace ghost::nodes::controls
