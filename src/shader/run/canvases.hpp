#pragma once

#include "shader/run/formula.hpp"
#include "shader/run/state.hpp"

namespace ghost::shader {

/// An effect's targets, and then its picture, in the course of a painting. A pass never writes an image that it reads:
/// it begins a new version of the target, in another image.
class Canvases {
public:
    Canvases(gpu::Gpu& gpu, const Effect& effect, State& state, const RunnerOptions& options);

    /// The index that stands for the picture.
    std::uint32_t picture() const { return static_cast<std::uint32_t>(effect_.targets.size()); }

    /// Works out the sizes, for a picture that is drawn at `size`, which is `scale` of its own a side.
    void begin(const Job& job, Size size, double scale);
    const gpu::ImageSpec& spec(std::uint32_t index) const { return canvases_[index].spec; }

    /// As last drawn.
    gpu::Image read(std::uint32_t index, bool mips);
    /// Where this pass is to write. With `keep` it holds what `read` gives, and otherwise rubbish.
    gpu::Image write(std::uint32_t index, std::uint32_t pass, bool keep);
    /// Makes what was written what `read` gives.
    void commit(std::uint32_t index);

private:
    struct Canvas {
        gpu::ImageSpec spec;
        bool persistent = false;
        std::optional<Formula> width;
        std::optional<Formula> height;
        std::vector<std::uint32_t> versions; ///< The passes that begin one.

        gpu::Image latest;
        gpu::Image next;
        bool mipped = false;
    };

    void plan(std::uint32_t index);

    gpu::Gpu& gpu_;
    const Effect& effect_;
    State& state_;
    const RunnerOptions& options_;
    std::vector<Canvas> canvases_;
};

} // namespace ghost::shader
