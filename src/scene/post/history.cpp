#include "scene/post/history.hpp"

#include "scene/post/constants.h"
#include "shaders/scene_settle.hpp"

namespace ghost::scene {
namespace {

const gpu::Label label("scene.antialias");

/// A moving picture is the mean of about this many frames.
constexpr std::uint32_t most_moving_frames = 8;
constexpr std::uint32_t easing_frames = 20;

/// Roberts's sequence, which fills the square evenly from any start. The first is the middle.
vec2 jitter_of(std::uint32_t index) {
    const auto along = [&](double step) { return narrow(std::fmod(0.5 + (step * index), 1) - 0.5); };
    return {along(0.7548776662466927), along(0.5698402909980532)};
}

} // namespace

bool History::ready() const { return all_ready(gpu_, {&shaders::scene_settle}); }

void History::forget() {
    for (Moment* moment : {&past_, &now_}) {
        gpu_.destroy(moment->depths);
        gpu_.destroy(std::exchange(*moment, {}).image);
    }
}

void History::begin(Shoot& shoot, Take& take, bool slow) {
    const bool edited = take.held && now_.look != take.look; // A held frame shows an edit whole.
    if (now_.drawn && now_.frame != take.frame) {
        std::swap(past_, now_);
    }
    Shot& shot = shoot.shot;
    pace_ = slow ? Pace{144, 48} : Pace{24, 9};
    take.follows = past_.drawn &= past_.epoch == take.epoch && !edited;
    now_ = {now_.image, now_.depths, shot.view, take.frame, take.look, take.epoch, shoot.scene.stamp()};
    if (past_.drawn) {
        now_.frames = past_.frames + 1;
        now_.still_frames = past_.look == take.look ? past_.still_frames + 1 : 0;
        now_.easing_frames = eases_ ? easing_frames : std::max(past_.easing_frames, 1U) - 1;
    }
    eases_ = false;
    shot.jitter = jitter_of(now_.frames % 256);
    shot.moved = now_.stamp != past_.stamp ? now_.stamp : absent;
    shot.past_view = past_.view;
    shot.pattern = now_.frames;
    shot.view.center = {shot.view.center.x + shot.jitter.x, shot.view.center.y + shot.jitter.y};
}

void History::settle(Shoot& shoot, gpu::Image light, gpu::Image target) {
    const gpu::ImageSpec spec{gpu_.spec(target).size};
    const auto keep = [&](gpu::Image& image, const gpu::ImageSpec& wanted, bool needed) {
        if (!needed || !image || gpu_.spec(image) != wanted) {
            gpu_.destroy(std::exchange(image, needed ? gpu_.create_image(wanted) : gpu::Image()));
        }
    };
    keep(now_.image, spec, true);
    keep(now_.depths, {spec.size, gpu::Format::r32f}, now_.easing_frames != 0);
    const bool still = now_.still_frames != 0 && gpu_.spec(past_.image) == spec;
    // When motion stops, what has been gathered is first let fade, so that no trace of it stays in the mean.
    const std::uint32_t gathered =
        std::min(now_.frames, still ? std::max(now_.still_frames, pace_.fading_frames) - pace_.fading_frames + 2
                                    : most_moving_frames);
    gpu::Pass pass = gpu_.pass(label);
    pass.dispatch(gpu_.pipeline(shaders::scene_settle), gpu::cover(spec.size, {pixel_group, pixel_group}),
                  SettleConstants{.shot = shoot.open(pass),
                                  .light = pass.read(light),
                                  .past = read_any(pass, past_.drawn ? past_.image : gpu::Image()),
                                  .future = pass.write(now_.image),
                                  .target = pass.write(target),
                                  .fresh = 1 / static_cast<float>(gathered + 1),
                                  .is_still = still ? 1U : 0U,
                                  .easing = std::min(2 * static_cast<float>(now_.easing_frames) / easing_frames, 1.0F),
                                  .past_depths = read_any(pass, past_.drawn ? past_.depths : gpu::Image()),
                                  .depths = write_any(pass, now_.depths)});
    now_.drawn = true;
}

} // namespace ghost::scene
