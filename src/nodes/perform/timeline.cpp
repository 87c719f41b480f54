#include "control/ear.hpp"
#include "nodes/perform/family.hpp"

namespace ghost::nodes::perform {
namespace {

enum class Mode : std::uint8_t { once, loop, bounce };
constexpr auto modes = std::to_array<std::string_view>({"once", "loop", "bounce"});

struct Transport {
    double travel; ///< The position, unfolded.
    Watch seek;
    Stopwatch watch;
    std::uint16_t paused; ///< By a command, until the pin next changes.
    std::uint16_t forced; ///< Likewise started.
    std::uint16_t play;
    std::uint16_t rolling; ///< It played on the frame before, so the time since then counts.
};

/// How many times the playhead has met a mark by the time that it has travelled so far.
double marks_met(std::span<const double> marks, double travel, double length, Mode mode) {
    const auto before = [&](double time) {
        return static_cast<double>(std::ranges::upper_bound(marks, time) - marks.begin());
    };
    if (mode == Mode::once || !(length > 0)) {
        return before(travel);
    }
    const double lap = std::floor(travel / length);
    const double within = travel - (lap * length);
    const double all = before(length);
    const bool backwards = mode == Mode::bounce && values::modulo(lap, 2) == 1;
    return (lap * all) + (backwards ? all - before(length - within) : before(within));
}

void run_transport(Transport& transport, Context& context, const Frame& frame, double length, Unit unit, Mode mode,
                   bool play, bool restart, double speed, double seek, In<double> mark_pin) {
    length = std::isfinite(length) ? values::at_least_zero(length) : 0;
    const std::span marks(mark_pin.view().words, mark_pin.size());
    if (std::exchange(transport.play, play ? 1 : 0) != (play ? 1 : 0)) {
        transport.paused = transport.forced = 0;
    }
    std::optional<double> jump = transport.seek.change(seek) ? std::optional(seek) : std::nullopt;
    jump = restart ? (speed < 0 && mode == Mode::once ? length : 0) : jump;
    if (context.services != nullptr) { // In a hidden clip, only an order has it run.
        context.local<control::Ear>(*context.services->control, context.key).tune({&context.key, 1});
    }
    for_each_order(context, [&](const Order& order) {
        if (order.verb == Order::Verb::seek) {
            jump = order.what;
        } else {
            transport.forced = order.what != 0 ? 1 : 0;
            transport.paused = 1 - transport.forced;
        }
    });
    const Delta delta = transport.watch.lap(frame);
    const bool plays = (play || transport.forced != 0) && transport.paused == 0;
    const bool starts = plays && (transport.rolling == 0 || jump);
    const double step = plays && !starts ? values::elapsed(delta, unit) * speed : 0;
    const double from = jump ? values::clamp(values::at_least_zero(*jump), 0, length) : transport.travel;
    double to = from + (std::isfinite(step) ? step : 0);
    to = mode == Mode::once ? values::clamp(to, 0, length) : to;

    const auto met = [&](double travel) { return marks_met(marks, travel, length, mode); };
    const bool lands = starts && (jump || from == 0); // A mark at the very start counts, but not one that it paused on.
    const bool marked = met(from + (lands ? -time_slack : time_slack)) != met(to + time_slack);
    const auto lap = [&](double travel) { return std::floor(values::divide(travel + time_slack, length)); };
    const bool at_end = mode == Mode::once && (speed < 0 ? to <= time_slack : to + time_slack >= length);
    const bool ended = mode == Mode::once ? at_end && (speed < 0 ? from > time_slack : from + time_slack < length)
                                          : lap(to) != lap(from);
    if (mode != Mode::once) { // Within one period, so that it is as exact after a month.
        const double period = length * (mode == Mode::bounce ? 2 : 1);
        to = values::at_least_zero(to - (period * std::floor(values::divide(to + time_slack, period))));
    }
    transport.travel = length > 0 ? to : 0;
    transport.rolling = plays ? 1 : 0;
    const double position = mode == Mode::bounce ? values::ping_pong(transport.travel, length) : transport.travel;
    give(context, 0, position, values::divide(position, length), plays && !at_end, ended, marked,
         Integer{std::ranges::upper_bound(marks, position + time_slack) - marks.begin() - 1});
    if (!std::ranges::is_sorted(marks)) {
        throw Setback("\"marks\" must ascend");
    }
}

/// As CSS's cubic-bezier.
double bezier(Vec4 handles, double share) {
    const auto along = [](double first, double second, double t) {
        return (3 * t * (1 - t) * values::mix(first, second, t)) + (t * t * t);
    };
    double low = 0;
    for (int bit = 1; bit <= 40; ++bit) {
        const double width = 1.0 / static_cast<double>(std::uint64_t{1} << bit);
        low += along(saturate(handles.x), saturate(handles.z), low + width) <= share ? width : 0;
    }
    return along(handles.y, handles.w, low);
}

struct Keys {
    std::span<const double> times;
    In<Any> values;

