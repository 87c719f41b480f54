#include "base/timecode.hpp"
#include "clock/source.hpp"
#include "graph/declare.hpp"
#include "nodes/registry.hpp"

#include <cmath>

namespace ghost::nodes {

using namespace graph;
using namespace graph::pin;

void add_time(Registry& registry) {
    registry.add(node("time.clock", "The show's position.", {},
                      {number("seconds"), integer("frame").doc("How many frames ran before this one"),
                       number("delta").doc("Seconds since the frame before"),
                       trigger("located").doc("Fires when the position or the beat has jumped")},
                      [](std::array<std::uint32_t, 2>& seen, const Frame& frame) {
                          const auto [locates, started] = std::exchange(seen, {frame.locates, 1});
                          return std::tuple(frame.seconds, frame.index, frame.delta,
                                            started != 0 && locates != frame.locates);
                      }));
    registry.add(node(
        "time.beat", "The position in the music.", {},
        {number("phase").doc("From 0 to 1 within each beat"),
         number("beat").doc("Beats since the start, with their fraction"), number("tempo").doc("Beats a minute"),
         string("source").doc("What the clock follows: ltc, mtc, link, midi, tap or system"),
         integer("bar").doc("Whole bars since the start"), integer("beat_in_bar").doc("From 0"),
         number("bar_phase").doc("From 0 to 1 within each bar"), number("delta").doc("Beats since the frame before")},
        [](const Frame& frame) {
            const double bar = std::floor(frame.beat / frame.beats_per_bar);
            const double within = frame.beat - (bar * frame.beats_per_bar);
            return std::tuple(frame.phase(), frame.beat, frame.tempo, name_of(frame.source), bar, std::floor(within),
                              within / frame.beats_per_bar, frame.beat_delta);
        }));
    registry.add(node(
        "time.timecode", "The position as timecode. Through a dropout it goes on from the last that came in.",
        {choice("rate", std::span(timecode_rate_names).subspan(1), 5).doc("Until any has come in, with its own rate")},
        {string("text").doc("HH:MM:SS:FF, with ; before the frames for drop-frame"), integer("hours"),
         integer("minutes"), integer("seconds"), integer("frames"), number("fps"),
         boolean("live").doc("Whether LTC or MTC is coming in")},
        [](Context& context, const Frame& frame, Integer choice) {
            const TimecodeRate rate =
                frame.timecode_rate != TimecodeRate::none ? frame.timecode_rate : static_cast<TimecodeRate>(choice + 1);
            const Timecode label = label_at(frame.seconds + frame.timecode_offset, rate);
            return std::tuple(Text(context.local<std::string>() = label.text()), label.hours, label.minutes,
                              label.seconds, label.frames, frames_per_second(rate), clock::is_timecode(frame.source));
        }));
}

} // namespace ghost::nodes
