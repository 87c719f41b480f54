#include "control/service.hpp"

#include "control/mouth.hpp"
#include "graph/evaluator.hpp"
#include "io/midi/status.hpp"

#include <algorithm>
#include <utility>

namespace ghost::control {

namespace midi = io::midi;
using Kind = Event::Kind;

std::span<const Service::Entry> Service::find(Topic topic) const {
    return std::ranges::equal_range(index_, topic, {}, &Entry::first);
}

std::span<const std::byte> Service::stream(std::string_view name, std::span<const std::byte> live) {
    if (mode_ == Mode::recording && !live.empty()) {
        streams_.add(
            {Kind::stream, topic::stream(name), name, {}, {reinterpret_cast<const char*>(live.data()), live.size()}});
    }
    if (mode_ != Mode::replay) {
        return live;
    }
    const std::span recorded = find(topic::stream(name));
    return std::as_bytes(std::span(recorded.empty() ? std::string_view() : events_.at(recorded.back().second).text));
}

void Service::deliver(Events& events) {
    if (!events_.empty()) {
        desk_.settle();
    }
    std::swap(events_, events);
    events_.for_each([this](const Event& event, std::uint32_t) { desk_.apply(event); });
    std::swap(index_, last_index_);
    index_all();
}

void Service::restore(const Desk& desk, Events events) {
    desk_ = desk;
    events_ = std::move(events);
    index_all();
}

void Service::index_all() {
    index_.clear();
    events_.for_each([this](const Event& event, std::uint32_t place) { index(event, place); });
    std::ranges::sort(index_);
}

void Service::index(const Event& event, std::uint32_t place) {
    const auto add = [&](Topic topic) { index_.emplace_back(topic, place); };
    if (event.kind == Kind::midi) {
        const std::span bytes = event.midi();
        const std::uint8_t kind = midi::kind(bytes[0]) < midi::controller ? midi::note_on : midi::kind(bytes[0]);
        for (const int channel : {0, midi::channel(bytes[0])}) {
            if (kind <= midi::controller) {
                add(topic::midi(kind, channel, bytes[1]));
            }
            if (kind != midi::controller) {
                add(topic::midi(kind, channel));
            }
        }
        if (midi::ends_all_notes(bytes)) {
            add(topic::midi_silence);
        }
    } else if (event.kind == Kind::port) {
        add(topic::midi_ports);
        add(topic::midi_silence);
    } else if (event.kind == Kind::key) {
        add(topic::key(static_cast<std::uint8_t>(event.numbers[0])));
        add(topic::any_key);
    } else {
        add(event.kind == Kind::osc || event.kind == Kind::stream ? event.topic : topic::mouse);
    }
}

void Service::wake(graph::Evaluator& evaluator) {
    for (const std::vector<Entry>* entries : {&last_index_, &index_}) {
        for (Topic last = 0; const auto& [topic, place] : *entries) {
            if (std::exchange(last, topic) == topic) {
                continue;
            }
            for (auto at = listeners_.lower_bound({topic, 0}); at != listeners_.end() && at->first == topic; ++at) {
                evaluator.wake(at->second);
            }
        }
    }
}

void Service::gather() {
    for (Mouth* mouth : speaking_) {
        mouth->flush();
    }
    speaking_.clear();
}

} // namespace ghost::control
