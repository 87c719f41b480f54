#include "base/files.hpp"
#include "cli/commands.hpp"
#include "cli/frame_writer.hpp"
#include "cli/movie_writer.hpp"
#include "cli/progress.hpp"
#include "engine/control/replay.hpp"
#include "engine/offline.hpp"
#include "engine/outputs/outputs.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

namespace ghost::cli {
namespace {

/// With only the output that is to be drawn.
void set_venue(engine::Outputs& outputs, const Arguments& arguments, const graph::Netlist& netlist) {
    output::Venue venue{{output::read_venue(arguments.venue).output(arguments.output.value_or(""))}};
    for (const std::string& message : engine::missing_sources(venue, netlist)) {
        fail("{}: {}", arguments.venue, message);
    }
    outputs.set_venue(std::make_shared<engine::PreparedVenue>(std::move(venue)));
}

} // namespace

int render(const Arguments& arguments) try {
    const Clock::time_point began = Clock::now();
    if (!arguments.frames && arguments.recording.empty()) {
        throw Misuse("--frames is required");
    }
    std::optional<engine::Replay> replay;
    if (!arguments.recording.empty()) {
        replay.emplace(arguments.recording, arguments.inputs_only);
    }
    const std::int64_t frames = arguments.frames.value_or(replay ? replay->frames() : 0);
    if (replay && frames > replay->frames()) {
        fail("{} has only {} frames", arguments.recording, replay->frames());
    }
    if (!std::isfinite(arguments.start)) {
        throw Misuse("--start must be a number of seconds");
    }
    std::unique_ptr<FrameSink> writer;
    if (MovieWriter::takes(arguments.out)) {
        if (arguments.output) {
            throw Misuse("--output writes only PNG files");
        }
        writer = std::make_unique<MovieWriter>(arguments.out, arguments.alpha);
    } else if (!arguments.out.empty()) {
        writer = std::make_unique<FrameWriter>(arguments.out, frames);
    }
    engine::Offline offline(
        show::Document::read(arguments.show),
        {arguments.gpu, arguments.size, arguments.alpha ? image::Alpha::straight : image::Alpha::over_black}, began);
    if (replay) {
        offline.follow(*replay);
    }
    engine::Engine& engine = offline.engine();
    engine::Outputs outputs(engine);
    if (arguments.output) {
        set_venue(outputs, arguments, engine.evaluator().netlist());
        const std::string& safe = engine.settings().safe_image;
        outputs.sources().set_safe_image(std::make_shared<output::Bitmap>(
            safe.empty() ? output::Bitmap()
                         : output::Bitmap::load(std::filesystem::path(engine.evaluator().netlist().folder) / safe)));
    }
    try {
        Progress progress(frames);
        offline.run(frames, arguments.start, [&](std::int64_t frame, bool changed) {
            progress.update(frame + 1);
            gpu::Image picture = engine.images().picture();
            if (arguments.output) {
                outputs.follow(outputs.graph_master());
                picture = outputs.draw(*arguments.output);
            }
            return writer ? writer->add(engine, picture, frame, changed || arguments.output) : Clock::duration{};
        });
    } catch (const Error&) {
        if (writer) {
            writer->finish(); // The frames before the fault are good.
        }
        throw;
    }
    if (writer) {
        writer->finish();
    }
    if (!arguments.report.empty() || arguments.json) {
        const std::string report = to_text(offline.report().json(), 1) + '\n';
        if (!arguments.report.empty()) {
            std::error_code told_by_write;
            std::filesystem::create_directories(std::filesystem::path(arguments.report).parent_path(), told_by_write);
            write_file(arguments.report, report, Durability::crash);
        }
        fmt::print("{}", arguments.json ? report : "");
    }
    return 0;
} catch (const gpu::DeviceLost& loss) {
    fail("{}; the render stops, since a new device could not promise the same bytes", loss.what());
}

} // namespace ghost::cli
