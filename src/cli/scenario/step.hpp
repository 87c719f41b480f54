#pragma once

#include "cli/scenario/fields.hpp"
#include "cli/scenario/scenario.hpp"

namespace ghost::cli::scenario {

/// All of a step but its frames, whose keys are `timing`. Paths start at `folder`.
Step read_step(const Fields& fields, std::span<const std::string_view> timing, const std::filesystem::path& folder);

} // namespace ghost::cli::scenario
