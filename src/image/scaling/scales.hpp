#pragma once

#include "image/plan.hpp"
#include "image/quality.hpp"

namespace ghost::image {

/// Gives each group of the plan its scale and its period. `picture` is the size of the show's.
void set_scales(Plan& plan, const Quality& quality, Size picture);

/// For the passes that a node answers for: those of its dispatch, and of its parts.
Work work_of(const Plan& plan, std::uint32_t node);

} // namespace ghost::image
