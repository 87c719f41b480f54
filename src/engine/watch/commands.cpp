#include "engine/watch/commands.hpp"

#include "engine/host.hpp"
#include "engine/watch/scenes.hpp"
#include "engine/watch/watcher.hpp"

namespace ghost::engine {

std::vector<Command> watch_commands() {
    using Kind = Parameter::Kind;
    using Effect = Command::Effect;
    constexpr Parameter scene{"node", Kind::string, "A scene.render, or any object. By default the show's output."};
    constexpr Parameter camera{
        "camera", Kind::list,
        "Six numbers: look from this position at this target, and not through the show's camera."};
    return {
        {"thumbnails",
         "Small pictures of up to 64 image nodes, over black, one above another in one PNG. They are taken from the "
         "next frame without delaying it, and so may be softer than a screenshot. Each of `images` has a `version`, "
         "and its `top`, `width` and `height` in the PNG unless that version is `known`; or else an `error`.",
         Effect::reads,
         {{"nodes", Kind::list, R"(Each is "node", "node.output", or "" for the show's output.)", true},
          {"side", Kind::integer, "The longest side of each; 160 by default.", false, 8, 1440},
          {"known", Kind::list, "Versions that need not be sent again."},
          {"camera", Kind::list,
           "Six numbers, a position and a target: draws one scene.render or object from there, at the preset eco. The "
           "show is not affected."}},
         nullptr,
         [](Host& host, const Call& call) { return host.watcher().thumbnails(call); }},
        {"pins_get",
         "The `type`, `count` and first elements (`value`) of up to 1,024 outputs, in order, with every edit so far; "
         "null for one that does not exist. `value` is left out where it would cost the frame time; pin_get has it.",
         Effect::reads,
         {{"pins", Kind::list, R"(Each is "node" or "node.output".)", true},
          {"limit", Kind::integer, "The most elements of each; 4 by default.", false, 0, 256}},
         nullptr,
         [](Host& host, const Call& call) { return host.watcher().pins(call); }},
        {"node_times",
         "Times the next frames of a playing show. `nodes` has the 200 costliest with their mean `cpu_ms` and "
         "`gpu_ms`, and `passes` the GPU's time by pass. Nodes that are fused count as one, small pure nodes are not "
         "timed, and the node \"\" has the rest. `recent` has the whole times of the last 120 frames that played.",
         Effect::reads,
         {{"frames", Kind::integer, "How many; 10 by default. With 0, or while paused, it gives only `recent`.", false,
           0, 3600}},
         nullptr,
         [](Host& host, const Call& call) { return host.watcher().times(call); }},
        {"scene_view",
         "The `camera` of a 3D picture: its node, position and axes, and `slope`, half the picture's height one metre "
         "ahead. With `object`, also that one's `position` in the world and the `axes` along which its pin moves it.",
         Effect::reads,
         {scene,
          camera,
          {"object", Kind::string, "A node in that scene."},
          {"element", Kind::integer, "Of its spread; 0 by default.", false, 0, UINT32_MAX}},
         nullptr,
         describe_view},
        {"scene_pick",
         "What a point of a 3D picture shows: the `hit` has the object's `node`, the `element` of its spread and the "
         "`point`, or is null. A model counts as the spheres round its parts, and bodies and particles that move on "
         "the GPU are not found. `partial` is true if it gave up after 200,000 instances.",
         Effect::reads,
         {scene,
          camera,
          {"at", Kind::list, "x and y, from 0 to 1 across the picture from its top left.", true},
          {"aspect", Kind::number, "The picture's width over its height, if it is not the show's.", false, 0, 16'384}},
         nullptr,
         pick},
    };
}

} // namespace ghost::engine
