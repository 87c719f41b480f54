#include "nodes/perform/calendar.hpp"
#include "nodes/perform/family.hpp"
#include "nodes/perform/rows.hpp"

#include <ranges>

namespace ghost::nodes::perform {
namespace {

constexpr auto weekdays = std::to_array<std::string_view>({"mon", "tue", "wed", "thu", "fri", "sat", "sun"});
constexpr int years = 10'000; ///< A date below this has no year.

/// Both ends count.
struct Range {
    int first;
    int last;

    /// One whose last is before its first goes round the end of the week or the year.
    bool holds(int value) const {
        return first <= last ? value >= first && value <= last : value >= first || value <= last;
    }
};

struct Slot {
    std::size_t row = 0;
    std::vector<Range> days;
    std::vector<Range> dates;
    std::int64_t start = 0;
    std::int64_t length = 0;
    std::string_view name;

    bool starts_on(const Day& day) const {
        const auto has_date = [&](const Range& range) {
            return range.holds(range.first < years ? day.date % years : day.date);
        };
        return (days.empty() ||
                std::ranges::any_of(days, [&](const Range& range) { return range.holds(day.weekday); })) &&
               (dates.empty() || std::ranges::any_of(dates, has_date));
    }
};

std::optional<int> read_weekday(std::string_view text) {
    const auto day = std::ranges::find_if(weekdays, [text](std::string_view name) {
        return std::ranges::equal(name, text, {}, {}, [](char letter) { return static_cast<char>(letter | ' '); });
    });
    return day == weekdays.end() ? std::nullopt : std::optional(static_cast<int>(day - weekdays.begin()));
}

std::optional<Range> read_range(std::string_view text, std::string_view separator, auto read) {
    const std::size_t middle = text.find(separator);
    const std::optional<int> first = read(text.substr(0, middle));
    const std::optional<int> last =
        middle == std::string_view::npos ? first : read(text.substr(middle + separator.size()));
    return first && last ? std::optional(Range{*first, *last}) : std::nullopt;
}

Slot read_slot(std::size_t index, std::string_view row) {
    Slot slot{index};
    Words words(row);
    while (!words.peek().contains(':') && !words.rest().empty()) {
        for (const auto part :
             std::views::split(words.take(), ',') | std::views::filter(std::not_fn(std::ranges::empty))) {
            const std::string_view text(part);
            if (const auto days = read_range(text, "-", read_weekday)) {
                slot.days.push_back(*days);
            } else if (const auto dates = read_range(text, "..", read_date);
                       dates && (dates->first < years ? dates->last < years : dates->first <= dates->last)) {
                slot.dates.push_back(*dates);
            } else {
                fail(
                    R"(expected days such as "mon-fri,sun", dates such as "12-24..12-26" or "2027-05-01", or hours such )"
                    R"(as "09:00-17:30", not "{:.40}")",
                    text);
            }
        }
    }
    const std::string_view hours = words.take();
    const std::optional<std::int64_t> start = read_time(hours.substr(0, hours.find('-')));
    const std::optional<std::int64_t> end = read_time(hours.contains('-') ? hours.substr(hours.find('-') + 1) : "");
    if (!start || !end || *start == day_seconds) {
        fail(R"(expected hours such as "09:00-17:30" or "00:00-24:00", not "{:.40}")", hours);
    }
    slot.start = *start;
    slot.length = *end - *start + (*end <= *start ? day_seconds : 0);
    slot.name = words.rest();
    return slot;
}

struct Timetable {
    Rows rows;
    std::vector<Slot> slots;
};

struct Looked {
    std::int64_t local; ///< The latest time that has been dealt with.
    Integer slot;       ///< From 1; 0 for none.
};

void run_schedule(Looked& looked, Context& context, Integer local, In<Text> rows) {
    // A clock that is set by less than this, as for daylight saving, neither skips a start nor repeats one.
    constexpr std::int64_t nudge = day_seconds / 12;
    constexpr std::int64_t year_9999 = 253'370'764'800;
    auto& timetable = context.local<Timetable>();
    if (timetable.rows.follow(rows.view())) {
        timetable.slots.clear();
        timetable.rows.parse("slots",
                             [&](std::size_t index, Text row) { timetable.slots.push_back(read_slot(index, row)); });
    }
    if (!timetable.slots.empty() && (local <= 0 || local > year_9999)) {
        give(context, 0, Integer{-1}, Text(), false, Integer{0}, false);
        throw Setback(R"("date" must be a wire from a time.date that works)");
    }
    const std::int64_t today = day_of(local);
    const std::array days{Day(today), Day(today - 1)};
    const bool joined = std::abs(local - looked.local) <= nudge;
    give_one_of(context.outputs[5], rows.size(), -1);
    give_one_of(context.outputs[6], rows.size(), -1);
    const Slot* leading = nullptr;
    std::int64_t since = 0;
    for (const Slot& slot : timetable.slots) {
        for (std::int64_t ago = 0; ago < 2; ++ago) {
            const std::int64_t start = ((today - ago) * day_seconds) + slot.start;
            if (start > local || !slot.starts_on(days.at(ago))) {
                continue;
            }
            const bool active = local < start + slot.length;
            if (active && leading == nullptr) {
                leading = &slot;
                since = local - start;
            }
            context.outputs[5].resize(rows.size())[slot.row] += active ? 1 : 0;
            if (joined ? start > looked.local : active) {
                context.outputs[6].resize(rows.size())[slot.row] = 1;
            }
        }
    }
    const Integer row = leading == nullptr ? -1 : static_cast<Integer>(leading->row);
    give(context, 0, row, leading == nullptr ? Text() : leading->name, leading != nullptr, since,
         looked.slot != row + 1 || looked.local == 0);
    looked = {joined ? std::max(local, looked.local) : local, row + 1};
    timetable.rows.complain();
}

} // namespace

void add_schedule(Registry& registry) {
    registry.add(performer(
        "time.schedule", "Says which of some slots of the day it is in. It is right from its first frame.",
        {integer("date").doc("A wire from a time.date"),
         string("slots").may_be_empty().doc(
             R"(Rows of days or dates, hours and a name: "12-25 00:00-24:00 shut", "fri,sat 18:00-02:00 late")")},
        {integer("slot").doc("The first row that is active, or -1"), string("name"),
         boolean("on").doc("Whether any is"), integer("since").doc("Seconds since that slot began"), trigger("changed"),
         boolean("active").may_be_empty().doc("One for each row"),
         trigger("started").may_be_empty().doc("One for each row. Also fires if the show starts within the slot")},
        [](Looked& looked, Context& context, Integer local, In<Text> rows) {
            run_schedule(looked, context, local, rows);
        }));
}

} // namespace ghost::nodes::perform
