// These play live through the shipped program, since what they measure is whether it keeps up.
#include "cli/bench/hap_movie.hpp"
#include "cli/bench/mcp_host.hpp"
#include "cli/tools/temporary_folder.hpp"
#include "video/clip.hpp"

#include <future>

namespace ghost::cli::bench {
namespace {

namespace fs = std::filesystem;

constexpr double fps = 60;
constexpr std::uint32_t hap_frames = 30;

/// A show in a folder of its own, held in the shipped program.
class Stand {
public:
    Stand(const Setup& setup, std::string (*show)(const Setup&), void (*write_files)(const Setup&, const fs::path&)) {
        write_file(folder() / "show.json", show(setup), Durability::crash);
        if (write_files != nullptr) {
            write_files(setup, folder());
        }
        host_ = std::make_unique<McpHost>(folder() / "show.json", setup);
        host_->step(1);
    }

    const fs::path& folder() const { return folder_.path(); }
    McpHost& host() { return *host_; }
    double pin(std::string_view name) {
        return host_->call("pin_get", fmt::format(R"({{"pin":"{}"}})", name))["value"].at(0);
    }
    void put(std::string_view path, std::string_view value) {
        host_->call("show_patch", fmt::format(R"({{"patch":[{{"op":"add","path":"{}","value":{}}}]}})", path, value));
    }

    struct Played {
        double frames = 0;
        double skipped = 0;
        double cpu_ms = 0;     ///< For each frame, in all processes,
        double busiest_ms = 0; ///< and in the one that took most.
    };

    /// Lets it play for as long as so many frames should take, after `begin`.
    Played play(std::int64_t frames, const std::function<void()>& begin = [] {}) {
        host_->call("clock_resume");
        Usage before = host_->usage();
        const Json first = host_->call("status");
        begin();
        std::this_thread::sleep_for(from_seconds(static_cast<double>(frames) / fps));
        const Json last = host_->call("status");
        const auto gain = [&](const char* pointer) {
            return last.at(Json::json_pointer(pointer)).get<double>() -
                   first.at(Json::json_pointer(pointer)).get<double>();
        };
        Played played{gain("/frame"), std::round(gain("/clock/seconds") * fps) - gain("/frame")};
        for (const auto& [process, seconds] : host_->usage().cpu_seconds) {
            const double ms =
                (seconds - before.cpu_seconds[process]) * 1000 / std::max(played.frames + played.skipped, 1.0);
            played.cpu_ms += ms;
            played.busiest_ms = std::max(played.busiest_ms, ms);
        }
        return played;
    }

