#include "engine/time/conductor.hpp"

#include "clock/tempo_map.hpp"
#include "engine/message.hpp"
#include "engine/time/listener.hpp"
#include "engine/time/ltc_file.hpp"
#include "show/document.hpp"

#include <fmt/format.h>

namespace ghost::engine {

using clock::Source;
using namespace std::chrono_literals;

Conductor::Conductor(clock::Timeline& timeline, std::function<void(std::string)> send)
    : timeline_(timeline), send_(std::move(send)), told_source_(timeline.frame().source),
      told_beat_source_(timeline.sync().beat_source) {}

Conductor::~Conductor() = default;

void Conductor::retime(const show::Settings& settings, const std::filesystem::path& folder) {
    timeline_.retime(settings);
    tempo_ = settings.tempo;
    const show::ClockSettings& clock = show::clock_settings(settings);
    if (!clock.ltc || clock.ltc->file.empty()) {
        open(nullptr);
    } else if (LtcFile::Name name{folder / clock.ltc->file, clock.ltc->channel, clock.ltc->rate};
               !file_ || file_->name() != name) {
        open(std::make_unique<LtcFile>(std::move(name)));
    }
    if (send_ && !isolated_ && !listener_ && ((clock.ltc && !file_) || clock.mtc || clock.midi || clock.link)) {
        const graph::Frame& last = timeline_.frame();
        listener_ = std::make_unique<Listener>(last.source == Source::ltc ? last.timecode_rate : TimecodeRate::none);
    }
    if (std::exchange(settings_, settings.clock) != settings_ && listener_) {
        listener_->configure(settings_);
    }
    if (file_ && timeline_.frames_run() == 0) {
        timeline_.foresee(exact_readings());
    }
}

void Conductor::open(std::unique_ptr<LtcFile> file) {
    if (std::swap(file, file_); file) {
        closing_.add([file = std::move(file)] {});
    }
    error_.clear();
}

void Conductor::reload(const std::filesystem::path& file) {
    if (file_ && file_->name().path.lexically_normal() == file.lexically_normal()) {
        open(std::make_unique<LtcFile>(file_->name()));
    }
}

void Conductor::await_peers() const {
    const Clock::time_point deadline = Clock::now() + 250ms;
    while (listener_ && settings_ && settings_->link && listener_->heard().link_peers == 0 && Clock::now() < deadline) {
        std::this_thread::sleep_for(5ms);
    }
}

void Conductor::read_file(clock::Readings& readings, std::int64_t ticks, bool wait) {
    if (file_) {
        readings.ltc = file_->read(timeline_.reel_after(ticks), settings_->patience, wait, error_);
        readings.attends_timecode = true;
        readings.starting |= readings.ltc.unheard;
    }
}

clock::Readings Conductor::exact_readings() {
    clock::Readings readings{settings_.get()};
    read_file(readings, 1, true);
    return readings;
}

const graph::Frame& Conductor::step() { return advance(1, exact_readings()); }

const graph::Frame& Conductor::play(std::int64_t ticks, Clock::time_point due) {
    clock::Readings readings{settings_.get(), clock::steady_seconds(due) + (settings_ ? settings_->latency : 0)};
    if (listener_ && settings_) {
        const Listener::Heard heard = listener_->heard();
        reader_.read(heard.leads, clock::steady_seconds(Clock::now()), readings);
        readings.link_peers = static_cast<std::uint32_t>(heard.link_peers);
    }
    read_file(readings, ticks, false);
    return advance(ticks, readings);
}

const graph::Frame& Conductor::advance(std::int64_t ticks, const clock::Readings& readings) {
    const std::uint32_t locates = timeline_.frame().locates;
    const graph::Frame& frame = timeline_.advance(ticks, readings);
    const auto tell = [&](std::string_view kind, const std::string& members) {
        send_(Message{Message::Kind::event, {kind, fmt::format(R"({{"frame":{},{}}})", frame.index, members)}}.pack());
    };
    const Source beat_source = timeline_.sync().beat_source;
    if (send_ && (frame.source != told_source_ || beat_source != told_beat_source_)) {
        tell("clock_source", fmt::format(R"("source":"{}","beat_source":"{}","from":"{}")", name_of(frame.source),
                                         name_of(beat_source), name_of(told_source_)));
        told_source_ = frame.source;
        told_beat_source_ = beat_source;
    }
    if (send_ && frame.locates != locates) {
        tell("clock_located",
             fmt::format(R"("seconds":{},"beat":{},"source":"{}")", frame.seconds, frame.beat, name_of(frame.source)));
    }
    return frame;
}

void Conductor::locate(double seconds) {
    const Source source = timeline_.frame().source;
    if (source == Source::mtc || (source == Source::ltc && !file_)) {
        fail("the position follows {}; locate where that comes from", source == Source::mtc ? "MTC" : "LTC");
    }
    timeline_.locate(seconds);
}

double Conductor::seconds_at(double beat) const {
    const auto points = settings_ ? settings_->tempo_map : std::span<const show::TempoPoint>();
    return clock::TempoMap(tempo_, points).seconds_at(beat);
}

} // namespace ghost::engine
