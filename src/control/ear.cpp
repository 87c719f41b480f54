#include "control/ear.hpp"

#include <algorithm>

namespace ghost::control {

void Ear::tune(std::span<const Topic> topics) {
    if (std::ranges::equal(topics, topics_)) {
        return;
    }
    for (const Topic topic : topics_) {
        service_.listeners_.erase({topic, node_});
    }
    topics_.assign_range(topics);
    for (const Topic topic : topics_) {
        service_.listeners_.emplace(topic, node_);
    }
}

} // namespace ghost::control
