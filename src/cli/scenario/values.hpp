#pragma once

#include "base/json.hpp"
#include "cli/scenario/outcome.hpp"
#include "cli/scenario/scenario.hpp"
#include "engine/request.hpp"

/// Each of these compares what a host gave with what a step expects.
namespace ghost::cli::scenario {

/// The elements of a pin or the one pixel, against "equals", "min", "max" and "count".
std::optional<Failure> compare_elements(const Step& step, const Json& elements, std::string what);

/// Against "refused" and "reply".
std::optional<Failure> compare_reply(const Step& step, const engine::Reply& reply);

/// Whether `node` is the one named, or inside it if that is a subpatch.
bool is_within(std::string_view node, std::string_view named);

} // namespace ghost::cli::scenario
