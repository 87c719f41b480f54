#pragma once

#include "scene/raster/rasterizer.hpp"

namespace ghost::scene {

/// The virtual shadow maps of one camera. A page is drawn when a pixel first needs it, and again only when its light
/// or a caster in it has moved. Casters that have never moved are kept in a layer of their own, and so are not drawn
/// again for those that do.
class Shadows {
public:
    explicit Shadows(gpu::Gpu& gpu);

    bool ready(const Scene& scene) const;

    // A picture calls these in turn, if its scene has shadow maps.

    /// Aims the maps, and notes what has moved.
    void begin(Shoot& shoot);
    /// For a pass that asks for pages, through shadows/want.glsl.
    void want(gpu::Pass& pass, Shot& shot) const;
    /// Asks for the pages of the visibility buffer. `declare` is for that, the light masks and `want`.
    void want_visible(Shoot& shoot, const std::function<void(gpu::Pass&)>& declare) const;
    /// Draws those that are not up to date.
    void draw(Shoot& shoot);
    /// For a pass that samples them.
    void read(gpu::Pass& pass, Shot& shot) const;

    /// They are of another scene.
    void forget() { stamp_.reset(); }
    /// And gives back the memory of their pages.
    void rest() {
        forget();
        depths_.fit(0);
    }

private:
    void fit(Shoot& shoot);
    void read_tables(gpu::Pass& pass, Shot& shot) const;

    gpu::Gpu& gpu_;
    Rasterizer rasterizer_;
    Storage maps_;
    Storage pages_;
    Storage depths_;
    Storage notes_; ///< ShadowNotes, and then MapNotes for each map.
    Storage lists_;
    std::uint32_t page_count_ = 0;
    std::optional<std::uint32_t> stamp_; ///< The scene's, when the pages were drawn.
};

} // namespace ghost::scene
