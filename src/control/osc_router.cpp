#include "control/osc_router.hpp"

#include <algorithm>
#include <cmath>

namespace ghost::control {

void OscRouter::claim(std::string_view address, int change) {
    Claims& claims = io::is_osc_pattern(address) ? patterns_ : plain_;
    const auto entry = claims.emplace(address, 0).first;
    entry->second += change;
    if (entry->second == 0) {
        claims.erase(entry);
    }
}

std::string_view OscRouter::route(std::span<const std::byte> packet, Events& events) {
    made_.clear();
    patterns_met_ = 0;
    finite_ = true;
    if (const auto fault = io::read_osc(packet, [this](const auto& message) { route(message); }); !fault.empty()) {
        return fault;
    }
    if (!finite_) {
        return "a number is NaN or infinite";
    }
    if (patterns_met_ > most_patterns) {
        return "it has over 64 patterns";
    }
    if (made_.bytes().size() > most_event_bytes) {
        return "its patterns come to over 8 MiB of values";
    }
    events.add(made_);
    return {};
}

void OscRouter::route(const io::OscMessage& message) {
    finite_ = finite_ && std::ranges::all_of(message.numbers, [](double number) { return std::isfinite(number); });
    const std::string_view address = message.address;
    bool claimed = false;
    const auto add = [&](std::string_view listener, std::string_view name, bool unclaimed = false) {
        if (made_.bytes().size() <= most_event_bytes) {
            made_.add({Event::Kind::osc, topic::osc(listener), name, message.numbers, message.strings, unclaimed});
        }
        claimed = true;
    };
    if (!io::is_osc_pattern(address)) {
        if (plain_.contains(address)) {
            add(address, address);
        }
    } else if (++patterns_met_ <= most_patterns) {
        const std::string_view stem = address.substr(0, std::min(address.find_first_of("*?[{"), address.find("//")));
        for (auto at = plain_.lower_bound(stem); at != plain_.end() && at->first.starts_with(stem); ++at) {
            if (io::osc_matches(address, at->first)) {
                add(at->first, at->first);
            }
        }
    }
    for (const auto& [pattern, count] : patterns_) {
        if (pattern == address || io::osc_matches(pattern, address)) {
            add(pattern, address);
        }
    }
    // A node that an edit has just added claims its address only when it first runs.
    if (!claimed || (!plain_.contains(address) && !io::is_osc_pattern(address))) {
        add(address, address, true);
    }
}

} // namespace ghost::control
