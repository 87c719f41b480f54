#include "base/files.hpp"
#include "base/process.hpp"
#include "cli/bench/workload.hpp"
#include "cli/edit.hpp"
#include "cli/tools/temporary_folder.hpp"
#include "show/json_text.hpp"

#include <fmt/format.h>

/// Both run the editor's own code, without a window, against a host of their own.
namespace ghost::cli::bench {
namespace {

namespace text = show::json;

/// Chains of 100 nodes, as `graph` has them.
std::string large_show(const Setup& setup) {
    constexpr std::array types{"math.add", "math.multiply", "math.max", "math.subtract"};
    ShowText show(setup.size, "picture");
    show.add("picture", "image.checker");
    std::string last;
    for (std::uint32_t node = 1; node < setup.count; ++node) {
        last = show.add(fmt::format("node{}", node), types.at(node % types.size()),
                        fmt::format(R"("a": {}, "b": 1.5)", node % 100 == 1 ? "1" : last));
    }
    return std::move(show).finish();
}

/// Moving image nodes in rows of four, each row with an oscillator of its own, and all in the output.
std::string watched_show(const Setup& setup) {
    const std::uint32_t rows = std::max(setup.count / 4, 1U);
    ShowText show(setup.size, fmt::format("mix{}", rows - 1));
    std::string below = show.add("ground", "image.checker");
    for (std::uint32_t row = 0; row < rows; ++row) {
        const auto add = [&](std::string_view name, std::string_view type, const std::string& inputs) {
            return show.add(fmt::format("{}{}", name, row), type, inputs);
        };
        const std::string wave = add("wave", "time.lfo", fmt::format(R"("frequency": {})", 0.1 * (row + 1)));
        const std::string noise = add("noise", "image.noise", fmt::format(R"("evolve": {})", wave));
        const std::string levels = add("levels", "image.levels", fmt::format(R"("image": {}, "gamma": 0.7)", noise));
        const std::string blur = add("blur", "image.blur", fmt::format(R"("image": {})", levels));
        below = add("mix", "image.blend", fmt::format(R"("a": {}, "b": {}, "opacity": 0.4)", below, blur));
    }
    return std::move(show).finish();
}

/// Returns a function from the name of a figure to its value.
auto run_editor(const char* mode, const std::string& show, const Setup& setup) {
    const tools::TemporaryFolder folder(std::filesystem::temp_directory_path());
    const std::filesystem::path file = folder.path() / "show.json";
    write_file(file, show, Durability::crash);
    const Finished finished =
        run_process({.arguments = {editor_program(), mode, file, std::to_string(setup.frames), "--gpu", setup.gpu},
                     .environment = {"XDG_STATE_HOME=" + folder.path().string()}},
                    std::chrono::hours(1));
    if (finished.exit.code != 0) {
        fail("the editor {}:\n{}", finished.exit.describe(), finished.errors);
    }
    return [json = finished.output.substr(0, finished.output.rfind('}') + 1)](std::string_view name) {
        return text::number(text::find(text::members(json), name)).value_or(-1);
    };
}

Result measure_editor(const Setup& setup) {
    const auto figure = run_editor("time-editing", large_show(setup), setup);
    return {.quality = {at_least("nodes", figure("nodes"), setup.count), at_least("vertices", figure("vertices"), 1000),
                        at_least("undone_exactly", figure("undone_exactly"), 1),
                        at_least("saved_exactly", figure("saved_exactly"), 1)},
            .targets = {at_most("idle_frame_ms", figure("idle_frame_ms"), 2),
                        at_most("overview_frame_ms", figure("overview_frame_ms"), 2),
                        at_most("undo_ms", figure("undo_ms"), 2),
                        at_most("save_ms", figure("save_ms"), 20),
                        at_most("history_documents", figure("history_documents"), 1.1),
                        {"rewire_ms", figure("rewire_ms")},
                        {"open_ms", figure("open_ms")}}};
}

Result measure_attached(const Setup& setup) {
    const auto figure = run_editor("time-watching", watched_show(setup), setup);
    const double cpu = figure("cpu_ms") - figure("alone_cpu_ms");
    const double gpu = figure("gpu_ms") - figure("alone_gpu_ms");
    return {.quality = {at_least("thumbnails_shown", figure("thumbnails_shown"), 1),
                        at_least("pictures_per_second", figure("pictures_per_second"), 1),
                        at_least("pins_shown", figure("pins_shown"), 1)},
            .targets = {{"alone_cpu_ms", figure("alone_cpu_ms")},
                        {"alone_gpu_ms", figure("alone_gpu_ms")},
                        at_most("added_cpu_ms", cpu, 0.2),
                        at_most("added_gpu_ms", gpu, 0.2),
                        {"alone_longest_cpu_ms", figure("alone_longest_cpu_ms")},
                        {"longest_cpu_ms", figure("longest_cpu_ms")}}};
}

} // namespace

std::span<const Workload> editor_workloads() {
    static const std::array<Workload, 2> workloads{{
        {"editor",
         "the editor's frame, undo, save and history on a large show",
         10'000,
         200,
         {64, 36},
         large_show,
         measure_editor},
        {"attached",
         "what an editor's thumbnails and values add to a frame",
         16,
         360,
         {1920, 1080},
         watched_show,
         measure_attached},
    }};
    return workloads;
}

} // namespace ghost::cli::bench
