#include "base/files.hpp"
#include "cli/bench/workload.hpp"
#include "cli/tools/temporary_folder.hpp"
#include "clock/timeline.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <deque>
#include <thread>

namespace ghost::cli::bench {
namespace {

constexpr double period_ms = 1000.0 / 60;
constexpr std::int64_t calm_frames = 30;
constexpr std::int64_t most_frames_to_recover = 600;

/// Every pixel has the frame's own colour, so a picture that is partly of another frame shows.
constexpr std::string_view spinner = R"(/*{"INPUTS": [
    {"NAME": "calm", "TYPE": "float"}, {"NAME": "wild", "TYPE": "float"},
    {"NAME": "begins", "TYPE": "float"}, {"NAME": "ends", "TYPE": "float"}, {"NAME": "blue", "TYPE": "float"}]}*/
void main() {
    float x = isf_FragNormCoord.x + isf_FragNormCoord.y;
    for (int left = int(TIME >= begins && TIME < ends ? wild : calm); left > 0; left -= 1000) {
        for (int i = 0; i < min(left, 1000); i++) x = 0.9 * sin(x * x + 1.0) + 0.1 * x;
    }
    float level = 0.25 + 0.25 * fract(TIME * 6.0 + 0.05) + (x > 9.0 ? 1.0 : 0.0);
    gl_FragColor = vec4(level * (1.0 - blue), 0, level * blue, 1);
})";

void write_spinner(const Setup& /*setup*/, const std::filesystem::path& folder) {
    write_file(folder / "spinner.fs", spinner, Durability::crash);
}

/// The shaders that run away are red. One that does not is blue, and is drawn after them.
std::string spinning_show(const Setup& setup, const std::filesystem::path& folder, double calm, double wild) {
    ShowText show(setup.size, fmt::format("sum{}", setup.count));
    std::string sum;
    for (std::uint32_t node = 0; node <= setup.count; ++node) {
        const bool blue = node == setup.count;
        const std::string look = show.add(
            fmt::format("look{}", node), "shader.pixel",
            fmt::format(R"("file": {}, "calm": {:.0f}, "wild": {:.0f}, "begins": {}, "ends": {}, "blue": {:d})",
                        to_text((folder / "spinner.fs").string()), blue ? 1 : calm, blue ? 1 : wild, calm_frames / 60.0,
                        static_cast<double>(calm_frames + setup.frames) / 60, blue));
        sum = node == 0 ? look
                        : show.add(fmt::format("sum{}", node), "image.blend",
                                   fmt::format(R"("a": {}, "b": {}, "mode": "add")", sum, look));
    }
    return std::move(show).finish();
}

std::string runaway_show(const Setup& setup) { return spinning_show(setup, "", 100, 1e6); }

/// Milliseconds that one round of one shader takes on this device.
double time_round(Setup setup, const std::filesystem::path& folder) {
    setup.count = 1;
    setup.frames = 4;
    const auto time = [&](double rounds) {
        return engine::Report::total(run(spinning_show(setup, folder, rounds, rounds), setup).report().gpu_ms);
    };
    const double base = time(1);
    for (double rounds = 32;; rounds *= 16) {
        if (const double ms = time(rounds) - base; ms > std::max(5.0, base)) {
            return ms / rounds;
        }
        if (rounds > 1e7) {
            fail("this benchmark needs the GPU's timestamps");
        }
    }
}

struct Seen {
    double torn = 0;  ///< Frames that are not of one colour, or lack a shader's.
    double still = 0; ///< Frames in which the blue shader did not move.
    std::byte blue{};

    void add(std::span<const std::byte> pixels) {
        bool whole = pixels[0] != std::byte{} && pixels[2] != std::byte{};
        for (std::size_t place = 0; place < pixels.size(); place += std::size_t{4} * 997) {
            whole &= std::abs(static_cast<int>(pixels[place]) - static_cast<int>(pixels[0])) <= 1;
        }
        torn += whole ? 0 : 1;
        still += std::exchange(blue, pixels[2]) == pixels[2] ? 1 : 0;
    }
};

Result measure_runaway(const Setup& setup) {
    const tools::TemporaryFolder folder(std::filesystem::temp_directory_path());
    write_spinner(setup, folder.path());
    const double round_ms = time_round(setup, folder.path());
    Setup calm = setup;
    calm.frames = 3;
    engine::Offline offline = run(spinning_show(setup, folder.path(), std::ceil(1 / round_ms), 2000 / round_ms), calm);
    Result result{offline.report()};
    engine::Engine& engine = offline.engine();
    gpu::Gpu& gpu = engine.gpu();

    std::vector<double> gpu_ms;
    std::deque<std::pair<gpu::Readback, std::uint64_t>> pictures;
    Seen seen;
    const auto look = [&] {
        seen.add(pictures.front().first.wait());
        const gpu::FrameTimes* times = gpu.frame_times(pictures.front().second);
        gpu_ms.push_back(0);
        for (std::size_t pass = 0; times != nullptr && pass < times->passes.size(); ++pass) {
            gpu_ms.back() += times->passes[pass].label.name() != "read back" ? times->passes[pass].ms : 0;
        }
        pictures.pop_front();
    };
    clock::Timeline timeline(engine.settings());
    const std::int64_t over = calm_frames + setup.frames;
    std::int64_t frame = 0;
    double reported = 0;
    for (auto due = Clock::now(); frame <= over || (!engine.errors().empty() && frame < over + most_frames_to_recover);
         ++frame) {
        std::this_thread::sleep_until(due);
        due = std::max(due + from_seconds(period_ms / 1000), Clock::now());
        engine.run(timeline.advance(), engine::Patience::live);
        pictures.emplace_back(gpu.read_back(engine.images().picture()), gpu.serial() + 1);
        engine.submit();
        if (pictures.size() > 1) {
            look();
        }
        reported = frame == over - 1 ? static_cast<double>(engine.errors().size()) : reported;
    }
    look();

    const double usual = gpu_ms[calm_frames / 2];
    const auto late = std::ranges::count_if(gpu_ms, [&](double ms) { return ms > std::max(period_ms, 2 * usual); });
    result.quality = {at_most("torn_frames", seen.torn, 0), at_least("nodes_reported", reported, setup.count),
                      at_most("errors_left", static_cast<double>(engine.errors().size()), 0)};
    result.targets = {{"calm_frame_ms", usual},
                      at_most("worst_delay_ms", std::ranges::max(gpu_ms) - usual, period_ms),
                      {"late_frames", static_cast<double>(late)},
                      at_most("other_shader_held", seen.still, 0),
                      {"frames_to_recover", static_cast<double>(frame - 1 - over)}};
    return result;
}

} // namespace

std::span<const Workload> runaway_workloads() {
    static constexpr std::array<Workload, 1> all{{{"runaway",
                                                   "count shaders that jump from 1 ms to 2 s a frame, and back",
                                                   1,
                                                   180,
                                                   {1920, 1080},
                                                   runaway_show,
                                                   measure_runaway,
                                                   write_spinner}}};
    return all;
}

} // namespace ghost::cli::bench
