#pragma once

#include "keeper/condition.hpp"

#include <optional>

namespace ghost::keeper {

class Keeper;

/// Has a window painted whenever no engine does and what it holds will not do. For the window's thread.
class StandIn {
public:
    /// With neither a banner nor a safe image, it is the last picture.
    struct View {
        bool banner = false;
        std::shared_ptr<const output::Bitmap> safe_image;
        Size canvas;
        double level = 1;

        bool operator==(const View&) const = default;
    };

    StandIn(Keeper& keeper, std::function<void(const View&)> paint) : keeper_(keeper), paint_(std::move(paint)) {}

    /// The window has been exposed or resized, and so may have lost its picture.
    void damage();
    /// What the window holds is no longer what it should, though it will do until an engine replaces it.
    void outdate() { outdated_at_ = Clock::now(); }
    /// Paints if there is need. Returns when to look again.
    Clock::time_point update(const Condition& condition, bool may_warn);

private:
    Keeper& keeper_;
    std::function<void(const View&)> paint_;
    View view_;
    bool drawing_ = false;
    Clock::time_point damaged_at_ = Clock::now();
    std::optional<Clock::time_point> lost_since_ = damaged_at_; ///< Until someone has painted.
    std::optional<Clock::time_point> outdated_at_;              ///< Likewise.
    bool mended_by_engine_ = false;
};

} // namespace ghost::keeper