    const double* at(std::size_t key) const { return values.view().element(values[key].index); }

    /// The slope of a monotone cubic (Fritsch and Butland, 1984), which never overshoots a key.
    double slope(std::size_t key, std::size_t word) const {
        if (key == 0 || key + 1 == times.size()) {
            return 0;
        }
        const double early = times[key] - times[key - 1];
        const double late = times[key + 1] - times[key];
        const double before = values::divide(at(key)[word] - at(key - 1)[word], early);
        const double after = values::divide(at(key + 1)[word] - at(key)[word], late);
        return before * after > 0
                   ? 3 * (early + late) / (((early + (2 * late)) / before) + (((2 * early) + late) / after))
                   : 0;
    }

    void spline(std::size_t key, double t, std::span<double> words) const {
        const double span = times[key + 1] - times[key];
        mix(words, at(key), at(key + 1), values::smooth(t));
        for (std::size_t word = 0; word < words.size(); ++word) {
            words[word] += span * t * (1 - t) * (((1 - t) * slope(key, word)) - (t * slope(key + 1, word)));
        }
    }
};

/// The times that were last found to ascend. A spread that changes moves, so they need no look on other frames.
struct Checked {
    const double* words = nullptr;
    std::size_t count = 0;
};

void run_track(Context& context, double position, In<double> time_pin, In<Any> values, In<Curve> ways, In<Vec4> handles,
               Out<Any> out) {
    const Keys keys{{time_pin.view().words, time_pin.size()}, values};
    const auto next =
        static_cast<std::size_t>(std::ranges::upper_bound(keys.times, position + time_slack) - keys.times.begin());
    const std::size_t key = std::max<std::size_t>(next, 1) - 1;
    if (next == 0 || next == keys.times.size() || ways[key] == Curve::step || values.view().text != nullptr) {
        out.push(values[key]);
    } else {
        const double share = saturate((position - keys.times[key]) / (keys.times[next] - keys.times[key]));
        const std::span words(out.spread().append(), values.view().width);
        if (ways[key] == Curve::spline) {
            keys.spline(key, share, words);
        } else {
            mix(words, keys.at(key), keys.at(next),
                ways[key] == Curve::bezier ? bezier(handles[key], share) : ease(ways[key], share));
        }
    }
    check_keys(keys.times.size(), values.size());
    if (auto& checked = context.local<Checked>();
        checked.words != keys.times.data() || checked.count != keys.times.size()) {
        if (!std::ranges::is_sorted(keys.times)) {
            throw Setback("\"times\" must ascend");
        }
        checked = {keys.times.data(), keys.times.size()};
    }
}

} // namespace

void add_timeline(Registry& registry) {
    registry.add(
        performer("timeline.play", "A playhead for timeline.track nodes, with a transport of its own.",
                  {number("length", 10).range(0, 600), choice("unit", units).doc("Of length, seek, marks and position"),
                   choice("mode", modes), boolean("play", true).doc("A deck turns it off while its clip is hidden"),
                   trigger("restart").doc("Back to the start. A deck does that for each launch"),
                   number("speed", 1).range(-4, 4), number("seek").doc("It goes to this position whenever it changes"),
                   number("marks").may_be_empty().doc("Positions, ascending")},
                  {number("position"), number("phase").doc("From 0 to 1"), boolean("playing"),
                   trigger("ended").doc("Fires at the end, or each time that it loops or turns"),
                   trigger("mark").doc("Fires as it plays past a mark. A seek fires none that it skips"),
                   integer("section").doc("The last mark at or before the position, from 0; -1 before the first")},
                  [](Transport& transport, Context& context, const Frame& frame, double length, Unit unit, Mode mode,
                     bool play, bool restart, double speed, double seek, In<double> marks) {
                      run_transport(transport, context, frame, length, unit, mode, play, restart, speed, seek, marks);
                  }));

    registry.add(node(
        "timeline.track", "Keyframes along any position: a timeline.play, the time since a cue, or a fader.",
        {number("position"),
         number("times").doc("Of the keys, ascending. Before the first and after the last it holds"),
         any("values").doc("One for each: numbers, vectors, colours or strings"),
         choice("curve", timeline_curves).doc("From each key to the next. A spline runs through keys without a stop"),
         vec4("handles", 0.25, 0.1, 0.25, 1).doc("For each key whose curve is bezier: x1, y1, x2, y2, as in CSS")},
        {any("out")},
        [](Context& context, double position, In<double> times, In<Any> values, In<Curve> ways, In<Vec4> handles,
           Out<Any> out) { run_track(context, position, times, values, ways, handles, out); }));
}

} // namespace ghost::nodes::perform
