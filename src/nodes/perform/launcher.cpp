// The part of a deck that decides which clip plays, and the deck's declaration.
#include "nodes/perform/deck.hpp"
#include "nodes/perform/family.hpp"
#include "nodes/values/dice.hpp"

#include <fmt/format.h>

#include <ranges>

namespace ghost::nodes::perform {
namespace {

enum class Quantize : std::uint8_t { now, beat, bar };
enum class Follow : std::uint8_t { stay, next, random };
constexpr auto quantizings = std::to_array<std::string_view>({"now", "beat", "bar"});
constexpr auto follows = std::to_array<std::string_view>({"stay", "next", "random"});
constexpr auto transitions = std::to_array<std::string_view>(
    {"cut", "fade", "dip", "add", "wipe", "slide", "push", "zoom", "iris", "dissolve", "luma", "custom"});

constexpr Integer no_clip = -1;

struct Deck {
    Integer playing;
    Integer leaving;
    Integer queued;
    Integer waiting; ///< Whether `queued` is to be launched,
    double due;      ///< and on which beat,
    double grid;     ///< by which grid.
    double since;    ///< In the deck's unit.
    double duration; ///< Of the transition.
    Integer launches;
    Integer finished;               ///< The last clip that it followed on from at its end.
    Integer ended;                  ///< Whether the playing clip has.
    std::array<Integer, 3> sources; ///< Those of the first three clips here, which an edit may move in the list.
    Stopwatch watch;
    Watch clip;
    std::uint32_t locates;
    std::uint32_t started;

    double progress() const { return since + time_slack < duration ? since / duration : 1; }

    std::array<Integer*, 3> places() { return {&playing, &leaving, &queued}; }

    void find_again(In<Integer> clips) {
        const std::span all(clips.view().words, clips.size());
        for (const auto& [place, source] : std::views::zip(places(), sources)) {
            if (*place >= 0 && source != 0 && (*place >= std::ssize(all) || clips[*place] != source)) {
                const auto found = std::ranges::find(all, static_cast<double>(source));
                *place = found == all.end() ? *place : found - all.begin();
            }
        }
    }

    void note(In<Integer> clips) {
        for (const auto& [place, source] : std::views::zip(places(), sources)) {
            source = *place >= 0 && *place < std::ssize(clips) ? clips[*place] : 0;
        }
    }

    /// Counted from the clip that is waiting, if one is, so that pressing twice goes two further.
    Integer step(Integer by, Integer count) const {
        const Integer from = waiting != 0 ? queued : playing;
        return count == 0 ? no_clip
                          : static_cast<Integer>(values::wrap_index(from < 0 && by < 0 ? by : from + by, count));
    }

