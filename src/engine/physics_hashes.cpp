#include "engine/physics_hashes.hpp"

#include "engine/host.hpp"
#include "physics/world.hpp"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace ghost::engine {
namespace {

std::optional<Reply> take_hashes(Host& host, const Call& call) {
    constexpr std::size_t page = 1 << 18; // Hashes, of 8 digits each.
    physics::World& world = host.engine().physics();
    const graph::Netlist& netlist = host.engine().evaluator().netlist();
    Json runs = Json::array();
    for (const physics::World::Hashes& run : world.take_trace(page)) {
        const auto node = std::ranges::find(netlist.nodes, run.key, &graph::Netlist::Node::key);
        runs.push_back({{"tick", run.tick},
                        {"node", node != netlist.nodes.end() ? netlist.path(node->entry) : ""},
                        {"first", run.first},
                        {"hashes", fmt::format("{:08x}", fmt::join(run.bodies, ""))}});
    }
    if (call.flag("stop")) {
        world.stop_trace();
    }
    return Reply{to_text({{"runs", std::move(runs)}, {"more", world.has_trace()}})};
}

} // namespace

Command physics_hashes_command() {
    return {"physics_hashes",
            "The hash of each physics body's state after each tick since the last call, as 8 digits a body from the "
            "body `first` on. None are worked out before the first call. Call again while there are `more`.",
            Command::Effect::changes,
            {{"stop", Parameter::Kind::boolean, "Work out no more, and drop those that are left."}},
            nullptr,
            take_hashes};
}

} // namespace ghost::engine
