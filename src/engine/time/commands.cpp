#include "engine/time/commands.hpp"

#include "base/timecode.hpp"
#include "engine/host.hpp"

#include <nlohmann/json.hpp>

namespace ghost::engine {
namespace {

using Kind = Parameter::Kind;

std::optional<Reply> tap(Host& host, const Call& call) {
    clock::Timeline& timeline = host.conductor().timeline();
    double tempo = 0;
    if (call.flag("clear")) {
        timeline.forget_taps();
    } else {
        tempo = timeline.tap(clock::steady_seconds(call.made()));
    }
    const bool leads = tempo != 0 && timeline.sync().beat_source == clock::Source::tap;
    return Reply{to_text({{"tempo", tempo != 0 ? Json(tempo) : Json()}, {"leads", leads}})};
}

std::optional<Reply> locate(Host& host, const Call& call) {
    const std::optional<double> beat = call.number("beat");
    if (beat.has_value() == call.number("seconds").has_value()) {
        fail(R"(clock_locate needs one of "seconds" and "beat")");
    }
    const double seconds = beat ? host.conductor().seconds_at(*beat) : call.number("seconds").value_or(0);
    host.conductor().locate(seconds);
    return Reply{to_text({{"seconds", seconds}})};
}

} // namespace

std::vector<Command> clock_commands() {
    constexpr std::int64_t furthest = 1'000'000'000;
    return {
        {"clock_tap",
         "Taps a beat. Two taps or more give a tempo and a phase, which the beat follows unless Link, MIDI beat clock "
         "or timecode leads it. Replies with the `tempo` tapped, null after a first tap, and whether it `leads`.",
         Command::Effect::changes,
         {{"clear", Kind::boolean, "Forget the taps instead, and go back to the show's tempo."}},
         nullptr,
         tap},
        {"clock_locate",
         "Puts the next frame that runs at a position; a paused show gets there with clock_step. An LTC file moves "
         "along. It is refused while live timecode sets the position.",
         Command::Effect::changes,
         {{"seconds", Kind::number, "The position.", false, -furthest, furthest},
          {"beat", Kind::number, "Or the position of this beat, by the show's tempo map.", false, -furthest, furthest}},
         nullptr,
         locate},
    };
}

Json clock_status(const clock::Timeline& timeline) {
    const graph::Frame& frame = timeline.frame();
    const clock::Sync& sync = timeline.sync();
    const bool coded = clock::is_timecode(frame.source);
    return {{"seconds", frame.seconds},
            {"tempo", frame.tempo},
            {"beat", frame.beat},
            {"phase", frame.phase()},
            {"source", name_of(frame.source)},
            {"timecode",
             coded ? Json(label_at(frame.seconds + frame.timecode_offset, frame.timecode_rate).text()) : Json()},
            {"timecode_rate", coded ? Json(timecode_rate_names[std::to_underlying(frame.timecode_rate)]) : Json()},
            {"beat_source", name_of(sync.beat_source)},
            {"speed", sync.speed},
            {"locked", sync.locked},
            {"locates", frame.locates},
            {"link_peers", sync.link_peers}};
}

} // namespace ghost::engine
