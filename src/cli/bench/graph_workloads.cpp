#include "cli/bench/workload.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

namespace ghost::cli::bench {
namespace {

constexpr std::uint32_t chain_length = 100;

std::uint32_t chain_count(const Setup& setup) { return std::max(setup.count / chain_length, 1U); }

/// Chains of add, multiply, max and subtract, each starting from `source` plus its own number.
std::string chains_show(const Setup& setup, std::string_view source) {
    constexpr std::array<std::pair<std::string_view, double>, 4> steps{
        {{"math.add", 1.5}, {"math.multiply", 0.999}, {"math.max", -1}, {"math.subtract", 0.25}}};
    ShowText show(setup.size, "");
    if (source.contains("time")) {
        show.add("time", "time.clock");
    }
    for (std::uint32_t chain = 0; chain < chain_count(setup); ++chain) {
        std::string wire(source);
        for (std::uint32_t depth = 0; depth < chain_length; ++depth) {
            const auto& [type, operand] = steps[depth % 4];
            wire = show.add(fmt::format("c{}_{}", chain, depth), type,
                            fmt::format(R"("a": {}, "b": {})", wire, depth == 0 ? chain : operand));
        }
    }
    return std::move(show).finish();
}

std::string graph_show(const Setup& setup) { return chains_show(setup, R"({"from": "time.frame"})"); }
std::string static_show(const Setup& setup) { return chains_show(setup, "1"); }

double sum_on(engine::Offline& offline, std::string_view pin) {
    graph::Evaluator& evaluator = offline.engine().evaluator();
    const graph::View view = evaluator.read(evaluator.netlist().find_output(pin));
    return std::accumulate(view.words, view.element(view.count), 0.0);
}

double relative_error(double value, double expected) { return std::abs((value / expected) - 1); }

/// Checks the sum of the chains' ends against plain arithmetic from `source`.
Result check_chains(engine::Offline offline, const Setup& setup, double source) {
    double sum = 0;
    double expected = 0;
    for (std::uint32_t chain = 0; chain < chain_count(setup); ++chain) {
        sum += sum_on(offline, fmt::format("c{}_{}", chain, chain_length - 1));
        double x = source + chain;
        for (std::uint32_t depth = 1; depth < chain_length; ++depth) {
            x = std::array{x + 1.5, x * 0.999, std::max(x, -1.0), x - 0.25}[depth % 4];
        }
        expected += x;
    }
    return {offline.report(), {{"sum", sum}, at_most("error", relative_error(sum, expected), 0)}};
}

/// Times the peer, checks that it got the same sum, and sets the target of half its time.
void compare(Result& result, std::string_view name, const Setup& setup, double tolerance) {
    if (setup.peers) {
        const Peer& peer = result.peer.emplace(run_peer(name, setup));
        result.quality.push_back(at_most("peer_error", relative_error(peer.check, result.quality[0].value), tolerance));
        result.targets.push_back(at_most("share_of_peer", result.report.cpu_ms.graph / peer.ms, 0.5));
    }
}

Result measure_graph(const Setup& setup) {
    Result result = check_chains(run(graph_show(setup), setup), setup, static_cast<double>(setup.frames - 1));
    compare(result, "graph", setup, 1e-4); // Pure Data computes in single precision.
    return result;
}

Result measure_static(const Setup& setup) {
    Result result = check_chains(run(static_show(setup), setup), setup, 1);
    const Setup moving{graph_workloads()[0].count, setup.frames, setup.size, setup.gpu, false};
    result.targets.push_back(
        at_most("share_of_graph", result.report.cpu_ms.graph / measure_graph(moving).report.cpu_ms.graph, 0.1));
    return result;
}

std::string spread_show(const Setup& setup) {
    ShowText show(setup.size, "");
    const std::string time = show.add("time", "time.clock");
    const std::string x =
        show.add("x", "spread.linear", fmt::format(R"("start": 0, "end": 1, "count": {})", setup.count));
    const std::array<std::pair<std::string_view, std::string_view>, 8> steps{{{"add", time},
                                                                              {"multiply", "1.5"},
                                                                              {"subtract", "0.25"},
                                                                              {"max", "0.5"},
                                                                              {"multiply", x},
                                                                              {"add", "2"},
                                                                              {"subtract", time},
                                                                              {"multiply", "0.5"}}};
    std::string wire = x;
    for (char name = 'a'; const auto& [type, operand] : steps) {
        wire = show.add(std::string(1, name++), fmt::format("math.{}", type),
                        fmt::format(R"("a": {}, "b": {})", wire, operand));
    }
    return std::move(show).finish();
}

Result measure_spread(const Setup& setup) {
    engine::Offline offline = run(spread_show(setup), setup);
    const double time = static_cast<double>(setup.frames - 1) / 60;
    double expected = 0;
    for (std::uint32_t index = 0; index < setup.count; ++index) {
        const double x = index / std::max(setup.count - 1.0, 1.0);
        expected += ((std::max(((x + time) * 1.5) - 0.25, 0.5) * x) + 2 - time) * 0.5;
    }
    const double sum = sum_on(offline, "h");
    Result result{offline.report(), {{"sum", sum}, at_most("error", relative_error(sum, expected), 1e-9)}};
    compare(result, "spread", setup, 1e-9);
    return result;
}

} // namespace

std::span<const Workload> graph_workloads() {
    static constexpr std::array<Workload, 3> all{{
        {"graph",
         "chains of 100 scalar nodes, all changing on every frame",
         1000,
         10'000,
         {1920, 1080},
         graph_show,
         measure_graph},
        {"static", "scalar nodes of which none changes", 50'000, 10'000, {1920, 1080}, static_show, measure_static},
        {"spread", "8 arithmetic nodes over a spread", 1'000'000, 600, {1920, 1080}, spread_show, measure_spread},
    }};
    return all;
}

} // namespace ghost::cli::bench
