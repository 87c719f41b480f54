#include "nodes/control/family.hpp"

#include "io/midi/bridge.hpp"
#include "nodes/control/control.hpp"
#include "nodes/services.hpp"

namespace ghost::nodes {

void add_control(graph::Registry& registry) {
    using namespace controls;
    for (const auto add : {add_desk, add_midi_controllers, add_midi_notes, add_midi_outputs, add_osc}) {
        add(registry);
    }
}

namespace controls {

Listener::Listener(const Context& context) : ear(*context.services->control, context.key) {}

Speaker::Speaker(const Context& context) : Listener(context), mouth(*context.services->control) {}

Listener& hear_midi(const Context& context, Text port) {
    auto& listener = context.local<Listener>(context);
    listener.ear.claim().set(Event::Kind::hear_midi, port);
    listener.topics.clear();
    return listener;
}

bool is_from(const Event& event, Text port) { return io::port_matches(port, event.name); }

} // namespace controls
} // namespace ghost::nodes
