#pragma once

#include "scene/fixtures.hpp"
#include "scene/shoot.hpp"

namespace ghost::scene {

/// A scene's light probes. After a change they are lit again for a few frames, each of which adds a bounce.
class Probes {
public:
    explicit Probes(gpu::Gpu& gpu) : gpu_(gpu) {}
    ~Probes() { forget(); }
    Probes(const Probes&) = delete;
    Probes& operator=(const Probes&) = delete;

    static bool ready(gpu::Gpu& gpu);
    /// Returns whether they are to be lit in this picture.
    bool begin(const Fixtures& fixtures, const Take& take);
    void read(gpu::Pass& pass, Shot& shot) const {
        shot.probes = {staged_, grids_.count, pass.read(light_), pass.read(distances_)};
    }
    void relight(Shoot& shoot, const Take& take);
    /// Also frees their images.
    void forget();

private:
    gpu::Gpu& gpu_;
    Fixtures::Grids grids_;
    Clouds clouds_{};
    Address staged_ = 0;
    gpu::Image light_;
    gpu::Image distances_;
    std::optional<Take> lit_; ///< The last picture for which they were.
    std::uint32_t bounces_due_ = 0;
};

} // namespace ghost::scene
