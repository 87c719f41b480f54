#include "base/files.hpp"
#include "base/nearest.hpp"
#include "cli/bench/workload.hpp"
#include "cli/commands.hpp"
#include "io/png.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace ghost::cli {
namespace {

using namespace bench;

/// The workload of that name, or all of them.
std::vector<Workload> choose(std::string_view name) {
    std::vector<Workload> chosen;
    Nearest nearest(name);
    std::string names;
    for (const auto& group :
         {graph_workloads(),      script_workloads(),   image_workloads(),   scene_workloads(),       guard_workloads(),
          output_workloads(),     deadline_workloads(), runaway_workloads(), file_workloads(),        host_workloads(),
          checkpoint_workloads(), clock_workloads(),    control_workloads(), shader_node_workloads(), audio_workloads(),
          suite_workloads(),      pile_workloads(),     perform_workloads(), editor_workloads(),      video_workloads(),
          light_workloads(),      ladder_workloads()}) {
        for (const Workload& workload : group) {
            nearest.offer(workload.name);
            names += fmt::format("\n  {:<10} {}", workload.name, workload.summary);
            if (name.empty() || name == workload.name) {
                chosen.push_back(workload);
            }
        }
    }
    if (chosen.empty()) {
        throw Misuse(fmt::format("there is no benchmark \"{}\"{}{}", name, nearest.hint(), names));
    }
    return chosen;
}

const char* bound_name(const Figure& figure) { return figure.bound == Figure::Bound::at_most ? "at_most" : "at_least"; }

Json to_json(const Workload& workload, const Setup& setup, const Result& result) {
    Json json{{"name", workload.name}, {"count", setup.count}, {"size", {setup.size.width, setup.size.height}}};
    json.update(result.report.json());
    for (const Figure& figure : result.quality) {
        json["quality"][figure.name] = figure.value;
    }
    for (const Figure& figure : result.targets) {
        Json& target = json["targets"][figure.name] = {{"value", figure.value}};
        if (figure.bound != Figure::Bound::none) {
            target.update({{bound_name(figure), figure.limit}, {"met", figure.holds()}});
        }
    }
    if (const auto tick = std::ranges::find(result.targets, "tick_ms", &Figure::name); tick != result.targets.end()) {
        json["tick_ms"] = tick->value;
    }
    if (result.peer) {
        json["peer"] = Json::parse(result.peer->json);
    }
    return json;
}

void print(const Workload& workload, const Setup& setup, const Result& result) {
    const engine::Report& report = result.report;
    if (report.frames == 0) {
        fmt::println(
            "{}: {} (count {}){}", workload.name, workload.summary, setup.count,
            report.gpu.empty() ? "" : fmt::format(" at {}x{} on {}", setup.size.width, setup.size.height, report.gpu));
    } else {
        fmt::println("{}: {} (count {}, {}x{}, {} frames) on {}", workload.name, workload.summary, setup.count,
                     setup.size.width, setup.size.height, setup.frames, report.gpu);
        fmt::println("  frame {:.4g} ms (p99 {:.4g}), graph {:.4g} ms, GPU {:.4g} ms in {:.3g} dispatches, first frame "
                     "{:.0f} ms",
                     report.frame_ms.mean, report.frame_ms.p99, report.cpu_ms.graph,
                     engine::Report::total(report.gpu_ms), report.dispatches_per_frame, report.first_frame_ms);
    }
    if (result.peer) {
        fmt::println("  {}: {:.4g} ms", result.peer->name, result.peer->ms);
    }
    for (const auto* figures : {&result.quality, &result.targets}) {
        for (const Figure& figure : *figures) {
            fmt::println(
                "  {:<24} {:<10.4g}{}", figure.name, figure.value,
                figure.bound == Figure::Bound::none
                    ? ""
                    : fmt::format(" {} {:g}: {}", bound_name(figure), figure.limit, figure.holds() ? "met" : "MISSED"));
        }
    }
    std::fflush(stdout);
}

void save_pictures(const Workload& workload, const Setup& setup, const Result& result,
                   const std::filesystem::path& folder) {
    for (const auto& [name, pixels] : folder.empty() ? decltype(result.pictures)() : result.pictures) {
        write_file(folder / fmt::format("{}-{}.png", workload.name, name), io::encode_png(pixels, setup.size, false),
                   Durability::crash);
    }
}

} // namespace

int run_benchmarks(const Arguments& arguments) {
    if (arguments.name.empty() && (arguments.count || !arguments.emit.empty())) {
        throw Misuse("--count and --emit need the name of a benchmark");
    }
    Json replies = Json::array();
    bool sound = true;
    for (const Workload& workload : choose(arguments.name)) {
        const Setup setup{arguments.count.value_or(workload.count), arguments.frames.value_or(workload.frames),
                          arguments.size.value_or(workload.size), arguments.gpu, arguments.peers};
        if (!arguments.emit.empty()) {
            show::Document::parse(workload.show(setup), arguments.emit).save(arguments.emit);
            if (workload.write_files != nullptr) {
                workload.write_files(setup, std::filesystem::path(arguments.emit).parent_path());
            }
            fmt::println("{}", arguments.json ? to_text({{"show", arguments.emit}}) : "Wrote " + arguments.emit);
            return 0;
        }
        Result result = workload.measure(setup);
        save_pictures(workload, setup, result, arguments.pictures);
        std::erase_if(result.targets,
                      [&](const Figure&) { return setup.frames == 1; }); // The first frame is not timed.
        sound = sound && std::ranges::all_of(result.quality, &Figure::holds);
        if (arguments.json) {
            replies.push_back(to_json(workload, setup, result));
        } else {
            print(workload, setup, result);
        }
    }
    if (arguments.json) {
        fmt::println("{}", to_text(arguments.name.empty() ? replies : replies[0], 1));
    }
    if (!sound) {
        fail("a benchmark's result is wrong; see its quality figures");
    }
    return 0;
}

} // namespace ghost::cli
