#pragma once

#include "shader/spirv/frame.hpp"

namespace ghost::shader::spirv {

/// How long a shader can run. Costs are in operations, each about one instruction of a GPU.
struct Workload {
    /// A loop that may be long.
    struct Check {
        double cost; ///< Of a round, with one round of each such loop inside.
        bool barriers;
    };

    std::map<Id, Check> checks; ///< By the label of the loop's header.
    double cost = 0;            ///< Of an invocation, with one round of each of those.
    bool barriers = false;
};

/// Throws Error if the shader is too large for a driver once its calls are expanded.
Workload weigh(const Module& module);

/// Makes each round of the loops that may be long pay its cost, look at the deadline once a quantum is spent, and
/// leave the loop if that has passed.
void add_checks(Module& module, Frame& frame, const Workload& workload);

} // namespace ghost::shader::spirv
