#pragma once

#include "show/node.hpp"
#include "show/problem.hpp"

#include <array>
#include <atomic>
#include <memory>
#include <memory_resource>
#include <optional>
#include <vector>

namespace ghost::show {

struct Storage;

/// A node's JSON text beside its parsed form.
struct Entry {
    Node node;
    std::string_view text;
    const std::vector<Problem>* problems = nullptr;
    std::shared_ptr<const Storage> storage; ///< Behind the views; null if they are into the document's.
    std::uint32_t hash = 0;                 ///< Of the name. The table sets it.
};

/// Copy on write: what `shared` points to, after giving it a copy of its own if a snapshot holds it too.
template <typename Shared>
Shared& own(std::shared_ptr<Shared>& shared) {
    if (shared.use_count() > 1) {
        shared = std::make_shared<Shared>(*shared);
    }
    std::atomic_thread_fence(std::memory_order_acquire); // Another thread may have only just let go of it.
    return *shared;
}

/// A show's nodes, by position and by name. They sit in small pages, so that an edit anywhere moves few of them and a
/// copy of the table shares the pages that neither side changes.
class NodeTable {
public:
    std::size_t size() const { return size_; }
    /// Of the nodes' names and text.
    std::size_t bytes() const { return bytes_; }
    const Entry& operator[](std::size_t index) const { return at(place_of(index)); }
    std::optional<std::size_t> find(std::string_view name) const;

    /// For filling a new table: append everything, with pages from `arena`, then index it once. That returns false if
    /// two names are the same.
    void append(Entry&& entry, const std::shared_ptr<std::pmr::memory_resource>& arena);
    bool index_names();

    /// The name must be new.
    void insert(std::size_t index, Entry entry);
    Entry erase(std::size_t index);
    /// The name must be the same. Returns the entry that was there.
    Entry exchange(std::size_t index, Entry entry);

private:
    using Place = std::uint32_t; ///< A page's number times `page_size`, plus a position in the page.
    static constexpr std::uint32_t page_size = 64;
    static constexpr Place nowhere = ~Place{0};

    struct Page {
        std::array<Entry, page_size> entries;
        std::uint32_t count = 0;
    };
    struct Slot {
        std::uint32_t hash = 0;
        Place place = nowhere;
    };

    const Entry& at(Place place) const { return pages_[place / page_size]->entries[place % page_size]; }
    Entry& own_at(Place place) { return own(pages_[place / page_size]).entries[place % page_size]; }
    std::size_t rank_of(std::size_t index) const;
    Place place_of(std::size_t index) const;
    std::uint32_t add_page(std::size_t rank, std::size_t first, std::shared_ptr<Page> page);
    void make_room(std::size_t index);
    void move(Place from, Place to);
    void shift_pages_after(std::uint32_t page, std::uint32_t step);
    std::size_t slot_of(std::uint32_t hash, Place place) const;
    void forget(std::size_t slot);

    std::vector<std::shared_ptr<Page>> pages_; ///< By number. None is empty; a free number has null.
    std::vector<std::uint32_t> firsts_;        ///< By number: the index of the page's first node.
    std::vector<std::uint32_t> order_;         ///< Page numbers in the order of the show; a position here is a rank.
    std::vector<std::uint32_t> free_numbers_;
    std::shared_ptr<std::vector<Slot>> slots_; ///< Open addressing with linear probes; a power of two of them.
    std::size_t size_ = 0;
    std::size_t bytes_ = 0;
};

} // namespace ghost::show
