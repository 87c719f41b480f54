#pragma once

#include "cli/bench/workload.hpp"

/// The shows of the 3D benchmarks. Each adds to `base`. Nodes called "picture" and "feedN" are their renders.
namespace ghost::cli::bench::scenes {

std::string base(const Setup& setup);

std::string base_high(const Setup& setup);
std::string crowd(const Setup& setup);
std::string lights(const Setup& setup);
std::string city(const Setup& setup);
std::string effects(const Setup& setup);
std::string rain(const Setup& setup);
std::string screens(const Setup& setup);
std::string probes(const Setup& setup);
std::string ultra(const Setup& setup);
/// The same, at the show's preset.
std::string any_preset(const Setup& setup);

} // namespace ghost::cli::bench::scenes
