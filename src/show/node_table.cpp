#include "show/node_table.hpp"

#include "base/hash.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace ghost::show {
namespace {

std::uint32_t hash_name(std::string_view name) { return static_cast<std::uint32_t>(hash(name)); }

std::size_t bytes_of(const Entry& entry) { return entry.node.name.size() + entry.text.size(); }

} // namespace

std::optional<std::size_t> NodeTable::find(std::string_view name) const {
    const std::uint32_t hash = hash_name(name);
    const std::vector<Slot>& slots = *slots_;
    const std::size_t mask = slots.size() - 1;
    for (std::size_t slot = hash & mask; slots[slot].place != nowhere; slot = (slot + 1) & mask) {
        if (const Place place = slots[slot].place; slots[slot].hash == hash && at(place).node.name == name) {
            return firsts_[place / page_size] + (place % page_size);
        }
    }
    return std::nullopt;
}

void NodeTable::append(Entry&& entry, const std::shared_ptr<std::pmr::memory_resource>& arena) {
    if (size_ % page_size == 0) {
        // The deleter holds the arena, and so keeps it for as long as any snapshot has the page.
        Page* page = new (arena->allocate(sizeof(Page), alignof(Page))) Page;
        add_page(order_.size(), size_, {page, [arena](Page* unused) { unused->~Page(); }});
    }
    entry.hash = hash_name(entry.node.name);
    bytes_ += bytes_of(entry);
    ++size_;
    Page& page = *pages_.back();
    page.entries[page.count++] = std::move(entry);
}

bool NodeTable::index_names() {
    std::vector<Slot> slots(std::bit_ceil((size_ * 2) + 8));
    const std::size_t mask = slots.size() - 1;
    for (const std::uint32_t number : order_) {
        const Page& page = *pages_[number];
        for (const Entry& entry : std::span(page.entries).first(page.count)) {
            __builtin_prefetch(&slots[entry.hash & mask]);
        }
        for (std::uint32_t offset = 0; offset < page.count; ++offset) {
            const Entry& entry = page.entries[offset];
            std::size_t slot = entry.hash & mask;
            for (; slots[slot].place != nowhere; slot = (slot + 1) & mask) {
                if (slots[slot].hash == entry.hash && at(slots[slot].place).node.name == entry.node.name) {
                    return false;
                }
            }
            slots[slot] = {entry.hash, (number * page_size) + offset};
        }
    }
    slots_ = std::make_shared<std::vector<Slot>>(std::move(slots));
    return true;
}

void NodeTable::insert(std::size_t index, Entry entry) {
    if (size_ * 4 >= slots_->size() * 3) {
        index_names();
    }
    make_room(index);
    const std::uint32_t number = order_[rank_of(index)];
    const auto place = static_cast<Place>((std::size_t{number} * page_size) + index - firsts_[number]);
    for (Place gap = (number * page_size) + own(pages_[number]).count++; gap > place; --gap) {
        move(gap - 1, gap);
    }
    entry.hash = hash_name(entry.node.name);
    own(slots_)[slot_of(entry.hash, nowhere)] = {entry.hash, place};
    bytes_ += bytes_of(entry);
    ++size_;
    own_at(place) = std::move(entry);
    shift_pages_after(number, 1);
}

Entry NodeTable::erase(std::size_t index) {
    const std::size_t rank = rank_of(index);
    const std::uint32_t number = order_[rank];
    const Place place = place_of(index);
    Entry erased = std::move(own_at(place));
    forget(slot_of(erased.hash, place));
    const Place last = (number * page_size) + --pages_[number]->count;
    for (Place gap = place; gap < last; ++gap) {
        move(gap + 1, gap);
    }
    bytes_ -= bytes_of(erased);
    --size_;
    shift_pages_after(number, ~0U);
    if (pages_[number]->count == 0) {
        pages_[number].reset();
        free_numbers_.push_back(number);
        order_.erase(order_.begin() + static_cast<std::ptrdiff_t>(rank));
    }
    return erased;
}

Entry NodeTable::exchange(std::size_t index, Entry entry) {
    Entry& held = own_at(place_of(index));
    entry.hash = held.hash;
    bytes_ += bytes_of(entry) - bytes_of(held);
    return std::exchange(held, std::move(entry));
}

/// The last page that starts at or before `index`.
std::size_t NodeTable::rank_of(std::size_t index) const {
    // Right whenever the pages before are full, as they are in a show just read.
    const std::size_t least = index / page_size;
    if (least + 1 >= order_.size() || firsts_[order_[least + 1]] > index) {
        return std::min(least, order_.size() - 1);
    }
    const auto after = std::ranges::upper_bound(order_, index, {}, [&](std::uint32_t page) { return firsts_[page]; });
    return after - order_.begin() - 1;
}

NodeTable::Place NodeTable::place_of(std::size_t index) const {
    const std::uint32_t number = order_[rank_of(index)];
    return (number * page_size) + static_cast<Place>(index) - firsts_[number];
}

std::uint32_t NodeTable::add_page(std::size_t rank, std::size_t first, std::shared_ptr<Page> page) {
    if (free_numbers_.empty()) {
        free_numbers_.push_back(static_cast<std::uint32_t>(pages_.size()));
        pages_.emplace_back();
        firsts_.emplace_back();
    }
    const std::uint32_t number = free_numbers_.back();
    free_numbers_.pop_back();
    pages_[number] = std::move(page);
    firsts_[number] = static_cast<std::uint32_t>(first);
    order_.insert(order_.begin() + static_cast<std::ptrdiff_t>(rank), number);
    return number;
}

/// Sees to it that the page where a node would go in at `index` is not full.
void NodeTable::make_room(std::size_t index) {
    if (order_.empty()) {
        add_page(0, 0, std::make_shared<Page>());
    }
    const std::size_t rank = rank_of(index);
    const std::uint32_t full = order_[rank];
    if (pages_[full]->count < page_size) {
        return;
    }
    const std::uint32_t kept = index == size_ ? page_size : page_size / 2;
    const std::uint32_t added = add_page(rank + 1, firsts_[full] + kept, std::make_shared<Page>());
    for (std::uint32_t offset = kept; offset < page_size; ++offset) {
        move((full * page_size) + offset, (added * page_size) + pages_[added]->count++);
        --pages_[full]->count;
    }
}

void NodeTable::move(Place from, Place to) {
    Entry& entry = own_at(from);
    own(slots_)[slot_of(entry.hash, from)].place = to;
    own_at(to) = std::move(entry);
}

void NodeTable::shift_pages_after(std::uint32_t page, std::uint32_t step) {
    const std::uint32_t start = firsts_[page];
    for (std::uint32_t& first : firsts_) {
        first += first > start ? step : 0;
    }
}

std::size_t NodeTable::slot_of(std::uint32_t hash, Place place) const {
    const std::size_t mask = slots_->size() - 1;
    std::size_t slot = hash & mask;
    while ((*slots_)[slot].place != place) {
        slot = (slot + 1) & mask;
    }
    return slot;
}

/// Empties a slot and closes the gap behind it (Knuth's algorithm R), so that no tombstones build up.
void NodeTable::forget(std::size_t slot) {
    std::vector<Slot>& slots = own(slots_);
    const std::size_t mask = slots.size() - 1;
    for (std::size_t next = (slot + 1) & mask; slots[next].place != nowhere; next = (next + 1) & mask) {
        if (((next - slots[next].hash) & mask) >= ((next - slot) & mask)) {
            slots[slot] = slots[next];
            slot = next;
        }
    }
    slots[slot] = {};
}

} // namespace ghost::show
