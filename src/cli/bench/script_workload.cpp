#include "base/files.hpp"
#include "cli/bench/workload.hpp"
#include "cli/tools/temporary_folder.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

namespace ghost::cli::bench {
namespace {

constexpr std::uint32_t calls = 1000; ///< Nodes of one number each, for timing a call.

/// bench/peers/script.py has the same two functions.
void write_scripts(const Setup&, const std::filesystem::path& folder) {
    write_file(folder / "one.lua", R"(input("x") input("t") output("out")
function run(inputs) return math.sin(inputs.x + inputs.t) * 0.5 + 0.25 end
)",
               Durability::crash);
    write_file(folder / "spread.lua",
               R"(input("x", "number", {spread = true}) input("t") output("out", "number", {spread = true})
function run(inputs)
  local x, t, sin = inputs.x, inputs.t, math.sin
  for i = 1, #x do x[i] = sin(x[i] + t) * 0.5 + 0.25 end
  return x
end
)",
               Durability::crash);
}

std::string spread_show(const Setup& setup) {
    ShowText show(setup.size, "");
    show.add(
        "script", "script.lua",
        fmt::format(R"("file": "spread.lua", "t": {}, "x": {})", show.add("time", "time.clock"),
                    show.add("x", "spread.linear", fmt::format(R"("start": 0, "end": 1, "count": {})", setup.count))));
    return std::move(show).finish();
}

std::string calls_show(const Setup& setup) {
    ShowText show(setup.size, "");
    const std::string time = show.add("time", "time.clock");
    for (std::uint32_t index = 0; index < calls; ++index) {
        show.add(fmt::format("n{}", index), "script.lua",
                 fmt::format(R"("file": "one.lua", "t": {}, "x": {})", time, index));
    }
    return std::move(show).finish();
}

Result measure(const Setup& setup) {
    const tools::TemporaryFolder folder(std::filesystem::temp_directory_path());
    write_scripts(setup, folder.path());
    const double time = static_cast<double>(setup.frames - 1) / 60;
    const auto play = [&](std::string text, std::string_view pin) {
        engine::Offline offline(show::Document::parse(std::move(text), folder.path() / "show.json"), {.gpu = setup.gpu},
                                Clock::now());
        offline.run(setup.frames, 0);
        graph::Evaluator& evaluator = offline.engine().evaluator();
        const graph::View view = evaluator.read(evaluator.netlist().find_output(pin));
        return std::pair(std::accumulate(view.words, view.element(view.count), 0.0), offline.report());
    };
    const auto [sum, report] = play(spread_show(setup), "script");
    const auto [one, called] = play(calls_show(setup), "n7");
    const auto wave = [time](double x) { return (std::sin(x + time) * 0.5) + 0.25; };
    double expected = 0;
    for (std::uint32_t index = 0; index < setup.count; ++index) {
        expected += wave(index / std::max(setup.count - 1.0, 1.0));
    }
    Result result{
        report,
        {{"sum", sum}, at_most("error", (std::abs(sum - expected) / setup.count) + std::abs(one - wave(7)), 1e-9)},
        {{"call_us", called.cpu_ms.graph * 1000 / calls}}};
    if (setup.peers) {
        const Peer& peer = result.peer.emplace(run_peer("script", setup));
        result.quality.push_back(at_most("peer_error", std::abs(peer.check - sum) / setup.count, 1e-9));
        result.targets.push_back({"share_of_peer", report.cpu_ms.graph / peer.ms});
    }
    return result;
}

} // namespace

std::span<const Workload> script_workloads() {
    static constexpr std::array<Workload, 1> all{{{"script",
                                                   "a Lua function over a spread, and 1,000 calls of one",
                                                   100'000,
                                                   120,
                                                   {1920, 1080},
                                                   spread_show,
                                                   measure,
                                                   write_scripts}}};
    return all;
}

} // namespace ghost::cli::bench
