#include "nodes/values/scalar.hpp"
#include "nodes/values/unit.hpp"

namespace ghost::nodes::values {
namespace {

enum class Ends : std::uint8_t { wrap, stop, bounce };
constexpr auto ends_names = std::to_array<std::string_view>({"wrap", "stop", "bounce"});
constexpr Pin ends_pin = choice("ends", ends_names).doc("What it does past the last step, or before the first.");

/// Moves `place` by `steps` among `length` steps, and returns the step that it is then on. A bouncing place runs round
/// a loop that holds the way there and the way back.
Integer walk(Integer& place, Integer steps, Integer length, Ends ends) {
    place += steps;
    if (length <= 0) {
        return place;
    }
    if (ends == Ends::stop) {
        return place = std::clamp<Integer>(place, 0, length - 1);
    }
    const Integer loop = ends == Ends::bounce ? std::max<Integer>(2 * (length - 1), 1) : length;
    place = static_cast<Integer>(wrap_index(place, loop));
    return place < length ? place : loop - place;
}

struct Sequencer {
    Integer place;
    Integer started;
};

/// Steps gone by at a place on an even grid, when every second step starts late by `swing` of a step.
double swung(double place, double swing) {
    const double pair = 2 * std::floor((place + time_slack) / 2);
    const double late = std::min(saturate(swing), 0.99);
    const double within = place - pair;
    return pair + (within < 1 + late ? within / (1 + late) : 1 + ((within - 1 - late) / (1 - late)));
}

/// Numeric and string elements alike, in a node's state: the elements, then how many each frame brought.
class Recording {
public:
    Recording(Context& context, const View& kind) : bytes_(*context.state_bytes), spread_(context.local<Spread>()) {
        const View had = spread_.view();
        if (had.width != kind.width || (had.text == nullptr) != (kind.text == nullptr)) {
            spread_ = Spread(kind.width, kind.text != nullptr);
        }
        spread_.clear();
        // An edit may have wired another type, whose bytes mean nothing here.
        if (bytes_.size() >= sizeof footer_) {
            const std::size_t size = bytes_.size() - sizeof footer_;
            std::memcpy(&footer_, bytes_.data() + size, sizeof footer_);
            kept_ = footer_.layout == layout(kind);
            if (kept_) {
                spread_.load(std::span(bytes_).first(size));
            }
        }
    }

    bool kept() const { return kept_; }
    View view() const { return spread_.view(); }
    std::uint32_t frame_size() const { return footer_.frame_size; }

    void save(const View& view, std::uint32_t frame_size) const {
        view.save(bytes_);
        const Footer footer{layout(view), frame_size};
        bytes_.resize(bytes_.size() + sizeof footer);
        std::memcpy(bytes_.data() + bytes_.size() - sizeof footer, &footer, sizeof footer);
    }

private:
    struct Footer {
        std::uint32_t layout;
        std::uint32_t frame_size;
    };

    static std::uint32_t layout(const View& view) { return view.text != nullptr ? 0 : view.width; }

