#pragma once

#include "gpu/gpu.hpp"
#include "shader/run/kernels.h"

namespace ghost::shader {

/// Runs one of the runner's own kernels over `size`; or, given a `verdict`, only if that says that there was a cut.
void dispatch_over(gpu::Pass& pass, gpu::Pipeline pipeline, Size size, gpu::Buffer verdict, const auto& constants) {
    if (verdict) {
        pass.dispatch_indirect(pipeline, {verdict}, constants);
    } else {
        pass.dispatch(pipeline, gpu::cover(size, {kernel_side, kernel_side}), constants);
    }
}

} // namespace ghost::shader