    /// With the device's name, and the checks that every show must pass.
    Result result() {
        const Json status = host_->call("status");
        return {{.gpu = status["gpu"]["name"]},
                {at_most("errors", static_cast<double>(status["errors"].size()), 0),
                 at_most("restarts", status["restarts"], 0)}};
    }

private:
    tools::TemporaryFolder folder_{fs::temp_directory_path()};
    std::unique_ptr<McpHost> host_;
};

std::uint8_t mark_of(std::uint32_t frame) { return static_cast<std::uint8_t>(8 * (frame + 1)); }

void write_hap(const fs::path& file, Size size, std::uint32_t seed) {
    write_hap_movie(file, "HapY", size, hap_frames, [&](std::uint32_t frame) {
        return noisy_hap_frame(size, (seed * hap_frames) + frame, mark_of(frame));
    });
}

void write_layers(const Setup& setup, const fs::path& folder) {
    Jobs jobs;
    for (std::uint32_t layer = 0; layer <= setup.count; ++layer) {
        std::packaged_task<void()> write(
            [=] { write_hap(folder / fmt::format("clip{}.mov", layer), setup.size, layer); });
        jobs.add(std::move(write)); // A file that it could not write is its node's error.
    }
    jobs.wait();
}

std::string hap_show(const Setup& setup) {
    ShowText show(setup.size, fmt::format("mix{}", setup.count - 1));
    std::string below = "[0, 0, 0, 1]";
    for (std::uint32_t layer = 0; layer < setup.count; ++layer) {
        const std::string clip =
            show.add(fmt::format("clip{}", layer), "video.file", fmt::format(R"("file": "clip{}.mov")", layer));
        below = show.add(
            fmt::format("mix{}", layer), "image.blend",
            fmt::format(R"("a": {}, "b": {}, "opacity": {})", layer == 0 ? clip : below, clip, 1.0 / (layer + 1)));
    }
    return std::move(show).finish();
}

/// How far the first pixel of an exact frame is from the mark that all layers have there.
double mark_error(const Setup& setup, const fs::path& folder) {
    engine::Offline offline(show::Document::read(folder / "show.json"), {setup.gpu}, Clock::now());
    offline.run(3, 7 / fps);
    return std::abs(std::to_integer<int>(picture_of(offline)[1]) - mark_of(9));
}

Result measure_hap(const Setup& setup) {
    Stand stand(setup, hap_show, write_layers);
    const auto late = [&] {
        double sum = 0;
        for (std::uint32_t layer = 0; layer < setup.count; ++layer) {
            sum += stand.pin(fmt::format("clip{}.late", layer));
        }
        return sum;
    };
    stand.play(60);
    const double before = late();
    const Stand::Played steady = stand.play(setup.frames / 2);
    const Stand::Played loading = stand.play(setup.frames / 2, [&] {
        stand.put("/nodes/next",
                  fmt::format(R"({{"type":"video.file","inputs":{{"file":"clip{}.mov"}}}})", setup.count));
    });
    const double loaded = late();
    const Stand::Played launch = stand.play(setup.frames / 4, [&] {
        stand.put("/nodes/next/inputs/restart", "true");
        stand.put(fmt::format("/nodes/mix{}/inputs/b", setup.count - 1), R"({"from":"next"})");
    });
    const double launched = late() + stand.pin("next.late");
    const auto degraded = static_cast<double>(stand.host().call("status")["guard"]["steps"].size());
    stand.host().step(1);
    Result result = stand.result();
    result.quality.push_back(at_least("next_seconds", stand.pin("next.length"), hap_frames / fps));
    result.quality.push_back(at_most("mark_error", mark_error(setup, stand.folder()), 1));
    result.targets = {at_most("late_pictures", loaded - before, 0),
                      at_most("skipped_frames", steady.skipped + loading.skipped, 0),
                      at_most("guard_steps", degraded, 0),
                      {"launch_late_pictures", launched - loaded},
                      {"launch_skipped_frames", launch.skipped},
                      {"cpu_ms", steady.cpu_ms},
                      {"clip_megabytes_a_second",
                       static_cast<double>(fs::file_size(stand.folder() / "clip0.mov")) * 1e-6 * fps / hap_frames}};
    return result;
}

std::string drifting_show(const Setup& setup) {
    ShowText show(setup.size, "noise");
    show.add("noise", "image.noise", R"("scale": 24, "evolve": )" + show.add("time", "time.clock"));
    return std::move(show).finish();
}

void render_h264(const Setup& setup, const fs::path& file, int frames) {
    const fs::path source = file.parent_path() / "source.json";
    write_file(source, drifting_show(setup), Durability::crash);
    const Finished finished = run_process(
        {{program_file(), "render", source, "--frames", std::to_string(frames), "--out", file, "--gpu", setup.gpu}},
        std::chrono::hours(1));
    if (finished.exit.code != 0) {
        fail("cannot make a clip: {}", finished.errors);
    }
}

void write_clip(const Setup& setup, const fs::path& folder) {
    render_h264(setup, folder / "clip.mp4", static_cast<int>(std::min<std::int64_t>(setup.frames, 300)));
}

std::string clip_show(const Setup& setup) {
    ShowText show(setup.size, "clip");
    show.add("clip", "video.file", R"("file": "clip.mp4")");
    return std::move(show).finish();
}

Result measure_clip(const Setup& setup) {
    Stand stand(setup, clip_show, write_clip);
    stand.play(60);
    const double before = stand.pin("clip.late");
    const Stand::Played played = stand.play(setup.frames);
    Result result = stand.result();
    const double seconds = stand.pin("clip.length");
    result.quality.push_back(at_least("clip_seconds", seconds, 1 / fps));
    result.targets = {{"cpu_ms", played.cpu_ms},
                      {"busiest_process_ms", played.busiest_ms},
                      {"megabits", static_cast<double>(fs::file_size(stand.folder() / "clip.mp4")) * 8e-6 / seconds},
                      at_most("late_pictures", stand.pin("clip.late") - before + played.skipped, 0)};
    stand.host().call("clock_pause");
    if (setup.peers) {
        const Peer& peer = result.peer.emplace(run_peer("clip", setup, "", stand.folder() / "clip.mp4"));
        result.quality.push_back(at_least("peer_frames", peer.check, static_cast<double>(setup.frames)));
        result.targets.push_back(at_most("share_of_peer", played.cpu_ms / peer.ms, 1.1));
    }
    return result;
}

void write_crate(const Setup& setup, const fs::path& folder) {
    write_hap(folder / "a.mov", setup.size, 0);
    write_hap(folder / "c.mov", {setup.size.width / 2, setup.size.height}, 1);
    render_h264(setup, folder / "b.mp4", 8);
}

std::string swaps_show(const Setup& setup) {
    ShowText show(setup.size, "clip");
    show.add("time", "time.clock");
    const std::string names = show.add("names", "string.value", R"("text": ["a.mov", "b.mp4", "c.mov"])");
    const std::string name = show.add("name", "spread.get", R"("index": {"from": "time.frame"}, "x": )" + names);
    show.add("clip", "video.file", R"("file": )" + name);
    return std::move(show).finish();
}

Result measure_swaps(const Setup& setup) {
    Stand stand(setup, swaps_show, write_crate);
    // Each look falls on the same clip, and comes when those before have been cleared away.
    const auto swap = [&](std::int64_t count) {
        stand.host().step((count + 2) / 3 * 3);
        std::this_thread::sleep_for(std::chrono::milliseconds(300));
        return stand.host().usage();
    };
    const Usage early = swap(std::max(setup.count / 5, 1U));
    const Clock::time_point start = Clock::now();
    const Usage late = swap(setup.count);
    const double ms = milliseconds(Clock::now() - start) - 300;
    Result result = stand.result();
    // The decoders of the last few clips may or may not have gone.
    result.quality.append_range(std::array{at_most("gained_mb", late.pss_mb - early.pss_mb, 16),
                                           at_most("gained_threads", late.threads - early.threads, 4),
                                           at_most("gained_descriptors", late.descriptors - early.descriptors, 4)});
    result.targets = {{"swap_ms", ms / setup.count},
                      {"mb", late.pss_mb},
                      {"threads", late.threads},
                      {"descriptors", late.descriptors}};
    return result;
}

Result measure_record(const Setup& setup) {
    Stand stand(setup, drifting_show, nullptr);
    const Stand::Played bare = stand.play(setup.frames / 4);
    const Stand::Played played = stand.play(
        setup.frames, [&] { stand.put("/nodes/tape", R"({"type":"video.record","inputs":{"file":"tape.mp4"}})"); });
    stand.host().step(1);
    const double dropped = stand.pin("tape.dropped");
    const double seconds = stand.pin("tape.seconds");
    stand.put("/nodes/tape/inputs/record", "false");
    stand.host().step(1);
    std::this_thread::sleep_for(std::chrono::seconds(1));
    Result result = stand.result();
    result.quality.push_back(
        at_least("file_seconds", video::probe(stand.folder() / "tape.mp4").times.back(), seconds - 0.05));
    result.targets = {at_most("skipped_frames", played.skipped, 0),
                      {"dropped_pictures", dropped},
                      {"cpu_ms", played.cpu_ms - bare.cpu_ms}};
    return result;
}

} // namespace

std::span<const Workload> video_workloads() {
    static constexpr std::array<Workload, 4> all{{
        {"hap",
         "layers of Hap Q, played while one more loads",
         8,
         600,
         {3840, 2160},
         hap_show,
         measure_hap,
         write_layers},
        {"clip", "the CPU time of playing H.264", 1, 600, {1920, 1080}, clip_show, measure_clip, write_clip},
        {"swaps", "clips swapped on every frame", 10'000, 600, {128, 72}, swaps_show, measure_swaps, write_crate},
        {"record", "a show recorded as it plays", 1, 600, {1920, 1080}, drifting_show, measure_record},
    }};
    return all;
}

} // namespace ghost::cli::bench
