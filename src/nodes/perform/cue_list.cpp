#include "nodes/perform/cue_sheet.hpp"
#include "nodes/perform/family.hpp"

#include <fmt/format.h>

namespace ghost::nodes::perform {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();
/// A cue is late for this long before a locate that lands after it no longer fires it, in seconds.
constexpr double landing = 0.08;

struct Progress {
    double number; ///< Of the cue that it is on, so that edits to other rows do not move it.
    double since;
    double position; ///< Up to which timed cues have been dealt with.
    Watch cue;
    Stopwatch watch;
    std::uint32_t locates;
    std::uint8_t chasing;
    std::uint8_t by_hand; ///< The operator has moved it since a time last did.
    std::uint8_t started;
    std::uint8_t halted; ///< It was jumped to, so the next cue waits for GO even if it is a follow-on.
};

/// One frame of a cue list.
class Run {
public:
    Run(const CueSheet& sheet, Progress& progress, Out<Vec3> news)
        : sheet_(sheet), progress_(progress), news_(news), index_(sheet.find(progress.number)) {
        news_.push({});
    }

    Integer index() const { return index_; }
    bool fired() const { return fired_; }
    bool jumped() const { return jumped_; }
    const Cue* next() const { return index_ + 1 < std::ssize(sheet_.cues) ? &sheet_.cues[index_ + 1] : nullptr; }
    /// The seconds until the next cue follows on.
    double wait() const {
        const bool follows =
            next() != nullptr && next()->when == Cue::When::follow && progress_.halted == 0 && index_ >= 0;
        return follows ? next()->seconds - progress_.since : never;
    }
    /// The first timed cue after both a position and the cue that it is on, as a place in the sheet's `timed`.
    std::size_t next_timed(double position) const {
        return std::max<std::size_t>(sheet_.after(position + time_slack),
                                     std::ranges::upper_bound(sheet_.timed, index_) - sheet_.timed.begin());
    }

    void go_to(Integer index, double age = 0, bool fires = true) {
        if (index >= 0 && index < std::ssize(sheet_.cues)) {
            stand_on(index, age);
            progress_.halted = 0;
            news_.push({progress_.number, age, fires ? 1 : 0});
            fired_ |= fires;
        }
    }

    /// The operator's GO. Returns false if there is no cue of that number; 0 is the next.
    bool go(double number = 0) {
        const Integer index = number == 0 ? index_ + 1 : sheet_.find(number);
        if (number != 0 && (index < 0 || sheet_.cues[index].number != number)) {
            return false;
        }
        go_to(index);
        progress_.by_hand = 1;
        return true;
    }

    void jump_to(Integer index) {
        stand_on(std::max<Integer>(index, -1), CueNews::long_ago);
        progress_.halted = 1;
        progress_.by_hand = 1;
        jumped_ = true;
        base_ = progress_.number;
        fired_ = false;
        news_.spread().resize(1);
    }

    /// Goes to the follow-ons that are due and the timed cues from `from` up to `here`, in the order of their times.
    /// Those that are older than `fresh`, or no further than `done`, do not fire.
    void play(double from, double here, double fresh = never, Integer done = -1) {
        for (;;) {
            const std::size_t place = next_timed(from);
            const double timed_age =
                place < sheet_.timed.size() ? here - sheet_.cues[sheet_.timed[place]].seconds : -never;
            const double age = std::max(-wait(), timed_age);
            if (!(age >= -time_slack)) {
                return;
            }
            const bool follows = -wait() + time_slack >= timed_age;
            const Integer index = follows ? index_ + 1 : sheet_.timed[place];
            go_to(index, std::max(age, 0.0), age + time_slack < fresh && index > done);
            progress_.by_hand = follows ? progress_.by_hand : 0;
        }
    }

    /// Takes the state that playing up to `here` would have left, unless the operator is ahead of that.
    void locate(double here, double fresh, bool was_chasing) {
        const std::size_t passed = sheet_.after(here + time_slack);
        const Integer first = sheet_.timed.front();
        const bool ahead = index_ >= (passed == 0 ? first : sheet_.timed[passed - 1]) && progress_.by_hand != 0;
        const bool in_stretch = passed == sheet_.timed.size() || index_ < sheet_.timed[passed];
        if ((passed == 0 && index_ < first) ||
            (ahead && (was_chasing ? sheet_.after(progress_.position + time_slack) <= passed : in_stretch))) {
            return;
        }
        const Integer done = was_chasing && here > progress_.position ? index_ : -1;
        jump_to(first - 1);
        progress_.by_hand = 0;
        play(-never, here, fresh, done);
    }

    /// `lost` is the time that this frame's `delta` leaves out.
    void finish(double lost) {
        store(news_.spread().resize(news_.spread().view().count),
              Vec3(progress_.number, jumped_, jumped_ ? base_ : lost));
    }

private:
    void stand_on(Integer index, double age) {
        index_ = index;
        progress_.number = index < 0 ? 0 : sheet_.cues[index].number;
        progress_.since = age;
    }

