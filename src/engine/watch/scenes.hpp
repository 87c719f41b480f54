#pragma once

#include "engine/command.hpp"
#include "scene/renderer.hpp"
#include "scene/world.hpp"

namespace ghost::engine {

class Engine;

/// Some objects, and a way of looking at them.
struct Sight {
    std::vector<scene::ObjectHandle> objects;
    scene::ObjectHandle camera; ///< The show's own.
    scene::Lens lens;
};

/// That of a scene.render node, or of any object by itself; through the call's `camera`, if it has one. Throws Error.
Sight sight_of(Engine& engine, std::string_view node, const Call& call);

/// A picture of a scene that is no part of the show.
class FreeView {
public:
    explicit FreeView(Engine& engine);

    void describe(const Sight& sight);
    image::Wire wire() const { return out_.wire(); }

private:
    scene::World& world_;
    scene::Owned<scene::Objects> camera_;
    image::Stage out_;
    scene::Renderer renderer_;
};

/// The handlers of `scene_view` and `scene_pick`.
std::optional<Reply> describe_view(Host& host, const Call& call);
std::optional<Reply> pick(Host& host, const Call& call);

} // namespace ghost::engine
