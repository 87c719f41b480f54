#include "scene/objects.hpp"

#include "base/parallel.hpp"
#include "scene/limits.hpp"

#include <bit>

namespace ghost::scene {
namespace {

using Kind = Objects::Change::Kind;

constexpr std::size_t chunk = 64; ///< The elements whose changes are one word.

/// Rounded up to three significant bits, so that there are few sizes and a vacant place is soon used again.
std::uint32_t size_class(std::uint32_t count) {
    const std::uint32_t step = std::max(std::bit_floor(count) / 4, 1U);
    return std::max((count + step - 1) / step * step, 1U);
}

} // namespace

Objects::Objects(gpu::Gpu& gpu)
    : table(gpu, gpu::Label("scene.objects")), locals(gpu, gpu::Label("scene.transforms")), driven(gpu) {}

ObjectHandle Objects::add() {
    const ObjectHandle object = pool_.add({});
    table.set(object.index, {});
    return object;
}

void Objects::remove(ObjectHandle object) {
    release(object);
    pool_.erase(object);
}

Objects::Room& Objects::room_of(ObjectHandle object) {
    return (table.records[object.index].flags & is_driven) != 0 ? driven_room_ : local_room_;
}

std::uint32_t Objects::Room::take(std::uint32_t capacity) {
    std::vector<std::uint32_t>& places = vacant[capacity];
    if (places.empty()) {
        if (end + capacity > 2 * limits::instances) {
            fail("the show's objects have more than {} transforms in all", 2 * limits::instances);
        }
        return std::exchange(end, end + capacity);
    }
    const std::uint32_t first = places.back();
    places.pop_back();
    return first;
}

void Objects::release(ObjectHandle object) {
    if (const std::uint32_t capacity = std::exchange(pool_.find(object)->capacity, 0); capacity != 0) {
        const std::uint32_t first = table.records[object.index].first_local;
        if (Room& room = room_of(object); &room == &driven_room_ && first + capacity == room.end) {
            room.end = first; // The GPU may have had no memory for so many.
        } else {
            room.vacant[capacity].push_back(first);
        }
    }
    changed.push_back({object.index, Kind::relaid});
}

void Objects::dress(ObjectHandle object, std::uint32_t flags, std::uint32_t mesh, std::uint32_t material) {
    const ObjectRecord was = table.records[object.index];
    if (table.set(object.index, {was.first_local, was.count, flags, mesh, material})) {
        const bool same_role = ((flags ^ was.flags) & ~casts_shadow) == 0;
        const bool same_maps = (flags & is_light) == 0 || (flags == was.flags && mesh == was.mesh);
        changed.push_back({object.index, same_role && same_maps ? Kind::redressed : Kind::relaid});
    }
}

void Objects::set_shape(ObjectHandle object, std::uint32_t mesh, std::uint32_t material, std::uint32_t flags) {
    dress(object, is_shape | flags | (table.records[object.index].flags & is_driven), mesh, material);
}

void Objects::set_light(ObjectHandle object, std::uint32_t kind, bool shadow, std::shared_ptr<Texture> gobo) {
    dress(object, is_light | (shadow ? casts_shadow : 0), kind, gobo ? gobo->number() : absent);
    pool_.find(object)->gobo = std::move(gobo);
}

void Objects::set_children(ObjectHandle object, std::span<const ObjectHandle> children) {
    if (std::vector<ObjectHandle>& own = pool_.find(object)->children; !std::ranges::equal(own, children)) {
        own.assign_range(children);
        changed.push_back({object.index, Kind::relaid});
    }
}

void Objects::set_lens(ObjectHandle object, const Lens& lens) {
    std::unique_ptr<Lens>& own = pool_.find(object)->lens;
    if (!own) {
        own = std::make_unique<Lens>();
    }
    *own = lens;
}

void Objects::set_fixture(ObjectHandle object, const Fixture& fixture) {
    if (std::unique_ptr<Fixture>& own = pool_.find(object)->fixture; own) {
        *own = fixture;
    } else {
        own = std::make_unique<Fixture>(fixture);
        changed.push_back({object.index, Kind::relaid});
    }
}

void Objects::make_room(ObjectHandle object, std::uint32_t count) {
    const std::uint32_t had = pool_.find(object)->capacity;
    const bool resting = count == 0 && (table.records[object.index].flags & is_driven) != 0;
    if (count <= had && had != 0 && (frugal ? had <= size_class(count) : had <= (8 * count) + 1024 || resting)) {
        return;
    }
    // One that has grown is likely to grow again.
    const std::uint32_t capacity =
        size_class(had != 0 && count > had && !frugal ? std::min(count + (count / 2), limits::instances) : count);
    const std::uint32_t first = room_of(object).take(capacity);
    locals.records.resize(local_room_.end);
    release(object);
    pool_.find(object)->capacity = capacity;
    table.records[object.index].first_local = first;
    table.touch(object.index);
}

void Objects::set_count(ObjectHandle object, std::uint32_t count) {
    make_room(object, count);
    if (const std::uint32_t had = std::exchange(table.records[object.index].count, count); had != count) {
        table.touch(object.index);
        const auto [fewer, more] = std::minmax(had, count);
        changed.push_back({object.index, Kind::moved, fewer, more - fewer});
    }
}

void Objects::drive(ObjectHandle object, std::uint32_t count) {
    table.records[object.index].flags |= is_driven;
    set_count(object, count);
    changed.push_back({object.index, Kind::moved, 0, count});
}

void Objects::send(bool whole) {
    table.send(whole);
    locals.send(whole);
    driven_epoch += driven.fit(std::uint64_t{driven_room_.end} * sizeof(Local)) || whole ? 1 : 0;
}

void Objects::place(ObjectHandle object, std::size_t count, const Fill& fill) {
    set_count(object, static_cast<std::uint32_t>(count));
    const ObjectRecord& record = table.records[object.index];
    differing_.resize((count + chunk - 1) / chunk);
    const auto compare = [&](std::size_t begin, std::size_t end) {
        std::array<Local, chunk> fresh; // NOLINT: written before read
        for (std::size_t word = begin; word < end; ++word) {
            const std::span<Local> held =
                std::span(locals.records)
                    .subspan(record.first_local + (word * chunk), std::min(chunk, count - (word * chunk)));
            fill(word * chunk, std::span(fresh).first(held.size()));
            differing_[word] = 0;
            for (std::size_t at = 0; at < held.size(); ++at) {
                if (!same_bits(held[at], fresh[at])) {
                    held[at] = fresh[at];
                    differing_[word] |= std::uint64_t{1} << at;
                }
            }
        }
    };
    parallel_for(differing_.size(), 64, std::cref(compare));
    for (std::size_t word = 0; word < differing_.size(); ++word) {
        for (std::uint64_t bits = differing_[word]; bits != 0; bits &= bits + (bits & -bits)) {
            const int skipped = std::countr_zero(bits);
            const auto first = static_cast<std::uint32_t>((word * chunk) + skipped);
            const auto run = static_cast<std::uint32_t>(std::countr_one(bits >> skipped));
            locals.touch(record.first_local + first, run);
            changed.push_back({object.index, Kind::moved, first, run});
        }
    }
}

} // namespace ghost::scene
