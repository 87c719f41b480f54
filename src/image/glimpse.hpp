#pragma once

#include "image/compositor.hpp"

namespace ghost::image {

class Pull;

/// Gets at the pictures of any stages for a small preview. It borrows those that this frame has in memory anyway, and
/// draws the others as a side branch, small wherever that cannot disturb what a painter keeps. Use it after
/// Compositor::draw and before the submit.
class Glimpse {
public:
    struct Seen {
        gpu::Image image; ///< Null if it is transparent. It may have any size.
        bool encoded = false;
    };

    /// Whether a stage that is not shown keeps something that would be spoilt if it were drawn at another size.
    using HasState = std::function<bool(Wire)>;

    explicit Glimpse(Compositor& compositor);
    ~Glimpse();

    bool exists(Wire stage) const;
    /// Says which stages the calls below are about.
    void look_at(std::span<const Wire> stages);
    Size size(Wire stage) const;
    /// Changes when its pixels may have.
    std::uint64_t version(Wire stage) const;

    /// Works out how to get some of those stages, for previews with this longest side. False while a pipeline that
    /// they need is being built; `draw` would then wait for it.
    bool prepare(std::span<const Wire> stages, std::uint32_t side, Size picture, const HasState& has_state);
    void draw();
    Seen seen(Wire stage) const;

private:
    void borrow();
    void shrink(std::uint32_t side, const HasState& has_state);

    Compositor& compositor_;
    Stages& stages_;
    std::unique_ptr<Pull> pull_;
    std::vector<std::uint64_t> versions_; ///< This and the next are by the plan's nodes.
    std::vector<bool> feeds_painter_;
};

} // namespace ghost::image
