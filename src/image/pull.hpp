#pragma once

#include "image/dispatcher.hpp"
#include "image/fusion.hpp"
#include "image/scaling/resampler.hpp"

namespace ghost::image {

/// Draws the groups of a plan that some of its roots need, going no further than kept images that are up to date.
class Pull {
public:
    /// A pull that does not `keep` draws only transients, and changes nothing in the stages but their errors.
    Pull(Stages& stages, Fusion& fusion, bool keep) : stages_(stages), fusion_(fusion), keep_(keep) {}

    Plan plan;
    bool wide_kernels = false;
    std::vector<gpu::Image> lent; ///< By node, if not empty: images that need not be drawn.

    Fusion& fusion() const { return fusion_; }

    /// Works out what must be drawn. `picture` is the root whose pixels are for display.
    void schedule(std::span<const Wire> roots, Wire picture, Tick now);
    /// Starts every pipeline that is wanted, and says whether all are built.
    bool complete();
    /// The same, where the unfused form will do.
    bool drawable();
    /// Whether every group of the plan, due or not, can be drawn.
    bool warm();
    void draw();

    /// After `draw`.
    gpu::Image image(Wire wire) const { return images_[plan.node_of(wire)]; }
    /// Whether that image can still be read.
    bool in_memory(std::uint32_t node) const;
    /// The stage with the largest transient of the last `draw`.
    Wire largest() const { return largest_; }
    /// Frees the kept images that the plan has no use for.
    void drop_unplanned();
    /// Frees those that have not earned their memory lately.
    void drop_idle();

private:
    struct Mark {
        std::uint64_t schedule = 0; ///< The last in which it was wanted.
        bool keep = false;
        bool fused = false;
    };

    void want(std::uint32_t node, bool keep);
    void want_inputs(std::uint32_t root);
    FusedKernel::State want_kernel(Plan::Group& group);
    bool unfused_ready(const Plan::Group& group);
    gpu::Image target(std::uint32_t node, bool keep, float scale);
    /// The stage that answers for a node's passes.
    std::uint32_t owner(std::uint32_t node) const;
    void draw_node(std::uint32_t node);

    Stages& stages_;
    Fusion& fusion_;
    bool keep_;
    Dispatcher dispatcher_{stages_.gpu};
    Resampler resampler_{stages_};
    Recipe recipe_;
    std::vector<Mark> marks_;
    std::vector<gpu::Image> images_;
    std::vector<std::uint32_t> due_; ///< The roots of the groups to draw.
    std::vector<Wire> kept_;
    std::uint64_t schedules_ = 0;
    std::uint64_t drawn_serial_ = 0; ///< The GPU's, at the last `draw`.
    Tick now_ = 0;
    Tick last_drawn_ = 0;
    Wire picture_;
    Wire largest_;
    std::uint64_t largest_area_ = 0;
};

} // namespace ghost::image
