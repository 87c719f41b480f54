#include "base/files.hpp"
#include "cli/bench/mcp_host.hpp"
#include "cli/bench/scenario_workload.hpp"
#include "cli/bench/subject.hpp"
#include "cli/tools/temporary_folder.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace ghost::cli::bench {
namespace {

namespace fs = std::filesystem;

/// Drifting noise that leaves trails, and beside it chains of 100 scalar nodes, up to `nodes` in all.
std::string trails_show(Size size, std::uint32_t nodes) {
    ShowText show(size, "mix");
    show.add("time", "time.clock");
    show.add("clouds", "image.noise", R"("evolve": {"from": "time.seconds"}, "octaves": 1, "colored": true)");
    show.add("before", "image.feedback", R"("image": {"from": "mix"})");
    show.add("turned", "image.transform", R"("image": {"from": "before"}, "rotate": 0.01)");
    show.add("mix", "image.blend", R"("a": {"from": "turned"}, "b": {"from": "clouds"}, "opacity": 0.2)");
    show.add("knob", "math.add", R"("a": 0)");
    std::string wire;
    for (std::uint32_t index = 6; index < nodes; ++index) {
        wire = show.add(fmt::format("n{}", index), "math.add",
                        fmt::format(R"("a": {}, "b": 1)", (index - 6) % 100 == 0 ? "0" : wire));
    }
    return std::move(show).finish();
}

std::string host_show(const Setup& setup) { return trails_show(setup.size, setup.count); }

/// The times of `count` calls, quickest first.
std::vector<double> time_ms(int count, const std::function<void(int)>& work) {
    std::vector<double> times;
    for (int turn = 1; turn <= count; ++turn) {
        const Clock::time_point start = Clock::now();
        work(turn);
        times.push_back(milliseconds(Clock::now() - start));
    }
    std::ranges::sort(times);
    return times;
}

/// From sending a patch until a frame has run with it.
void time_patches(McpHost& host, std::string_view show, Result& result) {
    constexpr int turns = 41;
    const auto time = [&](std::string_view kind, auto path_and_value, std::string_view pin) {
        const std::vector<double> times = time_ms(turns, [&](int turn) {
            host.call("show_patch", fmt::format(R"({{"patch":[{{"op":"add",{}}}]}})", path_and_value(turn)));
            host.step(1);
        });
        result.targets.push_back({fmt::format("{}_{}_patch_ms", show, kind), times[turns / 2]});
        const double value = host.call("pin_get", to_text({{"pin", pin}})).at("value").at(0);
        result.quality.push_back(at_most(fmt::format("{}_{}_error", show, kind), std::abs(value - turns), 0));
    };
    time("value", [](int turn) { return fmt::format(R"("path":"/nodes/knob/inputs/a","value":{})", turn); }, "knob");
    time(
        "node",
        [](int turn) {
            return fmt::format(
                R"("path":"/nodes/new{}","value":{{"type":"math.add","inputs":{{"a":{{"from":"knob"}}}}}})", turn);
        },
        fmt::format("new{}", turns));
}

Usage bare_usage(const std::string& gpu, const fs::path& folder) {
    const fs::path bin = program_file().parent_path();
    Launch launch{{bin / "ghostlight-bare-vulkan", gpu}};
    if (const fs::path bundled = real_path(bin / "../lib/ghostlight/libvulkan_lvp.so");
        gpu.starts_with("llvmpipe") && fs::exists(bundled)) {
        const Json driver{{"library_path", bundled.string()}, {"api_version", "1.3.0"}};
        write_file(folder / "driver.json", to_text({{"file_format_version", "1.0.0"}, {"ICD", driver}}),
                   Durability::crash);
        launch.environment = {"VK_DRIVER_FILES=" + (folder / "driver.json").string()};
    }
    Subject bare(launch);
    bare.read_line();
    return bare.usage();
}

/// Runs a tenth of the frames, holds, and runs the rest. Returns the most memory that it had at any tenth from there.
Usage measure_small_show(McpHost& host, const Setup& setup, Result& result) {
    result.report.gpu = host.call("status").at("gpu").at("name");
    const Json first_picture = host.call("screenshot").at("png");
    const Usage starting = host.usage();
    std::int64_t ran = host.step(setup.frames / 10);
    host.call("screenshot"); // Now the GPU has ended those frames too.

    // In a whole run, long enough for a sandbox to end, and for a tick of a coarse clock to be a fifth of the bound.
    const auto held = from_seconds(std::clamp(static_cast<double>(setup.frames) / 10'000, 0.2, 10.0));
    Usage before = host.usage();
    std::this_thread::sleep_for(held);
    const Usage first = host.usage();
    double busy = 0;
    for (const auto& [id, seconds] : first.cpu_seconds) {
        busy += seconds - before.cpu_seconds[id];
    }

    Usage most = first;
    for (int tenth = 2; tenth <= 10; ++tenth) {
        ran = host.step((setup.frames * tenth / 10) - ran);
        const Usage now = host.usage();
        most.pss_mb = std::max(most.pss_mb, now.pss_mb);
        most.rss_mb = std::max(most.rss_mb, now.rss_mb);
    }
    const bool moved = host.call("screenshot").at("png") != first_picture;
    result.quality = {at_least("frames_run", static_cast<double>(ran), static_cast<double>(setup.frames)),
                      at_least("picture_moved", moved ? 1 : 0, setup.frames > 1 ? 1 : 0)};
    const std::vector<double> status = time_ms(1000, [&](int) { host.call("status"); });
    result.targets = {at_most("held_cpu_percent", busy * 100'000 / milliseconds(held), 0.5),
                      at_most("status_ms", status[500], 1),
                      {"status_p99_ms", status[990]},
                      at_most("rss_growth_mb", most.rss_mb - first.rss_mb, 1),
                      {"starting_pss_mb", starting.pss_mb}};
    time_patches(host, "small", result);
    return most;
}

Result measure_host(const Setup& setup) {
    const tools::TemporaryFolder folder(fs::temp_directory_path());
    Result result;
    const auto play = [&](std::uint32_t nodes) {
        write_file(folder.path() / "show.json", trails_show(setup.size, nodes), Durability::crash);
        return McpHost(folder.path() / "show.json", setup);
    };
    Usage ours;
    { // One program at a time, so that none shares another's pages.
        McpHost host = play(0);
        ours = measure_small_show(host, setup, result);
    }
    const Usage bare = bare_usage(result.report.gpu, folder.path());
    McpHost host = play(setup.count);
    time_patches(host, "large", result);
    result.targets.append_range(std::vector<Figure>{{"pss_mb", ours.pss_mb},
                                                    {"bare_pss_mb", bare.pss_mb},
                                                    at_most("pss_over_bare_mb", ours.pss_mb - bare.pss_mb, 50),
                                                    {"rss_over_bare_mb", ours.rss_mb - bare.rss_mb}});
    return result;
}

std::string restart_show(const Setup& setup) { return trails_show(setup.size, 0); }

/// From SIGKILL until a new engine's frame has come back from the GPU.
Result measure_restart(const Setup& setup) {
    const tools::TemporaryFolder folder(fs::temp_directory_path());
    write_file(folder.path() / "show.json", restart_show(setup), Durability::crash);
    McpHost host(folder.path() / "show.json", setup);
    host.call("clock_resume");
    const auto await = [&](const char* counter, std::int64_t above) {
        Json status = host.call("status");
        for (const auto deadline = Clock::now() + std::chrono::minutes(1); status.at(counter) <= above;
             status = host.call("status")) {
            if (Clock::now() > deadline) {
                fail("the show does not play: {}", to_text(status));
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
        return status;
    };
    std::vector<double> times;
    Json status = host.call("status");
    for (std::uint32_t kills = 0; kills < setup.count; ++kills) {
        status = await("frame", status.at("frame").get<std::int64_t>() + setup.frames);
        const Clock::time_point start = Clock::now();
        kill(status.at("engine_pid"), SIGKILL);
        status = await("frame", await("restarts", kills).at("frame"));
        host.call("screenshot", R"({"max_side":64})");
        times.push_back(milliseconds(Clock::now() - start));
    }
    std::ranges::sort(times);
    return {{.gpu = status.at("gpu").at("name")},
            {at_most("unasked_restarts", status.at("restarts").get<double>() - setup.count, 0)},
            {{"median_ms", times[times.size() / 2]}, at_most("longest_ms", times.back(), 500)}};
}

} // namespace

std::span<const Workload> host_workloads() {
    static constexpr std::array<Workload, 3> workloads{{
        {"host",
         "A held host over MCP: its idle CPU, replies, patches and memory",
         50'000,
         100'000,
         {128, 72},
         host_show,
         measure_host},
        {"hosts",
         "A suite of scenarios on 1, 2, 4 and 8 hosts side by side",
         200,
         120,
         {640, 360},
         first_scenario_show,
         measure_hosts},
        {"restart",
         "a playing show with feedback, whose engine is killed count times",
         10,
         120,
         {1920, 1080},
         restart_show,
         measure_restart},
    }};
    return workloads;
}

} // namespace ghost::cli::bench
