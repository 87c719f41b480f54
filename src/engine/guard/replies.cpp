#include "engine/guard/replies.hpp"

#include "base/files.hpp"
#include "engine/guard/guard_board.hpp"
#include "engine/session.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace ghost::engine {
namespace {

using Answer = std::optional<Reply>;
using guard::HitchRing;

HitchRing& ring(Session& session) { return GuardBoard::of(session.board()).hitches; }

Answer list_hitches(Session& session, const Call& /*call*/) {
    Json hitches = Json::array();
    for (const HitchRing::Entry& entry : ring(session).list()) {
        hitches.push_back(guard::to_json(entry));
    }
    return Reply{to_text({{"hitches", std::move(hitches)}, {"dropped", ring(session).dropped()}})};
}

Answer pin_hitch(Session& session, const Call& call) {
    if (call.flag("clear")) {
        ring(session).unpin_all();
        return Reply{};
    }
    const std::optional<guard::Hitch> hitch = ring(session).pin_latest();
    if (!hitch) {
        fail("there has been no hitch to pin");
    }
    return Reply{to_text(guard::to_json({*hitch, true}))};
}

Answer export_hitches(Session& session, const Call& /*call*/) {
    using namespace std::chrono;
    std::vector<HitchRing::Entry> entries = ring(session).list();
    std::erase_if(entries, [](const HitchRing::Entry& entry) { return !entry.pinned; });
    const std::filesystem::path folder = state_folder() / "hitches";
    std::filesystem::create_directories(folder);
    std::filesystem::path file;
    for (auto now = floor<microseconds>(system_clock::now()); file.empty() || exists(file); now += 1ms) {
        file = folder / fmt::format("hitch_{}.json", guard::iso_time(now.time_since_epoch().count()));
    }
    write_file(file, to_text(guard::to_trace(entries), 1) + '\n', Durability::power_cut);
    return Reply{to_text({{"file", file.string()}, {"count", entries.size()}})};
}

} // namespace

Json to_json(const CutNode& node) {
    return {{"node", node.name.view()},
            {"on", node.on_cpu ? "cpu" : "gpu"},
            {"scale", std::round(node.scale * 100.0) / 100},
            {"period", node.period}};
}

Json refusal_of(const guard::PresetGate& presets) {
    return {{"preset", name(presets.wanted)},
            {"reason", fmt::format(R"("{}" would take about {:.3g} ms a frame on this device, over {} times the )"
                                   R"(budget of {:.4g} ms; "{}" stays)",
                                   name(presets.wanted), presets.predicted_ms, guard::PresetGate::most_share,
                                   presets.budget_ms, name(presets.active))}};
}

Json guard_status(Board& board) {
    const GuardStatus status = GuardBoard::of(board).status.read();
    Json json{{"level", name(status.level)},
              {"steps", Json::array()},
              {"nodes", Json::array()},
              {"node_count", status.node_count},
              {"budget_ms", status.budget_ms},
              {"preset", name(status.presets.active)},
              {"preset_refused", status.presets.refused() ? refusal_of(status.presets) : Json()}};
    for (const guard::Step step : status.steps) {
        json["steps"].push_back(name(step));
    }
    for (const CutNode& node : status.nodes) {
        json["nodes"].push_back(to_json(node));
    }
    return json;
}

std::vector<Command> hitch_commands() {
    using Effect = Command::Effect;
    return {
        {"hitch_list",
         "The last 32 frames that took twice the budget or more, oldest first, each with its CPU time by phase, its "
         "GPU time by pass, its costliest `nodes` and the PerfGuard `steps` that were active. `dropped` counts those "
         "that found all 32 pinned.",
         Effect::reads,
         {},
         list_hitches},
        {"hitch_pin",
         "Pins the latest hitch, so that later ones never overwrite it, and replies with it.",
         Effect::changes,
         {{"clear", Parameter::Kind::boolean, "Unpin every hitch instead."}},
         pin_hitch},
        {"hitch_export",
         "Writes the pinned hitches to a new `file` in the state folder, as a trace that Perfetto opens.",
         Effect::changes,
         {},
         export_hitches},
    };
}

} // namespace ghost::engine
