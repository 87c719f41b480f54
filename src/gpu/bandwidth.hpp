#pragma once

namespace ghost::gpu {

class Gpu;

/// Bytes read plus bytes written in a second: the best of several large buffer copies and compute copies.
/// It waits for the GPU and resets its figures.
double measure_copy_bandwidth(Gpu& gpu);

} // namespace ghost::gpu
