#pragma once

#include "guard/phase.hpp"

/// Tells the Tracy profiler about the frame thread. Unless the program is built with it, these do nothing.
namespace ghost::guard {

struct Hitch;

/// Ends the zone that is open, and begins the phase's.
void trace_phase(Phase phase);
/// Ends the zone that is open, and marks a frame if one `ran`.
void trace_end(bool ran);
void trace_frame(double cpu_ms, double gpu_ms);
void trace_hitch(const Hitch& hitch);

} // namespace ghost::guard
