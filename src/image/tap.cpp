#include "image/tap.hpp"

#include "gpu/gpu.hpp"
#include "image/feedback.hpp"
#include "image/stages.hpp"

#include <utility>

namespace ghost::image {

Tap::Tap(Compositor& compositor) : stages_(Feedback(compositor).stages_) {
    stages_.taps.push_back(this);
    stages_.replan = true;
}

Tap::~Tap() {
    std::erase(stages_.taps, this);
    stages_.replan = true;
}

void Tap::aim(Wire stage) {
    if (std::exchange(aimed_, stage) != stage) {
        drawn_.reset();
        stages_.replan = true;
    }
}

void Tap::add_roots(Stages& stages, bool shed, std::vector<Wire>& roots) {
    constexpr int most_effects = 64; // So that a ring of them ends.
    stages.pool.for_each([](Wire, Record& record) { record.tapped = false; });
    for (Tap* tap : stages.taps) {
        Wire wire = stages.pool.find(tap->aimed_) != nullptr ? tap->aimed_ : Wire{};
        for (int effect = 0; shed && wire && stages[wire].sheddable() && effect < most_effects; ++effect) {
            wire = stages[wire].structure.inputs.front();
        }
        tap->drawn_ = wire;
        if (wire && !std::exchange(stages[wire].tapped, true)) {
            roots.push_back(wire);
        }
    }
}

std::optional<Tap::Held> Tap::held() const {
    if (!drawn_) {
        return std::nullopt;
    }
    const Record* record = stages_.pool.find(*drawn_);
    const Kind kind = record == nullptr || record->left_out ? Kind::empty : record->structure.kind;
    if (kind == Kind::empty) {
        return Held{};
    }
    if (kind == Kind::texture || kind == Kind::feedback) {
        return Held{stages_.gpu.exists(record->texture) ? record->texture : gpu::Image{}, record->extent.size,
                    record->changed};
    }
    const Kept& kept = record->kept;
    return kept.image && kept.form == Form::linear ? std::optional(Held{kept.image, record->extent.size, kept.drawn})
                                                   : std::nullopt;
}

} // namespace ghost::image
