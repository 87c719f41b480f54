#include "scene/post/history.hpp"

#include "scene/post/constants.h"
#include "shaders/scene_settle.hpp"

namespace ghost::scene {
namespace {

const gpu::Label label("scene.antialias");

/// A moving picture is the mean of about this many frames.
constexpr std::uint32_t most_moving_frames = 8;
constexpr std::uint32_t fading_frames = 9;

/// Roberts's sequence, which fills the square evenly from any start. The first is the middle.
vec2 jitter_of(std::uint32_t index) {
    const auto along = [&](double step) { return narrow(std::fmod(0.5 + (step * index), 1) - 0.5); };
    return {along(0.7548776662466927), along(0.5698402909980532)};
}

} // namespace

bool History::ready() const { return all_ready(gpu_, {&shaders::scene_settle}); }

void History::forget() {
    gpu_.destroy(std::exchange(past_, {}).image);
    gpu_.destroy(std::exchange(now_, {}).image);
}

void History::begin(Shot& shot, std::uint64_t frame, bool held, std::uint64_t look, std::uint64_t epoch) {
    const bool edited = held && now_.look != look; // A held frame shows an edit whole.
    if (now_.drawn && now_.frame != frame) {
        std::swap(past_, now_);
    }
    past_.drawn &= past_.epoch == epoch && !edited;
    now_ = {.image = now_.image, .view = shot.view, .frame = frame, .look = look, .epoch = epoch};
    if (past_.drawn) {
        now_.frames = past_.frames + 1;
        now_.still_frames = past_.look == look ? past_.still_frames + 1 : 0;
    }
    jitter_ = jitter_of(now_.frames % 256);
    shot.past_view = past_.view;
    shot.pattern = now_.frames;
    shot.view.center = {shot.view.center.x + jitter_.x, shot.view.center.y + jitter_.y};
}

void History::settle(Shoot& shoot, gpu::Image light, gpu::Image target,
                     const std::function<void(gpu::Pass&)>& declare) {
    const gpu::ImageSpec spec{gpu_.spec(target).size};
    if (!now_.image || gpu_.spec(now_.image) != spec) {
        gpu_.destroy(std::exchange(now_.image, gpu_.create_image(spec)));
    }
    now_.stamp = shoot.scene.stamp();
    const bool still = now_.still_frames != 0 && gpu_.spec(past_.image) == spec;
    // When motion stops, what has been gathered is first let fade, so that no trace of it stays in the mean.
    const std::uint32_t gathered = std::min(
        now_.frames, still ? std::max(now_.still_frames, fading_frames) - fading_frames + 2 : most_moving_frames);
    gpu::Pass pass = gpu_.pass(label);
    declare(pass);
    pass.dispatch(gpu_.pipeline(shaders::scene_settle), gpu::cover(spec.size, {pixel_group, pixel_group}),
                  SettleConstants{.shot = shoot.open(pass),
                                  .light = pass.read(light),
                                  .past = past_.drawn ? pass.read(past_.image) : ReadImage{absent},
                                  .future = pass.write(now_.image),
                                  .target = pass.write(target),
                                  .jitter = jitter_,
                                  .fresh = 1.0F / static_cast<float>(gathered + 1),
                                  .moved = now_.stamp != past_.stamp ? now_.stamp : absent,
                                  .is_still = still ? 1U : 0U});
    now_.drawn = true;
}

} // namespace ghost::scene
