#include "shader/run/runner.hpp"

#include "shader/run/parts.hpp"
#include "shaders/effect_renew.hpp"
#include "shaders/effect_show.hpp"

#include <algorithm>

namespace ghost::shader {

Workshop::Workshop(gpu::Gpu& gpu) : supplies_(std::make_unique<Supplies>(gpu)) {}
Workshop::~Workshop() = default;

Runner::Runner(Workshop& workshop, std::shared_ptr<const Effect> effect, RunnerOptions options)
    : parts_(std::make_unique<Parts>(*workshop.supplies_, std::move(effect), std::move(options))) {}

Runner::~Runner() = default;

const Effect& Runner::effect() const { return *parts_->effect; }

bool Runner::ready() {
    gpu::Gpu& gpu = parts_->gpu;
    // Asking starts them, so all are asked.
    const std::array built{parts_->programs->ready(), parts_->state.ready(), parts_->imports.ready(),
                           gpu.ready(gpu.pipeline(shaders::effect_show)),
                           !parts_->watch.guarded() || gpu.ready(gpu.pipeline(shaders::effect_renew))};
    return !std::ranges::contains(built, false);
}

void Runner::take_over(Runner& old) {
    old.poll();
    parts_->last_picture = std::move(old.parts_->last_picture);
    parts_->state.take_over(old.parts_->state);
    parts_->started = old.parts_->started;
    parts_->first_frame = old.parts_->first_frame;
}

void Runner::copy_state(const Runner& other) {
    parts_->state.copy(other.parts_->state);
    parts_->watch.follow(other.parts_->watch);
    parts_->started = other.parts_->started;
    parts_->first_frame = other.parts_->first_frame;
    if (const Held<gpu::Image>& last = other.parts_->last_picture) {
        provide(parts_->gpu, parts_->last_picture, parts_->gpu.spec(*last));
        parts_->gpu.copy(parts_->options.label, *last, *parts_->last_picture);
    }
}

void Runner::paint(const Job& job, gpu::Image target) {
    Parts& parts = *parts_;
    poll();
    // A shader sets its state up on frame 0, so that frame comes again until it has been drawn whole.
    parts.started |= !parts.watch.guarded() || !parts.effect->has_state();
    if (!parts.started && parts.watch.fresh()) {
        parts.first_frame = job.moment.frame;
    }
    Job counted = job;
    counted.moment.frame -= std::min(parts.first_frame, job.moment.frame);
    parts.refusal.clear();
    try {
        Painting(parts, counted, target).record();
    } catch (const gpu::DeviceLost&) {
        throw;
    } catch (const gpu::OutOfMemory&) {
        throw;
    } catch (const Error& error) {
        if (parts.options.miniature || job.exact) {
            throw;
        }
        parts.refusal = error.what();
        Painting(parts, counted, target).show(target, true);
    }
}

bool Runner::poll() {
    if (std::exchange(parts_->epoch, parts_->gpu.epoch()) != parts_->epoch) {
        parts_->watch.forget();
        parts_->state.confirm();
    }
    const Watch::News news = parts_->watch.poll();
    if (news.whole) {
        parts_->started = true;
        parts_->state.confirm();
    }
    if (news.cut) {
        parts_->state.fall_back();
    }
    return parts_->watch.wants_painting();
}

bool Runner::unsettled() const { return parts_->watch.unsettled(); }
const std::string& Runner::trouble() const {
    return parts_->refusal.empty() ? parts_->watch.trouble() : parts_->refusal;
}
double Runner::scale() const { return parts_->watch.frozen() ? 0 : parts_->watch.scale(); }

void Runner::list_state(bool held, const std::function<void(const StatePiece&)>& visit) const {
    parts_->state.list(held, visit);
}

void Runner::restore(std::uint32_t part, const gpu::ImageSpec& spec, std::span<const std::byte> bytes,
                     bool same_frame) {
    parts_->started = true;
    parts_->state.restore(part, spec, bytes, same_frame);
}

void Runner::reset() {
    parts_->state.reset();
    parts_->started = false;
    parts_->first_frame = 0;
}

} // namespace ghost::shader
