#pragma once

#include "gpu/bindings.hpp"
#include "shader/run/canvases.hpp"
#include "shader/run/imports.hpp"
#include "shader/run/programs.hpp"
#include "shader/run/watch.hpp"

namespace ghost::shader {

struct Runner::Parts {
    Parts(Supplies& shared, std::shared_ptr<const Effect> loaded, RunnerOptions chosen)
        : supplies(shared), gpu(shared.gpu), effect(std::move(loaded)), options(std::move(chosen)),
          state(gpu, *effect, options.label), canvases(gpu, *effect, state, options),
          imports(gpu, *effect, options.label), watch(supplies, *effect, options.label),
          programs(supplies.programs(*effect)) {}

    Supplies& supplies;
    gpu::Gpu& gpu;
    std::shared_ptr<const Effect> effect;
    RunnerOptions options;
    State state;
    Canvases canvases;
    Imports imports;
    Watch watch;
    std::shared_ptr<const Programs> programs;
    std::uint32_t epoch = gpu.epoch();
    bool started = false;   ///< A painting of its state has been whole.
    double first_frame = 0; ///< That painting's, which the shader knows as 0.
    std::string refusal;    ///< Why the last painting could not be recorded.

    Held<gpu::Image> last_picture; ///< Whole, as the show has it.
    Held<gpu::Image> next_picture; ///< Where a painting that may be cut keeps its own.

    // Room that paintings use again.
    std::vector<gpu::Binding> bindings;
    std::vector<gpu::ImageSpec> texture_specs;
    std::vector<std::byte> uniform_bytes;
};

/// Records the passes of one painting.
class Runner::Painting {
public:
    Painting(Parts& parts, const Job& job, gpu::Image target);
    void record();
    void show(gpu::Image kept, bool frozen);

private:
    gpu::Image find_texture(const EffectPass& pass, const Texture& texture);
    void bind_inputs(std::uint32_t index, Size size);
    void bind_storage(std::uint32_t index);
    void draw(std::uint32_t index, gpu::Image kept);
    void compute(std::uint32_t index);

    gpu::Label label_of(const EffectPass& pass) const;

    Parts& parts_;
    const Effect& effect_;
    const Job& job_;
    gpu::Image target_;
    Size full_size_;
    Size size_;
    std::uint64_t elements_;
    bool direct_ = false; ///< The last pass has written the target itself.
};

} // namespace ghost::shader
