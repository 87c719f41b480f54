#pragma once

#include "output/calibration.hpp"
#include "output/feed.hpp"

namespace ghost::output {

/// Draws one output. What has not changed is not drawn again.
class Projector {
public:
    /// With no calibration, it only applies the master.
    explicit Projector(gpu::Gpu& gpu) : gpu_(gpu) {}
    ~Projector();
    Projector(const Projector&) = delete;
    Projector& operator=(const Projector&) = delete;

    /// Starts the pipelines, and says whether they are built.
    bool ready() const;

    void calibrate(std::shared_ptr<const Calibration> calibration);
    /// What passes have written is not to be trusted.
    void forget();

    /// Whether `draw` would give what it last did.
    bool shows(const Feed& feed, double level) const { return drawn_ && feed == feed_ && level == level_; }
    /// Returns a Format::rgba8 image of encoded values. A `level` below 0 is a blackout, which has no lift either.
    gpu::Image draw(const Feed& feed, double level, Size size);

private:
    void bake(Size size);

    gpu::Gpu& gpu_;
    std::shared_ptr<const Calibration> calibration_;
    gpu::Image map_;
    gpu::Image picture_;
    Feed feed_;
    double level_ = 0;
    bool baked_ = false;
    bool drawn_ = false;
};

} // namespace ghost::output
