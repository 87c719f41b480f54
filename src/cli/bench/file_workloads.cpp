#include "base/files.hpp"
#include "base/jobs.hpp"
#include "base/parallel.hpp"
#include "base/process.hpp"
#include "cli/bench/workload.hpp"
#include "cli/tools/temporary_folder.hpp"
#include "io/png.hpp"
#include "show/patch.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <random>

namespace ghost::cli::bench {
namespace {

namespace fs = std::filesystem;

/// Runs this program, which must succeed, and returns what it printed.
std::string run_self(const fs::path& folder, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), program_file());
    Finished finished = run_process({arguments, {}, folder}, std::chrono::hours(1));
    if (finished.exit.code != 0) {
        fail("{} {}: {}", arguments[1], finished.exit.describe(), finished.errors);
    }
    return std::move(finished.output);
}

Figure must_be(std::string name, double value, double expected) {
    return at_most(std::move(name) + "_error", std::abs(value - expected), 0);
}

/// Layers of ten nodes, blended one over another. Plain numbers make up the count.
std::string tools_show(const Setup& setup) {
    const std::uint32_t layers = (setup.count - 1) / 10;
    ShowText show(setup.size, layers == 0 ? "" : fmt::format("layer{}_mix", layers - 1));
    std::string time = show.add("time", "time.clock");
    for (std::uint32_t index = 1 + (layers * 10); index < setup.count; ++index) {
        time = show.add(fmt::format("speed{}", index), "math.multiply", fmt::format(R"("a": {}, "b": 1.01)", time));
    }
    std::string below = R"({"from": "layer0_dots"})";
    for (std::uint32_t layer = 0; layer < layers; ++layer) {
        const auto add = [&](std::string_view name, std::string_view type, const std::string& inputs) {
            return show.add(fmt::format("layer{}_{}", layer, name), type, inputs);
        };
        const double share = (layer % 97) / 100.0;
        const auto lfo = add("lfo", "time.lfo", fmt::format(R"("shape": "triangle", "frequency": {})", share));
        const auto radius = add("radius", "math.remap", fmt::format(R"("x": {}, "to_low": 0.1, "to_high": 0.45)", lfo));
        const auto spin = add("spin", "math.multiply", fmt::format(R"("a": {}, "b": {})", time, share));
        add("ring", "spread.circle",
            fmt::format(R"("count": {}, "radius": {}, "phase": {})", 3 + (layer % 29), radius, spin));
        const auto color = add("color", "color.from_hsv",
                               fmt::format(R"("hue": {{"from": "layer{}_ring.angle"}}, "saturation": 0.8)", layer));
        const auto dots =
            add("dots", "image.shapes",
                fmt::format(R"("position": {{"from": "layer{}_ring.out"}}, "size": [0.04, 0.04], "color": {})", layer,
                            color));
        const auto moved =
            add("move", "image.transform",
                fmt::format(R"("image": {}, "translate": [{}, -0.125], "edges": "repeat")", dots, share));
        const auto tinted =
            add("tint", "image.tint", fmt::format(R"("image": {}, "color": "#ff{:02x}40")", moved, layer % 256));
        const auto fade = add("fade", "motion.damper", fmt::format(R"("x": {}, "time": 0.25)", lfo));
        below = add("mix", "image.blend",
                    fmt::format(R"("a": {}, "b": {}, "opacity": {}, "mode": "add")", below, tinted, fade));
    }
    return std::move(show).finish();
}

/// The frames are rounds, and each command is credited with its quickest, as the peer is.
Result measure_tools(const Setup& setup) {
    const tools::TemporaryFolder temporary(fs::temp_directory_path());
    const fs::path& folder = temporary.path();
    show::Document::parse(tools_show(setup), "").save(folder / "show.json");
    // A new node as well as a new setting, so that the whole show has to be checked again.
    write_file(folder / "patch.json",
               R"([{"op": "add", "path": "/fps", "value": 50}, {"op": "add", "path": "/nodes/added", "value":
                   {"type": "math.sin", "inputs": {"x": {"from": "time"}}}}])",
               Durability::crash);
    Result result;
    if (setup.peers) {
        result.peer = run_peer("tools", setup, "", folder / "show.json");
        result.quality.push_back(must_be("peer", result.peer->check, setup.count));
    }
    const auto time = [&](const std::vector<std::string>& arguments, double share_of_peer) {
        double ms = HUGE_VAL;
        std::string output;
        for (std::int64_t round = 0; round < setup.frames; ++round) {
            if (arguments[0] == "patch") {
                fs::copy_file(folder / "show.json", folder / "patched.json", fs::copy_options::overwrite_existing);
            }
            const Clock::time_point began = Clock::now();
            output = run_self(folder, arguments);
            ms = std::min(ms, milliseconds(Clock::now() - began));
        }
        result.targets.emplace_back(arguments[0] + "_ms", ms);
        if (result.peer) {
            result.targets.push_back(at_most(arguments[0] + "_share_of_peer", ms / result.peer->ms, share_of_peer));
        }
        return Json::parse(output);
    };
    const Json validated = time({"validate", "show.json", "--json"}, 1);
    const Json inspected = time({"inspect", "show.json", "--json"}, 1);
    const Json queried = time({"query", "show.json", "--json"}, 1);
    time({"patch", "patched.json", "patch.json", "--json"}, 2);
    const Json difference = time({"diff", "show.json", "patched.json"}, 2);

    const show::Document patched = show::Document::read(folder / "patched.json");
    show::Document replayed = show::Document::read(folder / "show.json");
    show::apply_patch(replayed, to_text(difference));
    result.quality.append_range(std::array{
        must_be("validate", validated["nodes"].get<double>() + validated["warning_count"].get<double>(), setup.count),
        must_be("inspect", inspected["moving"]["nodes"], setup.count),
        must_be("query", static_cast<double>(queried["nodes"].size()), setup.count),
        must_be("patch", static_cast<double>(patched.size()), setup.count + 1.0),
        must_be("diff", replayed.text() == patched.text() ? 0 : 1, 0)});
    return result;
}

