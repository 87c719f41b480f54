#pragma once

#include "image/compositor.hpp"

#include <optional>

namespace ghost::image {

/// Has a compositor draw a stage beside its picture, and keep it in linear light. The compositor must outlive it.
class Tap {
public:
    struct Held {
        gpu::Image image;          ///< Null for a stage that is transparent. It may be of any format and scale.
        Size size;                 ///< At full scale.
        std::uint64_t version = 0; ///< Equal versions of one image are equal pixels.
    };

    explicit Tap(Compositor& compositor);
    ~Tap();
    Tap(const Tap&) = delete;
    Tap& operator=(const Tap&) = delete;

    /// Before Compositor::begin_frame. It costs nothing when it changes nothing.
    void aim(Wire stage);
    /// After Compositor::draw. Nothing if the stage is still to be drawn.
    std::optional<Held> held() const;

    /// For the compositor: adds the stages that its taps need to the roots of a new plan.
    static void add_roots(Stages& stages, bool shed, std::vector<Wire>& roots);

private:
    Stages& stages_;
    Wire aimed_;
    std::optional<Wire> drawn_; ///< That, or the stage before the post effects that are shed. Nothing until planned.
};

} // namespace ghost::image
