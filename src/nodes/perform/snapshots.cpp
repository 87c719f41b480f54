#include "base/hash.hpp"
#include "nodes/perform/family.hpp"

namespace ghost::nodes::perform {
namespace {

/// The numbers on the wire from a bank to its values.
struct Recall {
    double serial; ///< Counts recalls and moves of the fader.
    double first;  ///< The values head for a mix of these two snapshots,
    double second;
    double share;    ///< with this much of the second,
    double progress; ///< and have come this far.
    double store;    ///< The snapshot that takes the present values on this frame, from 1; or 0.
};
using RecallWords = std::array<double, sizeof(Recall) / sizeof(double)>;

struct Bank {
    Recall recall;
    double elapsed;
    double duration;
    Watch snapshot;
    Watch morph;
    std::uint32_t locates;
    std::uint32_t started;
};

void run_bank(Bank& bank, Context& context, Delta delta, In<Text> names, Integer snapshot, In<bool> recalls,
              In<bool> stores, double duration, Unit unit, Curve curve, Vec2 between, double morph, bool jump) {
    const bool started = std::exchange(bank.started, 1) != 0;
    const bool located = std::exchange(bank.locates, context.frame->locates) != context.frame->locates;
    const auto head_for = [&](double first, double second, double share, double time) {
        if (first >= 0 && second >= 0) {
            bank.recall = {bank.recall.serial + 1, std::floor(first), std::floor(second), saturate(share)};
            bank.elapsed = 0;
            bank.duration = started ? values::at_least_zero(time) : 0;
        }
    };
    const auto recall = [&](double index, double time) { head_for(index, index, 0, time); };
    bank.elapsed = std::min(bank.elapsed + values::elapsed(delta, unit), bank.duration);
    if (bank.morph.change(morph)) {
        head_for(between.x, between.y, morph, 0);
    }
    if (bank.snapshot.change(static_cast<double>(snapshot)) || !started) {
        recall(static_cast<double>(snapshot), jump || located ? 0 : duration);
    }
    recall(static_cast<double>(last_fired(recalls)), duration);
    for_each_order(context, [&](const Order& order) { recall(order.what, order.how < 0 ? duration : order.how); });

    const double share = bank.duration > 0 ? bank.elapsed / bank.duration : 1;
    bank.recall.progress = ease(curve, share);
    bank.recall.store = static_cast<double>(last_fired(stores) + 1);
    std::ranges::copy(std::bit_cast<RecallWords>(bank.recall), context.outputs[0].resize(RecallWords().size()));
    const Integer index =
        bank.recall.serial == 0 ? -1 : to_integer(bank.recall.share < 0.5 ? bank.recall.first : bank.recall.second);
    give(context, 1, index, name_of(names, index), ease(Curve::linear, share));
}

/// One snapshot.value. Its state is a Head and then rows of one value each: what the morph started from, what it last
/// gave, and each snapshot that a trigger has stored. Those end in a word that tells which of `values` they replace.
class Parameter {
public:
    Parameter(const Context& context, In<Any> live, In<Any> saved)
        : state_(*context.state_bytes), live_(live.view()), saved_(saved.view()),
          words_(live_.text != nullptr ? 0 : std::size_t{live_.count} * live_.width) {
        const bool fits = state_.size() >= sizeof(Head) && head().words == words_;
        if (!fits) {
            state_.clear();
            make_rows(2);
            head().words = words_;
            std::copy_n(live_.words, words_, row(given));
        }
        const std::uint64_t mark = hash(std::as_bytes(std::span(live_.words, live_.element(live_.count))),
                                        live_.text == nullptr ? 0 : hash(text_of(live_)));
        moved_ = std::exchange(head().live, mark) != mark && fits;
    }

    void follow(const Recall& recall, bool mixes, Spread& out) {
        Recall& own = head().recall;
        const bool is_new = std::exchange(head().serial, recall.serial) != recall.serial;
        if (is_new && has(recall.first) && has(recall.second)) {
            std::copy_n(row(given), words_, row(start));
            head().recalled = 1;
            own = recall;
        } else if (moved_ || !has(own.first) || !has(own.second)) {
            head().recalled = 0;
        }
        // A snapshot that lacks this value lets it get where it was heading.
        head().reached = is_new ? own.progress : head().reached;
        own.progress = own.serial == recall.serial ? recall.progress : values::mix(head().reached, 1, recall.progress);
        const auto nearest = static_cast<std::size_t>(own.share < 0.5 ? own.first : own.second);
        if (head().recalled == 0) {
            out.append(live_, 0, live_.count);
        } else if (words_ == 0) {
            out.append(saved_, nearest * live_.count, live_.count);
        } else if (const std::span words(out.resize(live_.count), words_); !mixes) {
            std::copy_n(snapshot(nearest), words_, words.data());
        } else {
            mix(words, snapshot(static_cast<std::size_t>(own.first)), snapshot(static_cast<std::size_t>(own.second)),
                own.share);
            mix(words, row(start), words.data(), own.progress);
        }
        std::copy_n(out.view().words, words_, row(given));
        if (recall.store >= 1 && recall.store <= most_stored && words_ != 0) {
            const auto index = static_cast<std::size_t>(recall.store) - 1;
            make_rows(stored + index + 1);
            std::copy_n(row(given), words_, row(stored + index));
            row(stored + index)[words_] = seal(index);
        }
    }