    Bytes& bytes_;
    Spread& spread_;
    Footer footer_{};
    bool kept_ = false;
};

void hold(Context& context, const View& x, bool fired, Spread& out) {
    const Recording recording(context, x);
    const bool take = fired || !recording.kept();
    const View held = take ? x : recording.view();
    out.append(held, 0, held.count);
    if (take) {
        recording.save(x, x.count);
    }
}

void history(Context& context, const View& x, double length, bool record, Spread& out) {
    const std::size_t total = checked_count(static_cast<double>(checked_count(length)) * x.count);
    const Recording recording(context, x);
    const bool continues = recording.kept() && recording.frame_size() == x.count && recording.view().count != 0;
    const View past = continues ? recording.view() : x;
    if (record && total != 0) {
        out.append(x, 0, x.count);
    }
    out.append(past, 0, std::min<std::size_t>(past.count, total - out.view().count));
    while (out.view().count < total) {
        out.append(past, past.count - x.count, x.count);
    }
    recording.save(out.view(), x.count);
}

} // namespace

void add_sequence(Registry& registry) {
    registry.add(
        each("sequence.counter", "Counts triggers, from 0.",
             {trigger("up"), trigger("down"), trigger("reset").doc("Goes back to 0, whatever else fires."),
              integer("length").range(0, 64).doc("Counts from 0 to length - 1. With 0 it has no ends."), ends_pin},
             {integer("out"), trigger("carry").doc("Fires when a step brings it to 0, so it divides a clock.")},
             [](Integer& place, bool up, bool down, bool reset, Integer length, Ends ends) {
                 const Integer steps = reset ? -place : Integer{up} - Integer{down};
                 const bool stuck = place == 0 && ends == Ends::stop;
                 const Integer count = walk(place, steps, length, ends);
                 return std::tuple(count, !reset && !stuck && steps != 0 && count == 0);
             }));
    registry.add(
        node("sequence.steps",
             "A step sequencer: plays the next element of steps on each trigger. It waits on the first step, "
             "which the first trigger plays. To stay on the bar instead, use sequence.pattern.",
             {any("steps"), trigger("next"), trigger("reset").doc("Goes back to waiting on the first step."), ends_pin},
             {any("out"), integer("index")}, [](Sequencer& state, In<Any> steps, bool next, bool reset, Ends ends) {
                 if (reset) {
                     state = {};
                 }
                 const Integer index = walk(state.place, next ? state.started : 0, std::ssize(steps), ends);
                 state.started |= Integer{next};
                 return std::tuple(steps[index], index);
             }));
    registry.add(node(
        "sequence.pattern",
        "A step sequencer that the clock plays. Its step follows from the position, so it is in place after any "
        "locate.",
        {any("steps"),
         number("frequency", 4).range(0, 8).doc("Steps for each beat or second. 4 a beat are sixteenths."),
         choice("per", units, 1),
         number("swing").range(0, 1).doc("How late every second step is, in steps. A third gives triplets."), ends_pin},
        {any("out"), integer("index"), trigger("step").doc("Fires as a step begins."),
         number("phase").doc("From 0 to 1 within the step.")},
        [](Lookout& lookout, const Frame& frame, In<Any> steps, double frequency, Unit unit, double swing, Ends ends) {
            const auto count_at = [&](double time) { return std::floor(swung(time * frequency, swing) + time_slack); };
            const double count = count_at(now(frame, unit));
            const bool begun = count_at(lookout.look(frame, unit)) != count && std::isfinite(count);
            Integer place = 0;
            const Integer index = walk(place, to_integer(count), std::ssize(steps), ends);
            return std::tuple(steps[index], index, begun && (ends != Ends::stop || index == to_integer(count)),
                              saturate(swung(now(frame, unit) * frequency, swing) - count));
        }));
    registry.add(each(
        "sequence.sample_hold",
        "Takes x at first and on each trigger, and holds it in between. Each element has its own trigger.",
        {number("x"), trigger("trigger")}, {number("out")}, [](std::array<double, 2>& state, double x, bool fired) {
            auto& [held, started] = state;
            if (fired || started == 0) {
                state = {x, 1};
            }
            return held;
        }));
    registry.add(node(
        "spread.hold", "Takes a whole spread of any type at first and on each trigger, and holds it in between.",
        {any("x").may_be_empty(), trigger("trigger")}, {any("out")},
        [](Context& context, In<Any> x, bool fired, Out<Any> out) { hold(context, x.view(), fired, out.spread()); }));
    registry.add(node("spread.history",
                      "A trail: x as it was on each of the last frames, newest first. It starts full of x, and starts "
                      "again if x changes its length.",
                      {any("x"), count_pin("length", 60).doc("Frames. The result has this many copies of x."),
                       boolean("record", true).doc("Wire a trigger here to record only when it fires.")},
                      {any("out")}, [](Context& context, In<Any> x, double length, bool record, Out<Any> out) {
                          history(context, x.view(), length, record, out.spread());
                      }));
}

} // namespace ghost::nodes::values
