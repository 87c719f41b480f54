#include "base/files.hpp"
#include "cli/commands.hpp"
#include "cli/frame_writer.hpp"
#include "cli/movie_writer.hpp"
#include "cli/progress.hpp"
#include "engine/control/replay.hpp"
#include "engine/offline.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

namespace ghost::cli {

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
    try {
        Progress progress(frames);
        offline.run(frames, arguments.start, [&](std::int64_t frame, bool changed) {
            progress.update(frame + 1);
            return writer ? writer->add(offline.engine(), frame, changed) : Clock::duration{};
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
