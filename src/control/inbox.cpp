#include "control/inbox.hpp"

#include <ranges>
#include <unordered_map>

namespace ghost::control {

void Inbox::add(const Events& events) {
    const std::scoped_lock lock(mutex_);
    if (count_ > whole_events + (2 * count_kept_) ||
        events_.bytes().size() > std::min(whole_bytes + (2 * bytes_kept_), most_bytes / 2)) {
        thin();
    }
    const bool fits = events_.bytes().size() + events.bytes().size() <= most_bytes;
    events.for_each([&](const Event&, std::uint32_t) { fits ? ++count_ : ++thinned_; });
    if (fits) {
        events_.add(events);
    }
}

void Inbox::thin() {
    constexpr std::size_t newest_events = 128; // Of any control, and of those that no node hears.
    constexpr std::size_t newest_bytes = 128 << 10;
    std::vector<std::uint32_t> places;
    events_.for_each([&](const Event&, std::uint32_t place) { places.push_back(place); });
    std::vector<std::uint32_t> kept;
    std::unordered_map<Topic, int> later;
    std::size_t end = events_.bytes().size();
    std::size_t bytes = 0;
    for (const std::uint32_t place : places | std::views::reverse) {
        const Event event = events_.at(place);
        const std::size_t size = end - (place * sizeof(double));
        end -= size;
        if ((!event.unclaimed && ++later[event.topic] <= 2 && bytes < most_bytes / 4) ||
            (kept.size() < newest_events && bytes < newest_bytes)) {
            kept.push_back(place);
            bytes += size;
        }
    }
    Events thinner;
    for (const std::uint32_t place : kept | std::views::reverse) {
        thinner.add(events_.at(place));
    }
    events_ = std::move(thinner);
    thinned_ += count_ - kept.size();
    count_ = count_kept_ = kept.size();
    bytes_kept_ = bytes;
}

void Inbox::take(Events& events, Clock::time_point deadline) {
    events.clear();
    if (const std::unique_lock lock(mutex_, deadline); lock) {
        std::swap(events, events_);
        count_ = count_kept_ = bytes_kept_ = 0;
    }
}

} // namespace ghost::control
