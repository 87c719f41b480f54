#include "guard/hitch.hpp"

namespace ghost::guard {

void HitchRing::add(Hitch hitch) {
    hitch.serial = ++added_;
    while (true) {
        Slot* oldest = nullptr;
        std::uint64_t oldest_tag = UINT64_MAX;
        for (Slot& slot : slots_) {
            if (const std::uint64_t tag = slot.tag; tag % 2 == 0 && tag < oldest_tag) {
                oldest = &slot;
                oldest_tag = tag;
            }
        }
        if (oldest == nullptr) {
            ++dropped_;
            return;
        }
        if (oldest->tag.compare_exchange_strong(oldest_tag, 0)) { // Unless it has just been pinned.
            oldest->hitch.post(hitch);
            oldest->tag = hitch.serial * 2;
            return;
        }
    }
}

std::vector<HitchRing::Entry> HitchRing::list() const {
    std::vector<Entry> entries;
    for (const Slot& slot : slots_) {
        const std::uint64_t tag = slot.tag;
        if (const Hitch hitch = slot.hitch.read(); tag != 0 && hitch.serial == tag / 2) {
            entries.push_back({hitch, tag % 2 == 1});
        }
    }
    std::ranges::sort(entries, {}, [](const Entry& entry) { return entry.hitch.serial; });
    return entries;
}

std::optional<Hitch> HitchRing::pin_latest() {
    while (true) {
        Slot& latest = *std::ranges::max_element(slots_, {}, [](const Slot& slot) { return slot.tag.load(); });
        std::uint64_t tag = latest.tag;
        if (tag != 0 && latest.tag.compare_exchange_strong(tag, tag | 1)) {
            return latest.hitch.read();
        }
        if (std::ranges::all_of(slots_, [](const Slot& slot) { return slot.tag == 0; })) {
            return std::nullopt;
        }
    }
}

void HitchRing::unpin_all() {
    for (Slot& slot : slots_) {
        slot.tag &= ~std::uint64_t{1};
    }
}

} // namespace ghost::guard
