#pragma once

#include "output/passes.h"
#include "output/venue.hpp"

namespace ghost::output {

/// An output's settings in the form that optics.glsl takes. Making one takes up to a few milliseconds.
class Calibration {
public:
    explicit Calibration(Output settings);

    const Output& output() const { return output_; }
    const std::vector<Point>& table() const { return table_; }
    passes::Optics optics(Size size) const;
    passes::Tone tone(double level) const;
    /// How much of the source lies under a pixel, on average.
    glm::vec2 box(Size size) const;
    /// Whether the two give the same rays.
    bool same_optics(const Calibration& other) const;

private:
    void add_mesh();
    void add_guesses();
    void add_masks();

    Output output_;
    std::vector<Point> table_;
    passes::Optics optics_{};
};

} // namespace ghost::output
