#include "nodes/perform/cue_sheet.hpp"
#include "nodes/perform/family.hpp"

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
    std::uint32_t locates;
    std::uint16_t chasing;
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

    void jump_to(Integer index) {
        stand_on(std::max<Integer>(index, -1), CueNews::long_ago);
        progress_.halted = 1;
        jumped_ = true;
        base_ = progress_.number;
        fired_ = false;
        news_.spread().resize(1);
    }

    /// Goes to the follow-ons that are due and the timed cues from `from` up to `here`, in the order of their times.
    /// Those that are older than `fresh` do not fire.
    void play(double from, double here, double fresh = never) {
        for (;;) {
            const std::size_t place = next_timed(from);
            const double timed_age =
                place < sheet_.timed.size() ? here - sheet_.cues[sheet_.timed[place]].seconds : -never;
            const double age = std::max(-wait(), timed_age);
            if (!(age >= -time_slack)) {
                return;
            }
            go_to(-wait() + time_slack >= timed_age ? index_ + 1 : sheet_.timed[place], std::max(age, 0.0),
                  age + time_slack < fresh);
        }
    }

    /// Takes the state that playing up to `here` would have left, unless the operator is ahead within the same stretch.
    void locate(double here, double fresh, bool was_chasing) {
        const std::size_t passed = sheet_.after(here + time_slack);
        const Integer first = sheet_.timed.front();
        if (passed == 0) {
            if (index_ >= first) {
                jump_to(first - 1);
            }
            return;
        }
        const Integer last = sheet_.timed[passed - 1];
        const bool in_stretch = index_ > last && (passed == sheet_.timed.size() || index_ < sheet_.timed[passed]);
        if (in_stretch && (!was_chasing || sheet_.after(progress_.position + time_slack) == passed) &&
            std::ranges::contains(std::span(sheet_.cues).subspan(last, index_ + 1 - last), Cue::When::go, &Cue::when)) {
            return;
        }
        jump_to(first - 1);
        play(-never, here, fresh);
    }

    void finish() { store(news_.spread().resize(news_.spread().view().count), Vec3(progress_.number, jumped_, base_)); }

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
        run.locate(here, std::max(landing, progress.started != 0 ? 0 : frame.delta), progress.chasing != 0);
    } else if (sheet.after(here + time_slack) != sheet.after(progress.position + time_slack)) { // In reverse.
        run.locate(here, 0, true);
    }
    progress.position = here;
}

void obey(Run& run, const CueSheet& sheet, const Order& order) {
    if (order.verb == Order::Verb::go) {
        run.go_to(order.what == 0 ? run.index() + 1 : sheet.find(order.what));
    } else {
        run.jump_to(order.verb == Order::Verb::back ? run.index() - 1 : sheet.find(order.what));
    }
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
         number("since").doc("Seconds since the cue ran"),
         number("wait").doc("Seconds until a cue runs by itself, or -1")},
        [](Progress& progress, Context& context, const Frame& frame, In<Text> rows, bool go, bool back, bool reset,
           double cue, bool chase, Integer rate, Text offset) {
            Origin origin{frame.timecode_rate, frame.timecode_offset};
            if (origin.rate == TimecodeRate::none) {
                origin.rate = static_cast<TimecodeRate>(rate + 1);
                origin.offset = offset.empty() ? 0 : time_of(offset, origin.rate);
            }
            auto& sheet = context.local<CueSheet>();
            sheet.follow(rows.view(), origin);
            chase = chase && !sheet.timed.empty();

            Run run(sheet, progress, Out<Vec3>(context.outputs[0]));
            progress.since += progress.number > 0 && progress.halted == 0 ? frame.delta : 0;
            if (chase) {
                chase_position(run, sheet, progress, frame);
            }
            run.play(never, frame.seconds);
            if (reset || back) {
                run.jump_to(reset ? -1 : run.index() - 1);
            }
            if (progress.cue.change(cue) && cue > 0) {
                run.go_to(sheet.find(cue));
            }
            if (go) {
                run.go_to(run.index() + 1);
            }
            for_each_order(context, [&](const Order& order) {
                run.play(never, frame.seconds);
                obey(run, sheet, order);
            });
            run.play(never, frame.seconds);
            run.finish();
            progress.locates = frame.locates;
            progress.chasing = chase ? 1 : 0;
            progress.started = 1;

            const std::size_t timed = chase ? run.next_timed(frame.seconds) : SIZE_MAX;
            const double wait =
                std::min(run.wait(),
                         timed < sheet.timed.size() ? sheet.cues[sheet.timed[timed]].seconds - frame.seconds : never);
            const Cue next = run.next() != nullptr ? *run.next() : Cue{};
            give(context, 1, progress.number, run.index(), run.index() < 0 ? Text() : sheet.cues[run.index()].name,
                 next.number, next.name, run.fired(), progress.since, wait < never ? wait : -1);
            sheet.complain();
        }));
}

} // namespace ghost::nodes::perform