    /// For the first line of the grid from `beat` on. With a grid of 0 it is due at once.
    void queue(Integer next, double beat, double new_grid) {
        queued = next;
        waiting = 1;
        grid = new_grid;
        due = grid > 0 ? std::ceil((beat / grid) - time_slack) * grid : 0;
    }
};

Integer another(const Context& context, const Deck& deck, Integer count) {
    values::Dice dice(static_cast<double>(context.key >> 12), static_cast<double>(deck.launches));
    return deck.step(count < 2 ? 0 : 1 + static_cast<Integer>(dice.below(count - 1)), count);
}

/// A clip's element of a spread, which may be empty.
template <typename T>
T of(In<T> spread, Integer clip) {
    return spread.size() == 0 ? T{} : spread[std::max<Integer>(clip, 0)];
}

void check_transitions(In<Usable> usable) {
    for (std::size_t index = 0; index < usable.size(); ++index) {
        if (usable[index] == Usable::no) {
            throw Setback(fmt::format("transitions[{}] is replaced by a fade: it must be a shader.pixel that "
                                      "only this deck reads, whose from, to and progress (or startImage and "
                                      "endImage) are not wired",
                                      index));
        }
    }
}

/// A strike that comes this long after its beat still counts as on it, in seconds.
constexpr double grace = 0.06;

NodeType make_launcher() {
    return performer(
        deck_name, "",
        {string("names").may_be_empty().doc("One for each clip, for commands and the editor"),
         integer("clip").doc("Launched whenever it changes, and shown from the start. -1 is none"),
         trigger("launch").may_be_empty().doc("A spread, such as the pads of a midi.note: each launches its clip"),
         trigger("next"), trigger("previous"), trigger("stop").doc("Launches nothing"),
         choice("quantize", quantizings, 1).doc("What a launch waits for"),
         number("every", 1).range(0, 16).doc("So many of those beats or bars"),
         choice("transition", transitions, 1).may_be_empty().doc("The way into each clip"),
         number("duration", 1).range(0, 16).may_be_empty().doc("Of the transition into each clip"),
         integer("custom").may_be_empty().doc("Which of transitions each clip takes, if its transition is custom"),
         choice("follow", follows).may_be_empty().doc("What comes after each clip by itself"),
         number("hold").range(0, 64).may_be_empty().doc("When it does. With 0, when the clip's video or timeline ends"),
         choice("unit", units, 1).doc("Of duration, hold and since"),
         boolean("resume").doc("A clip goes on from where it was hidden, instead of from its start"),
         trigger("jump").doc("A change of clip on this frame cuts at once, as it does at a locate"),
         integer("(sources)").may_be_empty(), integer("(usable)").may_be_empty(), integer("(ended)").may_be_empty()},
        {integer("playing").doc("The clip, or -1 for none"), string("name"),
         integer("queued").doc("The clip that waits to be launched, or -1"),
         number("wait").doc("Beats until a launch or a stop that is waiting, or 0"),
         integer("leaving").doc("The clip that the transition comes from, or -1"),
         number("progress").doc("Of the transition; 1 once it is over"),
         integer("through").doc("Which of transitions is running, or -1"), trigger("launched"),
         number("since").doc("The time since the launch"),
         integer("finished").doc("The last clip that it followed on from at its end, or -1")},
        [](Deck& deck, Context& context, const Frame& frame, In<Text> names, Integer clip, In<bool> launch, bool next,
           bool previous, bool stop, Quantize quantize, double every, In<Transition> ways, In<double> durations,
           In<Integer> customs, In<Follow> sequels, In<double> holds, Unit unit, bool /*resume*/, bool jump,
           In<Integer> sources, In<Usable> usable, In<Integer> ended) {
            const Integer count = std::ssize(sources);
            const auto known = [count](Integer index) { return index >= 0 && index < count ? index : no_clip; };
            const double beats_a_second = frame.tempo / 60;
            const double beats_a_unit = unit == Unit::beat ? 1 : beats_a_second;
            const double length = (quantize == Quantize::bar ? frame.beats_per_bar : 1) * every;
            const double grid = quantize != Quantize::now && length > 1e-6 && length < 1e9 ? length : 0;
            const auto ask = [&](Integer index, bool at_once = false) {
                deck.queue(index, frame.beat - std::min(grace * beats_a_second, grid / 4), at_once ? 0 : grid);
            };

            deck.find_again(sources);
            const Delta delta = deck.watch.lap(frame);
            const bool located = std::exchange(deck.locates, frame.locates) != frame.locates;
            const bool moved = deck.clip.change(static_cast<double>(clip)) && deck.started != 0;
            const bool jumps = moved && (jump || located);
            if (std::exchange(deck.started, 1) == 0) {
                deck.playing = clip;
                deck.leaving = deck.finished = no_clip;
            } else {
                deck.since += values::elapsed(delta, unit);
            }
            if (moved) {
                ask(clip, jumps);
            } else if (located && deck.waiting != 0) {
                ask(deck.queued);
            } else if (deck.waiting != 0 && deck.grid != grid) {
                deck.queue(deck.queued, frame.beat, grid);
            }
            if (const Integer pad = last_fired(launch); known(pad) != no_clip) {
                ask(pad);
            }
            if (next != previous) {
                ask(deck.step(next ? 1 : -1, count));
            }
            if (stop) {
                ask(no_clip);
            }
            for_each_order(context, [&](const Order& order) {
                const Integer what = to_integer(order.what);
                ask(order.verb == Order::Verb::step ? deck.step(what, count) : what, order.how != 0);
            });

            deck.finished = deck.finished == deck.playing ? no_clip : deck.finished; // It has been started again.
            if (std::ranges::contains(std::span(ended.view().words, ended.size()), static_cast<double>(deck.playing))) {
                deck.ended = 1;
            }
            if (const Follow sequel = of(sequels, deck.playing);
                sequel != Follow::stay && deck.waiting == 0 && known(deck.playing) != no_clip) {
                const double hold = of(holds, deck.playing);
                const Integer index = sequel == Follow::next ? deck.step(1, count) : another(context, deck, count);
                if (hold > 0 && deck.since + time_slack >= hold) { // From when it ran out, so that it keeps to bars.
                    const double over = std::min((deck.since - hold) * beats_a_unit, frame.beat_delta);
                    deck.queue(index, frame.beat - over - std::min(grace * beats_a_second, grid / 4), grid);
                } else if (!(hold > 0) && deck.ended != 0) {
                    deck.finished = deck.playing;
                    ask(index, true);
                }
            }

            const bool fires =
                deck.waiting != 0 && (deck.grid == 0 || frame.beat + time_slack >= deck.due || frame.beat_delta == 0);
            if (fires) {
                // Of two that are mixed, the one that shows more is what the new one comes out of.
                deck.leaving = deck.progress() < 0.5 && deck.queued != deck.playing ? deck.leaving : deck.playing;
                deck.playing = deck.queued;
                const Integer entering = known(deck.playing) != no_clip ? deck.playing : deck.leaving;
                const bool cuts =
                    jumps || of(ways, entering) == Transition::cut || known(deck.leaving) == known(deck.playing);
                deck.duration = cuts ? 0 : values::at_least_zero(of(durations, entering));
                deck.since = deck.grid == 0 ? 0 : values::at_least_zero(frame.beat - deck.due) / beats_a_unit;
                deck.waiting = 0;
                deck.ended = 0;
                ++deck.launches;
            }
            if (deck.progress() == 1) {
                deck.leaving = no_clip;
                deck.duration = 0;
            }

            const Integer entering = known(deck.playing) != no_clip ? deck.playing : deck.leaving;
            const Integer custom = usable.size() == 0 || deck.duration == 0 || of(ways, entering) != Transition::custom
                                       ? -1
                                       : static_cast<Integer>(values::wrap_index(of(customs, entering), usable.size()));
            deck.note(sources);
            give(context, 0, known(deck.playing), name_of(names, known(deck.playing)),
                 deck.waiting != 0 ? known(deck.queued) : no_clip, deck.waiting != 0 ? deck.due - frame.beat : 0,
                 known(deck.leaving), deck.progress(), custom >= 0 && usable[custom] == Usable::yes ? custom : -1,
                 fires, deck.since, deck.finished);
            check_transitions(usable);
        });
}

} // namespace

const NodeType& launcher_type() {
    static const NodeType type = make_launcher();
    return type;
}

void add_deck(Registry& registry) {
    NodeType deck{
        .name = deck_name,
        .doc = "Shows one of its clips, launched on the beat with a transition. The others are ready and cost nothing.",
        .inputs = {mixer_type().inputs.front()},
        .outputs = mixer_type().outputs,
        .evaluate = [](Context&) { fail("a deck runs only in an engine"); },
        .timed = true};
    for (const NodeType* part : {&launcher_type(), &mixer_type()}) {
        for (const Pin& pin : part->inputs) {
            if (!pin.name.starts_with('(') && !std::ranges::contains(deck.inputs, pin.name, &Pin::name) &&
                !std::ranges::contains(launcher_type().outputs, pin.name, &Pin::name)) {
                deck.inputs.push_back(pin);
            }
        }
    }
    deck.outputs.append_range(launcher_type().outputs);
    registry.add(std::move(deck));
}

} // namespace ghost::nodes::perform
