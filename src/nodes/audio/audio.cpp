#include "nodes/audio/audio.hpp"

#include "nodes/audio/family.hpp"

namespace ghost::nodes {

void add_audio(graph::Registry& registry) {
    using namespace sound;
    for (const auto add : {add_sources, add_buses, add_levels, add_spectra, add_texture, add_rhythm}) {
        add(registry);
    }
}

} // namespace ghost::nodes