constexpr Size picture_size{1024, 1024};
constexpr std::uint32_t subpatches_per_picture = 4;
constexpr std::string_view load_folder = "load_files";

/// Ramps under 5 bits of grain, so that it neither compresses well nor is stored as it is.
Pixels noisy_picture(std::uint32_t seed, Size size) {
    std::mt19937 random(seed);
    Pixels pixels;
    pixels.reserve(size.area() * 4);
    for (std::uint32_t at = 0; at < size.area(); ++at) {
        const auto grain = random();
        const std::array<std::uint32_t, 3> ramps{at % size.width / 5, at / size.width / 5, seed * 37 % 224};
        for (std::uint32_t channel = 0; channel < 3; ++channel) {
            pixels.push_back(static_cast<std::byte>(ramps[channel] + ((grain >> (channel * 5)) & 31)));
        }
        pixels.push_back(std::byte{255});
    }
    return pixels;
}

void write_load_files(const Setup& setup, const fs::path& parent, Size size) {
    const fs::path folder = parent / load_folder;
    fs::create_directories(folder);
    parallel_for(setup.count, 1, [&](std::size_t begin, std::size_t end) {
        for (auto index = static_cast<std::uint32_t>(begin); index < end; ++index) {
            write_file(folder / fmt::format("{}.png", index), io::encode_png(noisy_picture(index, size), size, false),
                       Durability::crash);
        }
    });
    ShowText wobble(setup.size, "");
    const auto level = wobble.add("level", "subpatch.input");
    const auto lfo = wobble.add("lfo", "time.lfo", R"("frequency": 0.25)");
    const auto depth = wobble.add("depth", "math.remap", fmt::format(R"("x": {}, "to_low": 0.98)", lfo));
    const auto scaled = wobble.add("scaled", "math.multiply", fmt::format(R"("a": {}, "b": {})", level, depth));
    wobble.add("out", "subpatch.output", fmt::format(R"("value": {})", scaled));
    write_file(folder / "wobble.json", std::move(wobble).finish(), Durability::crash);
}

