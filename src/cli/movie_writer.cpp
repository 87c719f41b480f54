#include "cli/movie_writer.hpp"

#include "cli/commands.hpp"
#include "io/audio/sounds.hpp"

namespace ghost::cli {

bool MovieWriter::takes(const std::filesystem::path& file) {
    return video::extension_of(file.native()) == ".mp4" || video::extension_of(file.native()) == ".mov";
}

MovieWriter::MovieWriter(std::filesystem::path file, bool alpha) : file_(std::move(file)), alpha_(alpha) {
    if (alpha && video::extension_of(file_.native()) != ".mov") {
        throw Misuse("an .mp4 has no alpha; write a .mov or PNG files");
    }
}

Clock::duration MovieWriter::add(engine::Engine& engine, gpu::Image picture, std::int64_t frame, bool changed) {
    const Clock::time_point start = Clock::now();
    const bool sound = engine.sounds().list_audible(terms_);
    if (!writer_) {
        for (const std::string_view source : engine.assets().files()) {
            if (std::error_code absent; std::filesystem::equivalent(source, file_, absent)) {
                fail("{} is one of the show's own files; give --out another name", file_.string());
            }
        }
        writer_.emplace(video::Encoding{.target = file_,
                                        .size = engine.gpu().spec(picture).size,
                                        .fps = engine.settings().fps,
                                        .alpha = alpha_,
                                        .sound = sound});
    }
    if (const std::string error = writer_->error(); !error.empty()) {
        throw Error(error);
    }
    writer_->add(frame, engine.images(), changed, terms_, true);
    terms_.clear(); // They must not outlive the engine.
    return Clock::now() - start;
}

void MovieWriter::finish() {
    if (writer_) {
        writer_->finish();
    }
}

} // namespace ghost::cli
