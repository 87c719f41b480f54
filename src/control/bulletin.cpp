#include "control/bulletin.hpp"

#include "base/log.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

namespace ghost::control {

void Bulletin::change(const std::function<void(Facts&)>& edit) {
    const std::scoped_lock lock(mutex_);
    edit(facts_);
}

Bulletin::Facts Bulletin::facts() const {
    const std::scoped_lock lock(mutex_);
    return facts_;
}

void Bulletin::set_ports(bool input, const std::string& name, const io::MidiPorts* ports) {
    const std::scoped_lock lock(mutex_);
    auto& all = input ? facts_.midi_inputs : facts_.midi_outputs;
    if (ports == nullptr) {
        all.erase(name);
        return;
    }
    io::MidiPorts& known = all[name];
    const std::string_view direction = input ? "input" : "output";
    if (ports->known && (!known.known || known.connected != ports->connected)) {
        if (!ports->connected.empty()) {
            log::info("MIDI {} \"{}\" is {}", direction, name, fmt::join(ports->connected, ", "));
        } else if (!name.empty()) {
            log::warning("waiting for a MIDI {} with \"{}\" in its name; there are {}{}", direction, name,
                         ports->others.empty() ? "none" : "", fmt::join(ports->others, ", "));
        }
    }
    known = *ports;
}

void Bulletin::set_problem(std::uint64_t subject, std::string message) {
    const std::scoped_lock lock(mutex_);
    const auto known = problems_.find(subject);
    if (known == problems_.end() ? message.empty() : known->second == message) {
        return;
    }
    if (message.empty()) {
        problems_.erase(known);
    } else {
        problems_[subject] = std::move(message);
    }
    ++version_;
    wake_();
}

std::set<std::string> Bulletin::problems() const {
    const std::scoped_lock lock(mutex_);
    return {std::from_range, problems_ | std::views::values};
}

} // namespace ghost::control
