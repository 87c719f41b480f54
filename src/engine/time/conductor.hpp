#pragma once

#include "base/jobs.hpp"
#include "base/time.hpp"
#include "clock/lead.hpp"
#include "clock/timeline.hpp"

#include <filesystem>
#include <memory>

namespace ghost::engine {

class Listener;
class LtcFile;

/// Joins a timeline to the sources that its show names, and makes its frames. For the frame thread. A show that names
/// none costs no thread and opens nothing.
class Conductor {
public:
    /// `send` takes packed messages for the keeper. Without it, as for `render`, no live source is opened.
    explicit Conductor(clock::Timeline& timeline, std::function<void(std::string)> send = {});
    ~Conductor();

    /// From now on it opens no live source.
    void isolate() { isolated_ = true; }
    /// `folder` is the show's. Before the first frame it waits for the start of an LTC file.
    void retime(const show::Settings& settings, const std::filesystem::path& folder);
    void reload(const std::filesystem::path& file);
    /// Gives Link's peers a moment to answer. A first frame can be in phase at once, where a later one must drift
    /// there.
    void await_peers() const;

    /// The next frame, 1/fps long. It follows an LTC file, and waits for that, but no live source.
    const graph::Frame& step();
    /// The next frame of a playing show, which was `due` after so many ticks.
    const graph::Frame& play(std::int64_t ticks, Clock::time_point due);

    /// Why the LTC file cannot be read; empty if it can.
    const std::string& error() const { return error_; }

    // For the commands.

    clock::Timeline& timeline() { return timeline_; }
    /// Throws Error while live timecode sets the position.
    void locate(double seconds);
    double seconds_at(double beat) const;

private:
    void read_file(clock::Readings& readings, std::int64_t ticks, bool wait);
    clock::Readings exact_readings();
    const graph::Frame& advance(std::int64_t ticks, const clock::Readings& readings);
    void open(std::unique_ptr<LtcFile> file);

    clock::Timeline& timeline_;
    std::function<void(std::string)> send_;
    bool isolated_ = false;
    std::shared_ptr<const show::ClockSettings> settings_;
    double tempo_ = 120;
    clock::LeadReader reader_;
    std::unique_ptr<Listener> listener_;
    std::unique_ptr<LtcFile> file_;
    std::string error_;
    clock::Source told_source_;
    clock::Source told_beat_source_;
    Jobs closing_{1};
};

} // namespace ghost::engine