/// The pictures averaged, with each one's opacity through a row of subpatches.
std::string pictures_show(const Setup& setup, std::uint32_t subpatches, bool drawn = true) {
    ShowText show(setup.size, drawn ? fmt::format("mix{}", setup.count - 1) : "black");
    std::string below = show.add("black", "image.solid", R"("color": [0, 0, 0])");
    for (std::uint32_t index = 0; index < setup.count; ++index) {
        const std::string picture = show.add(fmt::format("picture{}", index), "image.file",
                                             fmt::format(R"("file": "{}/{}.png")", load_folder, index));
        std::string opacity = fmt::to_string(1.0 / (index + 1));
        for (std::uint32_t copy = 0; copy < subpatches; ++copy) {
            opacity = show.add(fmt::format("wobble{}_{}", index, copy), "subpatch",
                               fmt::format(R"("file": "{}/wobble.json", "level": {})", load_folder, opacity));
        }
        below = show.add(fmt::format("mix{}", index), "image.blend",
                         fmt::format(R"("a": {}, "b": {}, "opacity": {})", below, picture, opacity));
    }
    return std::move(show).finish();
}

std::string load_show(const Setup& setup) { return pictures_show(setup, subpatches_per_picture); }

/// The quickest of a few fresh processes, so that the shader caches are warm and the heap is not.
double first_frame_ms(const Setup& setup, const fs::path& folder, const std::string& show) {
    write_file(folder / "show.json", show, Durability::crash);
    double ms = HUGE_VAL;
    for (int round = 0; round < 3; ++round) {
        const std::string report =
            run_self(folder, {"render", "show.json", "--frames", "1", "--json", "--gpu", setup.gpu});
        ms = std::min<double>(ms, Json::parse(report)["first_frame_ms"]);
    }
    return ms;
}

Result measure_load(const Setup& setup) {
    const tools::TemporaryFolder temporary(fs::temp_directory_path());
    const fs::path& folder = temporary.path();
    write_load_files(setup, folder, {4, 4});
    const double baseline = first_frame_ms(setup, folder, pictures_show(setup, 0));
    const double undrawn_baseline = first_frame_ms(setup, folder, pictures_show(setup, 0, false));
    write_load_files(setup, folder, picture_size);
    // Decoded but not shown. The difference is uploading and drawing, which on the CPU driver takes the same cores.
    const double undrawn =
        first_frame_ms(setup, folder, pictures_show(setup, subpatches_per_picture, false)) - undrawn_baseline;
    const double added = first_frame_ms(setup, folder, load_show(setup)) - baseline;

    const auto run_at = [&](Size size, std::int64_t frames) {
        engine::Offline offline(show::Document::read(folder / "show.json"), {setup.gpu, size}, Clock::now());
        offline.run(frames, 0);
        return offline;
    };
    Result result{run_at(setup.size, setup.frames).report(),
                  {},
                  {{"baseline_ms", baseline}, {"undrawn_added_ms", undrawn}, {"added_ms", added}}};
    engine::Offline offline = run_at(picture_size, 1); // Where a node's picture is its file, pixel for pixel.
    double wrong = 0;
    double sum = 0;
    for (std::uint32_t index = 0; index < setup.count; ++index) {
        const Pixels written = noisy_picture(index, picture_size);
        wrong += pixels_of(offline, fmt::format("picture{}", index)) == written ? 0 : 1;
        sum += std::to_integer<int>(written[written.size() - 2]);
    }
    result.quality = {at_most("wrong_pictures", wrong, 0)};
    if (setup.peers) {
        const Peer& peer = result.peer.emplace(run_peer("load", setup, "", folder / load_folder));
        result.quality.push_back(must_be("peer", peer.check, sum));
        result.targets.emplace_back("cores", core_count());
        result.targets.emplace_back("undrawn_share_per_core", undrawn * core_count() / peer.ms);
        result.targets.push_back(at_most("share_of_peer_per_core", added * core_count() / peer.ms, 1.2));
    }
    return result;
}

} // namespace

std::span<const Workload> file_workloads() {
    static constexpr std::array<Workload, 2> all{{
        {"tools",
         "validate, inspect, query, patch and diff on a file of mixed nodes",
         50'000,
         5,
         {1920, 1080},
         tools_show,
         measure_tools},
        {"load",
         "noisy 1K PNGs, and 4 copies of a subpatch for each",
         50,
         2,
         {320, 180},
         load_show,
         measure_load,
         [](const Setup& setup, const fs::path& folder) { write_load_files(setup, folder, picture_size); }},
    }};
    return all;
}

} // namespace ghost::cli::bench