    const CueSheet& sheet_;
    Progress& progress_;
    Out<Vec3> news_;
    Integer index_;
    double base_ = 0;
    bool jumped_ = false;
    bool fired_ = false;
};

void chase_position(Run& run, const CueSheet& sheet, Progress& progress, const Frame& frame) {
    const double here = frame.seconds;
    const double moved = here - progress.position;
    const bool located = progress.locates != frame.locates;
    if (progress.chasing != 0 && moved < 0 && moved > -landing) {
        return; // A small step back is no reason to fire again what has just been fired.
    }
    if (progress.chasing != 0 && moved >= 0 && (!located || moved < landing)) {
        run.play(progress.position, here);
    } else if (progress.chasing == 0 || located) {
        const bool opens = progress.started == 0 && here < 1; // A show's first frame may be late.
        run.locate(here, opens ? never : landing, progress.chasing != 0);
    } else if (sheet.after(here + time_slack) != sheet.after(progress.position + time_slack)) { // In reverse.
        run.locate(here, 0, true);
    }
    progress.position = here;
}

/// The list's `offset` counts as 0 if it is wrong, which `trouble` then says.
Origin origin_of(const Frame& frame, Integer rate, Text offset, std::string& trouble) {
    if (frame.timecode_rate != TimecodeRate::none) {
        return {frame.timecode_rate, frame.timecode_offset};
    }
    Origin origin{static_cast<TimecodeRate>(rate + 1)};
    try {
        origin.offset = offset.empty() ? 0 : time_of(offset, origin.rate);
    } catch (const Error& error) {
        trouble = fmt::format("\"offset\": {}", error.what());
    }
    return origin;
}

} // namespace

void add_cue_list(Registry& registry) {
    registry.add(performer(
        "cue.list", "A list of cues that run on GO, after one another, or by timecode. cue.value and cue.at follow it.",
        {string("cues").may_be_empty().doc(
             R"(Rows of a number, when, and a name: "1 go Open", "2 +5 Storm", "2.5 01:00:10:00 Calm", "3 95.5 End")"),
         trigger("go").doc("Runs the next cue"), trigger("back").doc("Jumps to the cue before"),
         trigger("reset").doc("Jumps to before the first cue"),
         number("cue").doc("Runs the cue of this number whenever it changes"),
         boolean("chase", true).doc("Whether cues that have a time follow the show's position"),
         choice("rate", std::span(timecode_rate_names).subspan(1), 5).doc("Of timecode, until any has come in"),
         string("offset", "00:00:00:00").doc("The timecode at position 0, until any has come in")},
        {vec3("list").may_be_empty().doc("For cue.value and cue.at"),
         number("number").doc("Of the cue that it is on; 0 before the first"),
         integer("index").doc("From 0; -1 before the first"), string("name"),
         number("next").doc("The number of the cue that GO runs, or 0"), string("next_name"), trigger("fired"),
         trigger("jumped").doc("For the jump pin of a deck or a snapshot bank"),
         number("since").doc("Seconds since the cue ran"),
         number("wait").doc("Seconds until a cue runs by itself, or -1")},
        [](Progress& progress, Context& context, const Frame& frame, In<Text> rows, bool go, bool back, bool reset,
           double cue, bool chase, Integer rate, Text offset) {
            std::string trouble;
            auto& sheet = context.local<CueSheet>();
            sheet.follow(rows.view(), origin_of(frame, rate, offset, trouble));
            chase = chase && !sheet.timed.empty();

            Run run(sheet, progress, Out<Vec3>(context.outputs[0]));
            const double elapsed = progress.watch.lap(frame).seconds;
            progress.since += progress.number > 0 && progress.halted == 0 ? elapsed : 0;
            if (chase) {
                chase_position(run, sheet, progress, frame);
            }
            run.play(never, frame.seconds);
            if (reset || back) {
                run.jump_to(reset ? -1 : run.index() - 1);
            }
            const auto go_to = [&](double number) {
                if (!run.go(number)) {
                    trouble = fmt::format("there is no cue {} to run", number);
                }
            };
            if (progress.cue.change(cue) && cue > 0) {
                go_to(cue);
            }
            if (go) {
                run.go();
            }
            for_each_order(context, [&](const Order& order) {
                run.play(never, frame.seconds);
                if (order.verb == Order::Verb::go) {
                    go_to(order.what);
                } else {
                    run.jump_to(order.verb == Order::Verb::back ? run.index() - 1 : sheet.find(order.what));
                }
            });
            run.play(never, frame.seconds);
            run.finish(elapsed - frame.delta);
            progress.locates = frame.locates;
            progress.chasing = chase ? 1 : 0;
            progress.started = 1;

            const std::size_t timed = chase ? run.next_timed(frame.seconds) : SIZE_MAX;
            const double wait =
                std::min(run.wait(),
                         timed < sheet.timed.size() ? sheet.cues[sheet.timed[timed]].seconds - frame.seconds : never);
            const Cue next = run.next() != nullptr ? *run.next() : Cue{};
            give(context, 1, progress.number, run.index(), run.index() < 0 ? Text() : sheet.cues[run.index()].name,
                 next.number, next.name, run.fired(), run.jumped(), progress.since, wait < never ? wait : -1);
            sheet.complain();
            if (!trouble.empty()) {
                throw Setback(trouble);
            }
        }));
}

} // namespace ghost::nodes::perform
