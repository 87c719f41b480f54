#include "control/memo.hpp"

#include "control/inbox.hpp"

#include <algorithm>

namespace ghost::control {

struct Memo::Shared {
    struct Slot {
        std::atomic<std::int64_t> frames_run; ///< 0 unless the rest is whole.
        Desk desk;
        std::size_t bytes;
    };

    bool isolated;
    std::array<Slot, 2> slots;

    std::size_t newer() const { return slots[1].frames_run > slots[0].frames_run ? 1 : 0; }
};

bool& Memo::isolated() { return memory_.as<Shared>().isolated; }

std::span<std::byte> Memo::room(std::size_t slot, std::size_t bytes) {
    return memory_.map(sizeof(Shared) + (2 * Inbox::most_bytes))
        .subspan(sizeof(Shared) + (slot * Inbox::most_bytes), bytes);
}

void Memo::save(const Service& service, std::int64_t frames_run) {
    const std::span events = service.events().bytes();
    const std::size_t older = 1 - memory_.as<Shared>().newer();
    const std::span bytes = room(older, events.size()); // First, as it may move the memory.
    Shared::Slot& slot = memory_.as<Shared>().slots[older];
    slot.frames_run = 0;
    slot.desk = service.desk();
    slot.bytes = events.size();
    std::ranges::copy(events, bytes.begin());
    slot.frames_run = frames_run;
}

void Memo::restore(Service& service, std::int64_t frames_run) {
    auto& shared = memory_.as<Shared>();
    for (Shared::Slot& slot : shared.slots) {
        slot.frames_run = slot.frames_run > frames_run ? 0 : slot.frames_run.load();
    }
    const std::size_t newer = shared.newer();
    const Shared::Slot& slot = shared.slots[newer];
    Desk desk = slot.frames_run == 0 ? Desk{} : slot.desk;
    Events events;
    if (slot.frames_run == frames_run && frames_run != 0) {
        events.assign(room(newer, slot.bytes));
    } else {
        desk.settle();
    }
    service.restore(desk, std::move(events));
}

} // namespace ghost::control
