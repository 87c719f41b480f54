#include "guard/hitch.hpp"

#include <fmt/chrono.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace ghost::guard {
namespace {

std::int64_t microseconds(float ms) { return std::llround(ms * 1000.0); }

double rounded(float ms) { return static_cast<double>(microseconds(ms)) / 1000; }

/// A row of a trace, on which slices are laid end to end. A viewer draws only slices that nest, so each ends within
/// the one around it, and a hitch that began before the last one's work ended comes after it.
class Track {
public:
    Track(Json& events, int id, std::string_view name) : events_(events), id_(id) {
        events_.push_back({{"name", "thread_name"}, {"ph", "M"}, {"pid", 1}, {"tid", id}, {"args", {{"name", name}}}});
    }

    void add(std::string_view name, std::int64_t start, float ms, std::span<const Share> parts) {
        start = std::max(start, end_);
        end_ = start + microseconds(ms);
        slice(name, start, end_);
        for (const Share& part : parts) {
            const std::int64_t end = std::min(start + microseconds(part.ms), end_);
            slice(part.name.view(), std::exchange(start, end), end);
        }
    }

private:
    void slice(std::string_view name, std::int64_t start, std::int64_t end) {
        if (end > start) {
            events_.push_back(
                {{"name", name}, {"ph", "X"}, {"ts", start}, {"dur", end - start}, {"pid", 1}, {"tid", id_}});
        }
    }

    Json& events_;
    int id_;
    std::int64_t end_ = 0;
};

} // namespace

std::string iso_time(std::int64_t unix_us) {
    using namespace std::chrono;
    return fmt::format("{:%FT%TZ}", sys_time<milliseconds>(milliseconds(unix_us / 1000)));
}

Json to_json(const HitchRing::Entry& entry) {
    const Hitch& hitch = entry.hitch;
    Json json{{"frame", hitch.frame},
              {"time", iso_time(hitch.unix_us)},
              {"frame_ms", rounded(hitch.frame_ms())},
              {"budget_ms", rounded(hitch.budget_ms)},
              {"pinned", entry.pinned},
              {"cpu_ms", Json::object()},
              {"gpu_ms", Json::object()},
              {"nodes", Json::array()},
              {"steps", Json::array()}};
    for (std::size_t phase = 0; phase < phase_names.size(); ++phase) {
        json["cpu_ms"][phase_names[phase]] = rounded(hitch.phase_ms[phase]);
    }
    float unlisted = hitch.gpu_ms;
    for (const Share& pass : hitch.passes) {
        json["gpu_ms"][pass.name.view()] = rounded(pass.ms);
        unlisted -= pass.ms;
    }
    if (hitch.passes.full()) {
        json["gpu_ms"]["other"] = rounded(std::max(unlisted, 0.0F));
    }
    Json& nodes = json["nodes"];
    for (const auto& [shares, on] : {std::pair(&hitch.cpu_nodes, "cpu"), std::pair(&hitch.gpu_nodes, "gpu")}) {
        for (const Share& node : *shares) {
            const auto place = std::ranges::find_if(nodes, [&](const Json& other) { return other["ms"] < node.ms; });
            nodes.insert(place, Json{{"node", node.name.view()}, {"on", on}, {"ms", rounded(node.ms)}});
        }
    }
    for (const Step step : hitch.steps) {
        json["steps"].push_back(name(step));
    }
    return json;
}

Json to_trace(std::span<const HitchRing::Entry> entries) {
    Json events = Json::array();
    Json hitches = Json::array();
    Track cpu(events, 1, "CPU");
    Track cpu_nodes(events, 2, "CPU, costliest nodes");
    Track gpu(events, 3, "GPU");
    Track gpu_nodes(events, 4, "GPU, costliest nodes");
    for (const HitchRing::Entry& entry : entries) {
        const Hitch& hitch = entry.hitch;
        const auto ms = [&](Phase phase) { return hitch.phase_ms[std::to_underlying(phase)]; };
        std::vector<Share> phases;
        phases.reserve(phase_names.size());
        for (std::size_t phase = 0; phase < phase_names.size(); ++phase) {
            phases.push_back({Name(phase_names[phase]), hitch.phase_ms[phase]});
        }
        const std::string name = fmt::format("frame {}", hitch.frame);
        const std::int64_t start = hitch.unix_us - entries.front().hitch.unix_us;
        const float turn_ms = hitch.cpu_ms + ms(Phase::wait);
        cpu.add(name, start, turn_ms, phases);
        cpu_nodes.add(name, start + microseconds(ms(Phase::commands)), ms(Phase::graph), hitch.cpu_nodes);
        gpu.add(name, start + microseconds(turn_ms), hitch.gpu_ms, hitch.passes);
        gpu_nodes.add(name, start + microseconds(turn_ms), hitch.gpu_ms, hitch.gpu_nodes);
        hitches.push_back(to_json(entry));
    }
    return {{"traceEvents", std::move(events)}, {"hitches", std::move(hitches)}};
}

} // namespace ghost::guard
