#include "image/feedback.hpp"

#include "gpu/gpu.hpp"
#include "image/stages.hpp"

namespace ghost::image {

std::span<const Wire> Feedback::stages() const { return stages_.loops; }

bool Feedback::is_feedback(Wire stage) const {
    const Record* record = stages_.pool.find(stage);
    return record != nullptr && record->writer;
}

Feedback::Held Feedback::shown(Wire stage) const { return {stages_[stage].texture, stages_[stage].taken}; }

Feedback::Held Feedback::next(Wire stage) const {
    const Record& record = stages_[stage];
    const Kept& written = stages_[record.writer].kept;
    return written.drawn != record.taken ? Held{written.image, written.drawn} : Held{};
}

void Feedback::forget_next(bool redraw) {
    stages_.distrust_writers();
    stages_.writers_owed = redraw;
}

void Feedback::set_shown(Wire stage, gpu::Image image) {
    Record& record = stages_[stage];
    stages_.gpu.destroy(std::exchange(record.texture, image));
    record.structure.texture_size = stages_.gpu.spec(image).size;
    stages_.touch(stage);
    stages_.replan = true;
}

void Feedback::set_next(Wire stage, gpu::Image image) {
    Record& record = stages_[stage];
    stages_.gpu.destroy(std::exchange(stages_[record.writer].kept, {.image = image}).image);
    record.taken = UINT64_MAX; // No tick, so that it is still to be taken.
}

} // namespace ghost::image
