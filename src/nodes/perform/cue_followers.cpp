// The nodes that turn a cue list into values and triggers.
#include "nodes/perform/cue_sheet.hpp"
#include "nodes/perform/family.hpp"

#include <ranges>

namespace ghost::nodes::perform {
namespace {

constexpr Pin list_pin = vec3("list").doc("A wire from a cue.list");

/// The last key that is at or before a cue, or else the first.
std::size_t key_at(In<double> cues, double number) {
    const std::span numbers(cues.view().words, cues.size());
    return std::max<std::ptrdiff_t>(std::ranges::upper_bound(numbers, number) - numbers.begin(), 1) - 1;
}

/// A value on its way to a key.
struct Fade {
    double cue; ///< The key's.
    double age;
    double started;
    std::array<double, width(Type::matrix)> from;
};

struct Track {
    In<double> cues;
    In<Any> values;
    In<double> fades;
    In<Curve> ways;

    double share(std::size_t key, double age) const { return fades[key] > 0 ? ease(ways[key], age / fades[key]) : 1; }

    /// As it was so many seconds ago. Not for strings.
    void read(const Fade& fade, double ago, std::span<double> words) const {
        const std::size_t key = key_at(cues, fade.cue);
        mix(words, fade.from.data(), values.view().element(values[key].index), share(key, fade.age - ago));
    }

    void settle(Fade& fade, double number) const { fade = {cues[key_at(cues, number)], CueNews::long_ago, 1}; }

    void follow(Fade& fade, const CueNews& news) const {
        std::size_t index = 0;
        if (news.jumped()) { // Whatever began longer ago than all the fades take together has left no trace.
            double all = 0;
            for (std::size_t key = 0; key < cues.size(); ++key) {
                all += values::at_least_zero(fades[key]);
            }
            index = *std::ranges::partition_point(std::views::iota(std::size_t{0}, news.size()),
                                                  [&](std::size_t at) { return news.age(at) > all; });
            settle(fade, index == 0 ? news.base() : news.number(index - 1));
        } else if (fade.started == 0) {
            settle(fade, news.size() == 0 ? news.current() : std::nextafter(news.number(0), 0));
        }
        for (; index < news.size(); ++index) {
            const double cue = cues[key_at(cues, news.number(index))];
            if (cue != fade.cue || cue == news.number(index)) {
                if (values.view().text == nullptr) {
                    read(fade, news.age(index), std::span(fade.from).first(values.view().width));
                }
                fade.cue = cue;
                fade.age = news.age(index);
            }
        }
        if (const std::size_t key = key_at(cues, news.current()); cues[key] != fade.cue || !(fade.age < fades[key])) {
            settle(fade, news.current()); // Which also lets the node sleep.
        }
    }
};

/// The seconds since the list reached a cue, if that was on this frame or before a jump.
std::optional<double> age_of(const CueNews& news, double cue, bool was_active) {
    if (news.jumped()) { // Then the news ascends, and may be long.
        const std::size_t index = *std::ranges::partition_point(std::views::iota(std::size_t{0}, news.size()),
                                                                [&](std::size_t at) { return news.number(at) < cue; });
        return cue <= news.base() || index == news.size() ? CueNews::long_ago : news.age(index);
    }
    std::optional<double> age;
    for (std::size_t index = 0; index < news.size(); ++index) {
        if (news.number(index) == cue || (news.number(index) > cue && !age && !was_active)) {
            age = news.age(index);
        }
    }
    return age;
}

bool fires(const CueNews& news, double cue) {
    for (std::size_t end = news.size(); end > 0 && news.fires(end - 1); --end) {
        if (news.number(end - 1) == cue) {
            return true;
        }
    }
    return false;
}

struct Stretch {
    double since;
    double active;
};

} // namespace

void add_cue_followers(Registry& registry) {
    registry.add(node(
        "cue.value", "A value that cues set. It keeps the last that it was given, and is right after any jump.",
        {list_pin, number("cues").doc("The numbers of those that set it, ascending. 0 is the time before the first"),
         any("values").doc("One for each of those: numbers, vectors, colours or strings"),
         number("fade").range(0, 60).doc("The seconds that it takes to reach each. Strings change at once"),
         choice("curve", curves).doc("The way to each")},
        {any("out")},
        [](Fade& fade, Delta delta, In<Vec3> list, In<double> cues, In<Any> values, In<double> fades, In<Curve> ways,
           Out<Any> out) {
            const Track track{cues, values, fades, ways};
            const CueNews news(list);
            fade.age += delta.seconds + news.lost();
            const bool checks = fade.started == 0 || news.size() != 0 || fade.age > CueNews::long_ago;
            track.follow(fade, news);
            if (values.view().text != nullptr) {
                out.push(values[key_at(cues, fade.cue)]);
            } else {
                track.read(fade, 0, {out.spread().append(), values.view().width});
            }
            check_keys(cues.size(), values.size());
            if (checks && !std::ranges::is_sorted(std::span(cues.view().words, cues.size()))) {
                throw Setback("\"cues\" must ascend");
            }
        }));

    registry.add(performer(
        "cue.at", "Fires when a cue runs, but not when the list jumps past it, and tells how long ago that was.",
        {list_pin, number("cue", 1).doc("Its number. A spread watches several"),
         number("until").doc("The cue at which it stops being active. With 0, any other")},
        {trigger("fired").may_be_empty(), boolean("active").may_be_empty(),
         number("since").may_be_empty().doc("Seconds since it ran, while it is active; otherwise 0")},
        [](Context& context, Delta delta, In<Vec3> list, In<double> cues, In<double> ends) {
            const CueNews news(list);
            for (const auto& [index, stretch] : std::views::enumerate(context.states<Stretch>(cues.size()))) {
                const double cue = cues[index];
                const bool active =
                    ends[index] > 0 ? news.current() >= cue && news.current() < ends[index] : news.current() == cue;
                const double since =
                    stretch.active != 0 ? stretch.since + delta.seconds + news.lost() : CueNews::long_ago;
                stretch =
                    active
                        ? Stretch{std::min(age_of(news, cue, stretch.active != 0).value_or(since), CueNews::long_ago),
                                  1}
                        : Stretch{};
                give(context, 0, fires(news, cue), active, stretch.since);
            }
        }));
}

} // namespace ghost::nodes::perform
