#include "nodes/values/values.hpp"

#include "nodes/values/family.hpp"

namespace ghost::nodes {

void add_values(graph::Registry& registry) {
    using namespace values;
    for (const auto add : {add_color, add_ease, add_envelope, add_logic, add_math, add_matrix, add_motion, add_noise,
                           add_random, add_sequence, add_spread_generators, add_spread_numbers, add_spread_order,
                           add_string, add_timelines, add_timing, add_vector}) {
        add(registry);
    }
}

} // namespace ghost::nodes
