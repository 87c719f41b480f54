#pragma once

#include "graph/context.hpp"
#include "nodes/scripts/lua/heading.hpp"
#include "nodes/scripts/lua/state_codec.hpp"
#include "nodes/scripts/lua/variables.hpp"

namespace ghost::nodes::lua {

/// One version of a script's file. It is loaded on any thread, and then serves all its nodes on the frame thread.
class Script {
public:
    static constexpr std::size_t most_file_bytes = std::size_t{16} << 20;

    /// Throws Error with the file and line.
    explicit Script(const std::filesystem::path& file);

    /// Calls its `run` for a node that is linked with its pins. Throws Error likewise, or Overrun.
    void run(graph::Context& context);

    graph::SealedDeclaration pins;

private:
    void push_arguments(const graph::Context& context);
    void take_results(graph::Context& context);
    /// Warns, once, if the call has left something in a variable, where it will not last.
    void check_variables();

    Machine machine_;
    Budget budget_{};
    StateCodec codec_;
    Variables variables_;
    std::uint64_t first_random_ = 0;
    std::uint64_t calls_ = 0;
    int line_ = 0; ///< Of `run`.
};

} // namespace ghost::nodes::lua
