#include "nodes/registry.hpp"

#include "nodes/audio/audio.hpp"
#include "nodes/control/control.hpp"
#include "nodes/drawing/drawing.hpp"
#include "nodes/images/images.hpp"
#include "nodes/perform/perform.hpp"
#include "nodes/physics/physics.hpp"
#include "nodes/scene/scene.hpp"
#include "nodes/scripts/plugins/plugins.hpp"
#include "nodes/scripts/scripts.hpp"
#include "nodes/values/values.hpp"
#include "nodes/video/video.hpp"

namespace ghost::nodes {

const graph::Registry& registry() {
    static const graph::Registry all = [] {
        graph::Registry made;
        for (const auto add : {add_time, add_flow, add_values, add_control, add_images, add_drawing, add_shaders,
                               add_scene, add_physics, add_scripts, add_audio, add_video, add_debug}) {
            add(made);
        }
        add_perform(made);
        add_master(made);
        plugins::add_plugins(made); // Last, so that none takes the name of a node above.
        return made;
    }();
    return all;
}

} // namespace ghost::nodes
