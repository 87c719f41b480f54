#pragma once

#include "scene/objects.hpp"

namespace ghost::scene {

/// Lists, for each of some numbered things, the placements that have it.
class Users {
public:
    void clear() { first_.clear(); }
    /// Returns true for the thing's first user.
    bool add(std::uint32_t thing, std::uint32_t placement) {
        first_.resize(std::max<std::size_t>(first_.size(), thing + 1), absent);
        next_.resize(std::max<std::size_t>(next_.size(), placement + 1));
        return (next_[placement] = std::exchange(first_[thing], placement)) == absent;
    }
    bool has(std::uint32_t thing) const { return thing < first_.size() && first_[thing] != absent; }
    void for_each(std::uint32_t thing, auto&& visit) const {
        for (std::uint32_t at = has(thing) ? first_[thing] : absent; at != absent; at = next_[at]) {
            visit(at);
        }
    }

private:
    std::vector<std::uint32_t> first_;
    std::vector<std::uint32_t> next_;
};

/// The places of the instances and lights under some objects. It goes depth first, so that all that a group moves is
/// one range.
struct Layout {
    /// The instances at and below a placement.
    struct Span {
        std::uint32_t first;
        std::uint32_t count;
        ObjectHandle object;
    };

    /// Throws Error past a limit. `users` then holds all that was reached, so that a change to that is noticed.
    void build(const Objects& objects, std::span<const ObjectHandle> roots);

    std::vector<Placement> placements;
    std::vector<Span> spans;
    std::vector<std::uint32_t> leaves; ///< The placements of shapes and lights.
    Users users;                       ///< Of objects.
    std::vector<ObjectHandle> fixtures;
    std::uint32_t first_sun = absent; ///< Among the lights.
    std::uint32_t instances = 0;
    std::uint32_t lights = 0;
    std::uint32_t decals = 0; ///< Of those.
    std::uint32_t forces = 0; ///< Likewise.
    std::uint32_t shadow_maps = 0;
    std::uint32_t shadowed_suns = 0;
    std::uint32_t shadowed_lights = 0; ///< Suns included.

private:
    void add(const Objects& objects, ObjectHandle handle, std::uint32_t parent, std::uint64_t copies,
             std::uint32_t depth);
    void add_lights(const ObjectRecord& record, std::uint32_t count);
};

} // namespace ghost::scene