    static constexpr double most_stored = 1024;

private:
    struct Head {
        Recall recall;
        double serial;
        double reached; ///< The progress of its morph when the bank last began one.
        std::uint64_t live;
        std::uint64_t words;
        std::uint64_t recalled;
    };
    static constexpr std::size_t start = 0;
    static constexpr std::size_t given = 1;
    static constexpr std::size_t stored = 2;

    static std::string_view text_of(const View& view) {
        return {view.text, static_cast<std::size_t>(view.words[view.count - 1])};
    }

    std::size_t bytes(std::size_t rows) const { return sizeof(Head) + (rows * (words_ + 1) * sizeof(double)); }
    void make_rows(std::size_t rows) { state_.resize(std::max(state_.size(), bytes(rows))); }
    Head& head() const { return *reinterpret_cast<Head*>(state_.data()); }
    double* row(std::size_t index) const { return reinterpret_cast<double*>(state_.data() + bytes(index)); }

    bool is_saved(std::size_t index) const { return index < saved_.count / live_.count; }
    /// Never 0.
    double seal(std::size_t index) const {
        const std::span words(saved_.element(is_saved(index) ? index * live_.count : 0), is_saved(index) ? words_ : 0);
        return static_cast<double>((hash(std::as_bytes(words)) >> 12) + 1);
    }
    bool is_stored(std::size_t index) const {
        return state_.size() >= bytes(stored + index + 1) && row(stored + index)[words_] == seal(index);
    }
    bool has(double index) const {
        return index >= 0 && index < limits::spread_length &&
               (is_saved(static_cast<std::size_t>(index)) || is_stored(static_cast<std::size_t>(index)));
    }
    const double* snapshot(std::size_t index) const {
        return is_stored(index) ? row(stored + index) : saved_.element(index * live_.count);
    }

    Bytes& state_;
    const View& live_;
    const View& saved_;
    std::size_t words_; ///< Of one value; 0 for strings.
    bool moved_ = false;
};

} // namespace

void add_snapshots(Registry& registry) {
    registry.add(
        performer("snapshot.bank", "Recalls and morphs between snapshots of the snapshot.value nodes that follow it.",
                  {string("names").may_be_empty().doc("One for each snapshot, for commands and the editor"),
                   integer("snapshot", -1).doc("Recalled whenever it changes, and at the start. -1 is none"),
                   trigger("recall").may_be_empty().doc(
                       "A spread, such as the pads of a midi.note: each recalls its snapshot"),
                   trigger("store").may_be_empty().doc("Likewise, each captures its snapshot until the program ends"),
                   number("duration", 1).range(0, 60).doc("Of the morph to a snapshot that is recalled"),
                   choice("unit", units), choice("curve", curves, 1),
                   vec2("between", 0, 1).doc("The two snapshots of morph"),
                   number("morph").range(0, 1).doc("A crossfader, which takes over whenever it moves"),
                   trigger("jump").doc("A change of snapshot on this frame takes no time, as at a locate")},
                  {number("bank").may_be_empty().doc("For snapshot.value"),
                   integer("index").doc("The snapshot that was last recalled, or -1"), string("name"),
                   number("progress").doc("Of the morph; 1 once it is over")},
                  [](Bank& bank, Context& context, Delta delta, In<Text> names, Integer snapshot, In<bool> recalls,
                     In<bool> stores, double duration, Unit unit, Curve curve, Vec2 between, double morph, bool jump) {
                      run_bank(bank, context, delta, names, snapshot, recalls, stores, duration, unit, curve, between,
                               morph, jump);
                      if (bank.recall.store > Parameter::most_stored) {
                          fail("only the first {} snapshots can be stored by a trigger", Parameter::most_stored);
                      }
                  })
            .every_frame());

    registry.add(node(
        "snapshot.value",
        "One parameter of a snapshot.bank. It follows whichever moved last: the bank, or its own value.",
        {number("bank").doc("A wire from a snapshot.bank"),
         any("value").doc("As set by hand, or a wire from a control"),
         any("values").may_be_empty().doc("For each snapshot in turn, as many elements as value has"),
         boolean("mix", true).doc("Off, it changes at once, as strings do: for choices, counts and switches")},
        {any("out")}, [](Context& context, In<double> bank, In<Any> value, In<Any> values, bool mixes, Out<Any> out) {
            RecallWords words{};
            std::copy_n(bank.view().words, bank.size() == words.size() ? words.size() : 0, words.begin());
            Parameter(context, value, values).follow(std::bit_cast<Recall>(words), mixes, out.spread());
        }));
}

} // namespace ghost::nodes::perform
