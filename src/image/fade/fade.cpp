#include "image/fade/fade.hpp"

#include "gpu/gpu.hpp"
#include "image/fade/constants.h"
#include "shaders/fade.hpp"

namespace ghost::image {
namespace {

const gpu::Label fade_label("image.fade");

} // namespace

bool can_fade(gpu::Gpu& gpu) { return gpu.ready(gpu.pipeline(shaders::fade)); }

void fade(gpu::Gpu& gpu, gpu::Image from, gpu::Image to, double progress, gpu::Image target) {
    gpu::Pass pass = gpu.pass(fade_label);
    pass.dispatch(gpu.pipeline(shaders::fade), gpu::cover(gpu.spec(target).size, {fade_group_side, fade_group_side}),
                  FadeConstants{pass.read(from), pass.read(to), pass.write(target), static_cast<float>(progress)});
}

} // namespace ghost::image
