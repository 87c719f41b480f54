#pragma once

#include "base/jobs.hpp"
#include "base/time.hpp"
#include "engine/engine.hpp"

#include <future>

namespace ghost::cli {

/// Where a render's pictures go.
class FrameSink {
public:
    virtual ~FrameSink() = default;

    /// Call it between recording a frame and submitting it. Returns how long it had to wait for earlier frames.
    /// Throws Error if one of those could not be written.
    virtual Clock::duration add(engine::Engine& engine, gpu::Image picture, std::int64_t frame, bool changed) = 0;
    virtual void finish() = 0;
};

/// Writes an engine's pictures as PNG files, encoding them on other threads.
class FrameWriter : public FrameSink {
public:
    /// `pattern` holds %d or %04d where the frame's number goes, unless there is one frame. Throws Misuse.
    FrameWriter(std::string_view pattern, std::int64_t frames);

    Clock::duration add(engine::Engine& engine, gpu::Image picture, std::int64_t frame, bool changed) override;
    void finish() override;

private:
    std::filesystem::path file_for(std::int64_t frame) const;
    void wait(std::size_t unfinished);

    std::string before_;
    std::string after_;
    std::optional<int> digits_;              ///< Nothing if the pattern has no number.
    std::shared_future<std::string> latest_; ///< An unchanged picture is not encoded again.
    std::deque<std::future<void>> writes_;
    Jobs jobs_;
};

} // namespace ghost::cli
