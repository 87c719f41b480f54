#include "gpu/vulkan/transients.hpp"

#include <algorithm>

namespace ghost::gpu {

Transients::Transients(SharedDevice device, Slots& slots, Trash& trash)
    : device_(std::move(device)), slots_(slots), trash_(trash) {}

Transients::~Transients() {
    for (const auto& list : pointers_) {
        for (const Pointer& pointer : list) {
            slots_.give_back(pointer.slot);
        }
    }
}

Transients::Named Transients::add_image(const ImageSpec& spec, Recording& recording) {
    auto shelf =
        std::ranges::find_if(shelves_, [&](auto& each) { return each.spec == spec && !each.textures.empty(); });
    if (shelf == shelves_.end()) {
        // The first is made now, so that an image that cannot be had fails whoever asked for it.
        auto texture = std::make_unique<Texture>(device_, spec);
        shelf = std::ranges::find_if(shelves_, [](const Shelf& each) { return each.textures.empty(); });
        if (shelf == shelves_.end()) {
            shelf = shelves_.emplace(shelf);
        }
        shelf->spec = spec;
        shelf->textures.push_back(std::move(texture));
        grew_ = true;
    }
    shelf->textures.front()->turn = recording.turn;
    if (images_.size() == pointers().size()) {
        pointers().push_back({slots_.take()});
    }
    Pointer& pointer = pointers()[images_.size()];
    pointer.turn = recording.turn;
    images_.push_back(recording.add_resource(static_cast<std::uint32_t>(shelf - shelves_.begin()), {}));
    return {images_.back(), pointer.slot};
}

Block& Transients::take_buffer(std::uint64_t bytes, Recording& recording) {
    // Past this, a small need would keep a large block from ever going idle.
    const std::uint64_t most = std::max<std::uint64_t>(bytes * 4, 1 << 20);
    Spare* best = nullptr;
    for (Spare& spare : buffers_) {
        const std::uint64_t size = spare.block->bytes;
        if (!spare.taken && size >= bytes && size <= most && (best == nullptr || size < best->block->bytes)) {
            best = &spare;
        }
    }
    if (best == nullptr) {
        best = &buffers_.emplace_back(std::make_unique<Block>(device_, with_headroom(bytes), Place::device));
        grew_ = true;
    }
    best->taken = true;
    recording.resources[recording.resource(*best->block)].written = false;
    return *best->block;
}

void Transients::give_back(const Block& block) {
    std::ranges::find(buffers_, &block, [](const Spare& spare) { return spare.block.get(); })->taken = false;
}

void Transients::place(Recording& recording, const Schedule& schedule, Tables& tables) {
    for (std::size_t i = 0; i < images_.size(); ++i) {
        const std::uint32_t rank = schedule.ranks[images_[i]];
        if (rank == Schedule::none) {
            continue;
        }
        Shelf& shelf = shelves_[recording.accesses.kinds[images_[i]]];
        try {
            while (shelf.textures.size() <= rank) {
                grew_ = true;
                shelf.textures.push_back(std::make_unique<Texture>(device_, shelf.spec));
            }
        } catch (const OutOfMemory&) {
            continue;
        }
        Texture& texture = *shelf.textures[rank];
        texture.turn = recording.turn;
        recording.resources[images_[i]].texture = &texture;
        if (Pointer& pointer = pointers()[i]; std::exchange(pointer.texture_id, texture.id) != texture.id) {
            tables.point(pointer.slot, texture);
        }
    }
}

void Transients::end_turn(std::uint64_t turn) {
    images_.clear();
    for (Spare& spare : buffers_) {
        spare.taken = false;
    }
    // While sizes keep changing, the old ones would otherwise pile up.
    constexpr std::uint64_t idle_turns_while_growing = 2;
    release_idle(turn, std::exchange(grew_, false) ? idle_turns_while_growing : idle_turns);
}

void Transients::release_idle(std::uint64_t turn, std::uint64_t idle_for) {
    for (Shelf& shelf : shelves_) {
        while (!shelf.textures.empty() && shelf.textures.back()->turn + idle_for < turn) {
            trash_.add(std::move(shelf.textures.back()));
            shelf.textures.pop_back();
        }
    }
    for (auto& list : pointers_) {
        while (!list.empty() && list.back().turn + idle_turns < turn) {
            trash_.add(nullptr, list.back().slot);
            list.pop_back();
        }
    }
    for (Spare& spare : buffers_) {
        if (spare.block->turn + idle_for < turn) {
            trash_.add(std::move(spare.block));
        }
    }
    std::erase_if(buffers_, [](const Spare& spare) { return !spare.block; });
}

} // namespace ghost::gpu
