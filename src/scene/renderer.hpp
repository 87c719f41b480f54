#pragma once

#include "image/stage.hpp"
#include "scene/division.hpp"
#include "scene/handles.hpp"

#include <memory>

namespace ghost::scene {

class World;

enum class Preset : std::uint8_t { show, eco, balanced, high, ultra };

struct RenderSettings {
    ObjectHandle camera;
    glm::dvec2 pixels{0, 0};           ///< As image::Sizing has them.
    glm::dvec4 background{0, 0, 0, 0}; ///< Linear and premultiplied.
    Preset preset = Preset::show;
    double scale = 1; ///< Of each side that is drawn, where anti-aliasing upscales it.
    double occlusion_radius = 1;
    glm::dvec4 fog{0, 0, 0, 0}; ///< Its colour, and its density at y = 0.
    double fog_thinning = 0;
    double lod_error = 1; ///< Pixels.
    bool culls = true;
    Division division{};

    bool operator==(const RenderSettings&) const = default;
};

/// The share of each side of a supersampled picture that scenes draw, for a preset counted from `balanced`. Under
/// `ultra` the rays are too dear to supersample, and anti-aliasing upscales the picture instead.
double detail_under(int show_preset);

/// Draws a scene through one camera, as stages of a compositor. They are drawn again only when something in the scene,
/// the camera or the settings has changed.
class Renderer {
public:
    /// Errors are reported as those of `part_of`.
    Renderer(World& world, image::Compositor& compositor, bool moving, image::Wire part_of);
    ~Renderer();
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;

    void describe(std::span<const ObjectHandle> objects, const RenderSettings& settings);
    /// For World::settle.
    void follow();
    /// Whether a rehearsal stands for the scene's passes that have this owner.
    bool rehearses_for(std::uint32_t owner) const;

    /// Light, before any tone mapping.
    image::Wire light() const;
    image::Wire depth() const;
    image::Wire normals() const;

private:
    class State;
    World& world_;
    std::unique_ptr<State> state_;
};

} // namespace ghost::scene
