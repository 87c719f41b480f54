#pragma once

#include "image/plan.hpp"

namespace ghost::image {

/// Starts the pipeline of `resample`.
void start_resampler(gpu::Gpu& gpu);
/// The same, and says whether it is built. Throws Error if it could not be.
bool can_resample(gpu::Gpu& gpu);
/// Records a copy between two images of one form and any sizes. Between equal sizes it is exact.
void resample(gpu::Gpu& gpu, gpu::Image from, gpu::Image to, Form form);

Size scaled(Size size, float scale);

/// Whether a stage may count on the pixels of this input lining up with its own. Other inputs are read by their uv.
bool lines_up(const Plan& plan, const Plan::Node& reader, const Plan::Use& use);

/// Brings the images that a group reads to the scale at which it is drawn.
class Resampler {
public:
    explicit Resampler(Stages& stages) : stages_(stages) {}
    ~Resampler();
    Resampler(const Resampler&) = delete;
    Resampler& operator=(const Resampler&) = delete;

    /// Replaces those of `images` that are at another scale, until `restore`. It may `keep` the copies of still ones.
    void fit_inputs(const Plan& plan, std::span<gpu::Image> images, const Plan::Group& group, bool keep);
    void restore(std::span<gpu::Image> images);
    /// Frees the copies that have not been read lately.
    void drop_idle();

private:
    struct Copy {
        Wire wire;
        Size size;
        Form form;
        gpu::Image image;
        std::optional<Tick> of; ///< The change of the original that it shows.
        std::int64_t read_frame = 0;
    };

    /// Null if there is no memory for it.
    Copy* kept_copy(const Plan::Node& node, Size size);

    Stages& stages_;
    std::vector<Copy> copies_;
    std::vector<std::pair<std::uint32_t, gpu::Image>> replaced_;
};

} // namespace ghost::image
