#pragma once

#include "graph/declarer.hpp"
#include "shader/effect.hpp"

namespace ghost::nodes {

/// One good version of a shader file, and what a node has to know of it.
struct Compiled {
    Compiled(const std::filesystem::path& file, shader::Effect made);

    bool reads(shader::Fill fill) const { return (fills >> static_cast<unsigned>(fill) & 1U) != 0; }
    /// Whether all that it keeps from frame to frame is also kept by the other.
    bool can_continue(const Compiled& other) const;

    std::shared_ptr<const shader::Effect> effect;
    graph::SealedDeclaration pins; ///< One for each of the effect's inputs.
    std::uint32_t fills = 0;
    std::optional<std::uint32_t> time_input; ///< The input that stands in for the show's time, if it is set.
    std::optional<std::uint32_t> beat_input;
    bool reads_keys = false;
    bool has_state = false;
};

/// The further files whose text or absence went into an effect.
std::vector<std::string> other_sources(const std::filesystem::path& file, const shader::Effect& effect);

} // namespace ghost::nodes
