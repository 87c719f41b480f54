#pragma once

#include "gpu/vulkan/tables.hpp"

#include <optional>

namespace ghost::gpu {

/// Holds what has been destroyed until the last frame that may use it has finished.
class Trash {
public:
    explicit Trash(Slots& slots) : slots_(slots) {}
    Trash(const Trash&) = delete;
    Trash& operator=(const Trash&) = delete;
    ~Trash() {
        seal(0);
        empty(UINT64_MAX);
    }

    void add(std::shared_ptr<void> object, std::optional<std::uint32_t> slot = {}) {
        items_.push_back({std::move(object), slot});
    }

    /// What was added since the last call may be used by this frame and no later one.
    void seal(std::uint64_t frame) {
        for (auto item = items_.rbegin(); item != items_.rend() && !item->frame; ++item) {
            item->frame = frame;
        }
    }

    void empty(std::uint64_t finished_frame) {
        auto item = items_.begin();
        for (; item != items_.end() && item->frame && item->frame <= finished_frame; ++item) {
            if (const auto slot = item->slot) {
                slots_.give_back(*slot);
            }
        }
        items_.erase(items_.begin(), item);
    }

private:
    struct Item {
        std::shared_ptr<void> object;
        std::optional<std::uint32_t> slot;
        std::optional<std::uint64_t> frame;
    };

    Slots& slots_;
    std::vector<Item> items_;
};

} // namespace ghost::gpu
