#include "control/learner.hpp"

#include "io/midi/status.hpp"
#include "io/osc/packet.hpp"

#include <algorithm>

namespace ghost::control {

namespace midi = io::midi;

bool Learner::wants_midi() const {
    return std::ranges::any_of(lessons_, [](const auto& entry) { return entry.second.midi; });
}

void Learner::hear(const Events& events) {
    if (!lessons_.empty()) {
        events.for_each([this](const Event& event, std::uint32_t) { hear(event); });
    }
}

void Learner::hear(const Event& event) {
    const std::span bytes = event.midi();
    const bool is_osc = event.kind == Event::Kind::osc && !io::is_osc_pattern(event.name);
    // What ends a note is the tail of something earlier.
    const bool is_midi = event.kind == Event::Kind::midi && !midi::ends_all_notes(bytes) &&
                         (midi::starts_note(bytes) || bytes[0] >= midi::controller);
    const auto waiting = std::ranges::find_if(
        lessons_, [&](const auto& entry) { return (is_osc && entry.second.osc) || (is_midi && entry.second.midi); });
    if (waiting == lessons_.end()) {
        return;
    }
    auto& [wants_midi, wants_osc, deadline, done, found] = waiting->second;
    if (!found) {
        found = is_osc ? Learned{std::string(event.name)} : Learned{std::string(event.name), bytes[0], bytes[1]};
        const bool coarse = is_midi && midi::kind(bytes[0]) == midi::controller && bytes[1] < midi::fine_offset;
        deadline = Clock::now() + std::chrono::milliseconds(coarse ? 50 : 0);
    } else if (is_midi && event.name == found->name && bytes[0] == found->status &&
               midi::kind(bytes[0]) == midi::controller && found->number < midi::fine_offset) {
        found->fine = found->fine || bytes[1] == found->number + midi::fine_offset;
    }
}

Clock::time_point Learner::attend() {
    Clock::time_point next = Clock::time_point::max();
    std::erase_if(lessons_, [&](const auto& entry) {
        const Lesson& lesson = entry.second;
        if (Clock::now() < lesson.deadline) {
            next = std::min(next, lesson.deadline);
            return false;
        }
        lesson.done(lesson.found);
        return true;
    });
    return next;
}

} // namespace ghost::control
