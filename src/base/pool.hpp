#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace ghost {

/// Names an entry of a Pool. Once that entry is erased, the handle names nothing, even when its place is used again.
template <typename Tag>
struct Handle {
    std::uint32_t index = 0;
    std::uint32_t generation = 0; ///< 0 in the handle that names nothing.

    explicit operator bool() const { return generation != 0; }
    bool operator==(const Handle&) const = default;
};

/// Entries under generational handles. Adding an entry may move the others.
template <typename Tag, typename Entry>
class Pool {
public:
    Handle<Tag> add(Entry entry) {
        if (vacant_.empty()) {
            vacant_.push_back(static_cast<std::uint32_t>(places_.size()));
            places_.emplace_back();
        }
        const std::uint32_t index = vacant_.back();
        vacant_.pop_back();
        Place& place = places_[index];
        place.entry.emplace(std::move(entry));
        place.generation = place.generation == UINT32_MAX ? 1 : place.generation + 1;
        return {index, place.generation};
    }

    void erase(Handle<Tag> handle) {
        if (find(handle) != nullptr) {
            places_[handle.index].entry.reset();
            vacant_.push_back(handle.index);
        }
    }

    /// Null when the handle names nothing.
    auto* find(this auto& self, Handle<Tag> handle) {
        auto* place = handle.index < self.places_.size() ? &self.places_[handle.index] : nullptr;
        return place != nullptr && place->generation == handle.generation && place->entry ? &*place->entry : nullptr;
    }

    /// Calls `visit(handle, entry)` for each entry.
    void for_each(this auto& self, auto&& visit) {
        for (std::uint32_t index = 0; index < self.places_.size(); ++index) {
            if (auto& place = self.places_[index]; place.entry) {
                visit(Handle<Tag>{index, place.generation}, *place.entry);
            }
        }
    }

private:
    struct Place {
        std::optional<Entry> entry;
        std::uint32_t generation = 0;
    };
    std::vector<Place> places_;
    std::vector<std::uint32_t> vacant_;
};

} // namespace ghost
