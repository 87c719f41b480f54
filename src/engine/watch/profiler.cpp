#include "engine/watch/profiler.hpp"

#include "engine/host.hpp"
#include "engine/watch/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace ghost::engine {

void Profiler::cancel(RequestId id) {
    std::erase_if(surveys_, [id](const Survey& survey) { return survey.call.id() == id; });
}

Profiler::Times& Profiler::Survey::of(std::string_view node) {
    const auto found = nodes.find(node);
    return found != nodes.end() ? found->second : nodes[std::string(node)];
}

void Profiler::sample(Survey& survey, std::span<const Owned> owners) {
    Engine& engine = host_.engine();
    const graph::Netlist& netlist = engine.evaluator().netlist();
    ++survey.cpu_frames;
    for (const auto& [node, ms] : engine.evaluator().costs()) {
        constexpr float least_ms = 0.0005F; // Those below may be very many.
        survey.of(ms >= least_ms ? netlist.path(netlist.nodes[node].entry) : "").cpu_ms += ms;
    }
    // The first frame that is known may be from long before the question.
    const gpu::FrameTimes& times = engine.gpu().last_frame();
    if (std::exchange(survey.gpu_serial, times.serial) == times.serial || survey.cpu_frames == 1) {
        return;
    }
    ++survey.gpu_frames;
    for (const gpu::PassTime& pass : times.passes) {
        const image::Wire lead = engine.images().work(pass.owner).lead;
        const Owned* owner = lead ? find_owner(owners, lead.index) : nullptr;
        survey.of(owner != nullptr ? netlist.path(owner->node->entry) : "").gpu_ms += pass.ms;
        survey.passes[pass.label.name()] += pass.ms;
    }
}

void Profiler::serve(bool drew, bool playing) {
    std::erase_if(surveys_, [&](Survey& survey) {
        if (drew && playing && survey.wanted != 0) {
            sample(survey, find_owners(host_.engine().evaluator()));
        }
        if (playing && survey.cpu_frames < survey.wanted) {
            return false;
        }
        const Call call = survey.call;
        host_.reply_later(call, [survey = std::move(survey), recent = recent_, timed = timed_] {
            return reply(survey, recent, timed);
        });
        return true;
    });
}

Reply Profiler::reply(const Survey& survey, const Recent& recent, std::uint64_t timed) {
    constexpr std::size_t most_nodes = 200;
    const auto append = [](std::string& list, const std::string& item) { list += (list.empty() ? "" : ",") + item; };
    const auto cpu_frames = static_cast<double>(std::max<std::int64_t>(survey.cpu_frames, 1));
    const auto gpu_frames = static_cast<double>(std::max<std::int64_t>(survey.gpu_frames, 1));
    std::vector<std::pair<std::string_view, Times>> means;
    means.reserve(survey.nodes.size());
    for (const auto& [node, sum] : survey.nodes) {
        means.emplace_back(node, Times{sum.cpu_ms / cpu_frames, sum.gpu_ms / gpu_frames});
    }
    std::ranges::sort(means, std::greater(), [](const auto& mean) { return mean.second.cpu_ms + mean.second.gpu_ms; });
    std::string nodes;
    for (const auto& [node, mean] : means | std::views::take(most_nodes)) {
        append(nodes, fmt::format(R"({{"node":{},"cpu_ms":{:.4f},"gpu_ms":{:.4f}}})", json_string(node), mean.cpu_ms,
                                  mean.gpu_ms));
    }
    std::string passes;
    for (const auto& [label, sum] : survey.passes) {
        append(passes, fmt::format("{}:{:.4f}", json_string(label), sum / gpu_frames));
    }
    std::string cpu;
    std::string gpu;
    for (std::uint64_t frame = timed - std::min<std::uint64_t>(timed, recent.size()); frame < timed; ++frame) {
        append(cpu, fmt::format("{:.4f}", recent[frame % recent.size()].cpu_ms));
        append(gpu, fmt::format("{:.4f}", recent[frame % recent.size()].gpu_ms));
    }
    return {fmt::format(R"({{"frames":{},"nodes":[{}],"passes":{{{}}},"recent":{{"cpu_ms":[{}],"gpu_ms":[{}]}}}})",
                        survey.cpu_frames, nodes, passes, cpu, gpu)};
}

} // namespace ghost::engine
