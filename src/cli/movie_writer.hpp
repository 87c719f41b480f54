#pragma once

#include "cli/frame_writer.hpp"
#include "video/writer.hpp"

namespace ghost::cli {

/// Writes an engine's pictures as one file, with the show's sound if it has an output for that.
class MovieWriter : public FrameSink {
public:
    /// Whether the name is that of such a file.
    static bool takes(const std::filesystem::path& file);

    /// Throws Misuse.
    MovieWriter(std::filesystem::path file, bool alpha);

    Clock::duration add(engine::Engine& engine, gpu::Image picture, std::int64_t frame, bool changed) override;
    void finish() override;

private:
    std::filesystem::path file_;
    bool alpha_;
    std::vector<audio::Term> terms_;
    std::optional<video::Writer> writer_;
};

} // namespace ghost::cli
