#pragma once

#include "scene/fixtures.hpp"
#include "scene/handles.hpp"
#include "scene/lens.hpp"
#include "scene/textures.hpp"

#include <functional>

namespace ghost::scene {

/// Every shape, light, group and camera. Each has a spread of transforms, and appears once for each of them.
class Objects {
public:
    struct Object {
        std::uint32_t capacity = 0; ///< The transforms that it has room for.
        std::vector<ObjectHandle> children;
        std::shared_ptr<Texture> gobo;
        std::unique_ptr<Lens> lens;
        std::unique_ptr<Fixture> fixture;
    };

    /// Works out the elements from `first` on. It may be called from several threads at once.
    using Fill = std::function<void(std::size_t first, std::span<Local> locals)>;

    explicit Objects(gpu::Gpu& gpu);

    ObjectHandle add();
    void remove(ObjectHandle object);
    const Object* find(ObjectHandle object) const { return pool_.find(object); }

    // An object is a group until it is told otherwise. These cost next to nothing when they change nothing.

    /// `flags` are any of `casts_shadow`, `is_sprite` and `is_posed`.
    void set_shape(ObjectHandle object, std::uint32_t mesh, std::uint32_t material, std::uint32_t flags);
    void set_light(ObjectHandle object, std::uint32_t kind, bool shadow, std::shared_ptr<Texture> gobo);
    void set_children(ObjectHandle object, std::span<const ObjectHandle> children);
    void set_lens(ObjectHandle object, const Lens& lens);
    void set_fixture(ObjectHandle object, const Fixture& fixture);
    /// Only the elements that differ are uploaded. Pass `std::cref(lambda)`.
    void place(ObjectHandle object, std::size_t count, const Fill& fill);
    /// In place of that, for a shape whose elements a pass writes into `driven`: says that it is about to.
    void drive(ObjectHandle object, std::uint32_t count);

    void send(bool whole);

    struct Change {
        enum class Kind : std::uint8_t {
            moved,     ///< These elements.
            redressed, ///< It has another mesh, material or texture.
            relaid,    ///< It has other children, another capacity or another number of shadow maps, or is gone.
        };
        std::uint32_t number;
        Kind kind;
        std::uint32_t first = 0;
        std::uint32_t count = 0;
    };

    Table<ObjectRecord> table;
    Table<Local> locals;
    Storage driven;
    std::uint64_t driven_epoch = 0; ///< Changes in `send`, when all that passes have written there is lost.
    std::vector<Change> changed;    ///< Since the scenes last heard.
    bool frugal = false;            ///< A scene is past a limit, so no spread keeps room to spare.

private:
    /// Hands out ranges of an array.
    struct Room {
        std::uint32_t take(std::uint32_t capacity);

        std::uint32_t end = 0;
        std::map<std::uint32_t, std::vector<std::uint32_t>> vacant; ///< By their capacity.
    };

    Room& room_of(ObjectHandle object);
    void set_count(ObjectHandle object, std::uint32_t count);
    void dress(ObjectHandle object, std::uint32_t flags, std::uint32_t mesh, std::uint32_t material);
    void make_room(ObjectHandle object, std::uint32_t count);
    void release(ObjectHandle object);

    Pool<ObjectTag, Object> pool_;
    Room local_room_;
    Room driven_room_;
    std::vector<std::uint64_t> differing_; ///< A bit for each element, while it is placed.
};

} // namespace ghost::scene
