#pragma once

#include "scene/effects.hpp"
#include "scene/indirect/gatherer.hpp"
#include "scene/indirect/probes.hpp"
#include "scene/indirect/surfels.hpp"

namespace ghost::scene {

/// Lights a picture's surfaces by what is around them, in the place of plain ambient light.
class Indirect {
public:
    /// The picture as it has been shaded, without that light.
    struct Shaded {
        gpu::Image light;
        gpu::Image diffuse;
        gpu::Image mirror;
        gpu::Image normals;
        gpu::Image occlusion; ///< Or null.
    };

    static const gpu::Label mirror_label;

    explicit Indirect(gpu::Gpu& gpu) : gpu_(gpu), probes_(gpu) {}

    static bool is_used(const Effects& effects, const Fixtures& fixtures) {
        return effects.gathers() || fixtures.grids.count != 0;
    }
    bool ready(const Trees& trees, const Scene& scene, const Effects& effects) const;
    /// `guessed`, if there is one, gets what screen reflections replace.
    void draw(Shoot& shoot, const Take& take, const Effects& effects, const Fixtures& fixtures, const Shaded& shaded,
              gpu::Image target, gpu::Image guessed);
    /// Frees what it keeps.
    void rest();

private:
    struct Traced {
        explicit Traced(gpu::Gpu& gpu) : surfels(gpu), gatherer(gpu) {}

        Surfels surfels;
        Gatherer gatherer;
        std::uint64_t epoch = 0;
        bool has_surfels = false;
    };

    void draw_traced(Shoot& shoot, const Take& take, const Effects& effects, const Shaded& shaded, gpu::Image target,
                     gpu::Image guessed);
    gpu::Image draw_mirrors(Shoot& shoot, const Shaded& shaded, std::uint32_t surround) const;
    void combine(Shoot& shoot, const Shaded& shaded, Gatherer::Result gathered, int cell, gpu::Image traced,
                 gpu::Image target, gpu::Image guessed) const;

    gpu::Gpu& gpu_;
    Probes probes_;
    std::optional<Traced> traced_;
};

} // namespace ghost::scene
