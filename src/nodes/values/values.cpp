#include "nodes/values/values.hpp"

#include "nodes/values/family.hpp"

namespace ghost::nodes {

void add_values(graph::Registry& registry) {
    using namespace values;
    for (const auto add : {add_math, add_spread_generators, add_spread_numbers, add_spread_order}) {
        add(registry);
    }
}

} // namespace ghost::nodes
