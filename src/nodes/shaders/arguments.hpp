#pragma once

#include "graph/context.hpp"
#include "image/wire.hpp"
#include "nodes/shaders/compiled.hpp"
#include "nodes/shaders/time_wrap.hpp"
#include "shader/run/job.hpp"

namespace ghost::nodes {

/// What a shader node's pins and the clock give its shader on one frame.
class Arguments {
public:
    struct Timing {
        double fps;
        double period; ///< Seconds, as in TimeWrap.
        double fade;
        bool wall_clock; ///< The date is today's, and not the same on every run.
    };

    /// Returns whether anything that the shader reads has changed. It allocates only when there is more than before.
    bool gather(const graph::Context& context, const Compiled& compiled, const Timing& timing);

    std::vector<shader::Value> values; ///< One for each input, without its picture.
    std::vector<image::Wire> wires;    ///< One for each image among those.
    shader::Moment moment;
    std::optional<shader::Moment> fading; ///< The moment that is being faded out, while the time wraps.
    double progress = 1;                  ///< Of that fade.

private:
    void gather_inputs(const graph::Context& context, const Compiled& compiled);
    void gather_clocks(const graph::Context& context, const Compiled& compiled, const Timing& timing);
    void gather_desk(const graph::Context& context, const Compiled& compiled);

    std::vector<double> numbers_; ///< What `values` point into, and then all else that is compared.
    std::vector<double> last_numbers_;
    std::vector<image::Wire> last_wires_;
};

} // namespace ghost::nodes
