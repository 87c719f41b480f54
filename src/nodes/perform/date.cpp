#include "nodes/perform/calendar.hpp"
#include "nodes/perform/family.hpp"
#include "nodes/perform/rows.hpp"

#include <chrono>
#include <ctime>
#include <ranges>

namespace ghost::nodes::perform {
namespace {

namespace chrono = std::chrono;

/// Null for the machine's, which the C library knows in any form that TZ takes.
const chrono::time_zone* find_zone(std::string_view name) try {
    return name.empty() ? nullptr : chrono::locate_zone(name);
} catch (const std::runtime_error&) {
    fail(R"(there is no time zone "{:.60}"; write one such as "Europe/Berlin" or "UTC")", name);
}

/// The seconds by which local time is ahead, and what it is then called.
std::pair<std::int64_t, std::string> offset_at(const chrono::time_zone* zone, std::time_t utc) {
    if (zone != nullptr) {
        const chrono::sys_info rules = zone->get_info(chrono::sys_seconds(chrono::seconds(utc)));
        return {rules.offset.count(), rules.abbrev};
    }
    std::tm parts{};
    localtime_r(&utc, &parts);
    return {parts.tm_gmtoff, parts.tm_zone != nullptr ? parts.tm_zone : ""};
}

/// The latest local time that there has been, which is not the present one just after the clocks have gone back.
std::int64_t latest_local(const chrono::time_zone* zone, std::int64_t utc, std::int64_t offset) {
    const std::int64_t earlier = utc - (day_seconds / 8);
    const std::int64_t before = offset_at(zone, earlier).first;
    if (before <= offset) {
        return utc + offset;
    }
    const std::int64_t change = *std::ranges::partition_point(
        std::views::iota(earlier, utc), [&](std::int64_t time) { return offset_at(zone, time).first == before; });
    return std::max(change - 1 + before, utc + offset);
}

class WallClock {
public:
    void set(std::string_view zone, std::string_view rehearsal) {
        if (is_set_ && zone == zone_name_ && rehearsal == rehearsal_) {
            return;
        }
        is_set_ = false;
        zone_ = find_zone(zone);
        Words words(rehearsal.empty() ? "2000-01-01" : rehearsal);
        const int date = read_date(words.take()).value_or(0);
        const std::optional<std::int64_t> time = words.rest().empty() ? 0 : read_time(words.rest());
        if (date < 10'000 || !time) {
            fail(R"("rehearse" must be a date and a time such as "2027-03-28 01:55", not "{:.40}")", rehearsal);
        }
        // Of a time that comes twice, the first.
        const std::int64_t local = (Day::count_of(date) * day_seconds) + *time;
        const std::int64_t before = offset_at(zone_, local - day_seconds).first;
        start_ = static_cast<double>(local - offset_at(zone_, local - before).first);
        is_set_ = true;
        zone_name_ = zone;
        rehearsal_ = rehearsal;
        told_ = INT64_MIN;
    }

    /// The time that it pretends to be at position 0, in seconds from 1970.
    double start() const { return start_; }

    void tell(const Context& context, double utc, std::string_view format) {
        const std::int64_t now = to_integer(std::floor(utc));
        if (std::exchange(told_, now) != now || format != format_) {
            std::tie(offset_, abbreviation_) = offset_at(zone_, now);
            latest_ = latest_local(zone_, now, offset_);
            const std::time_t whole = now + offset_;
            gmtime_r(&whole, &parts_);
            parts_.tm_gmtoff = offset_;
            parts_.tm_zone = abbreviation_.c_str();
            format_ = format;
            text_.resize(64 + (format.size() * 16));
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
            text_.resize(std::strftime(text_.data(), text_.size(), format_.c_str(), &parts_));
#pragma GCC diagnostic pop
        }
        const std::int64_t local = now + offset_;
        give(context, 0, latest_, Text(text_), parts_.tm_year + 1900, parts_.tm_mon + 1, parts_.tm_mday,
             (parts_.tm_wday + 6) % 7, parts_.tm_hour, parts_.tm_min, parts_.tm_sec,
             (static_cast<double>(local - (day_of(local) * day_seconds)) + values::fract(utc)) / day_seconds);
    }

    std::optional<double> drawn; ///< The time of the last frame that ran, in seconds from 1970.

private:
    const chrono::time_zone* zone_ = nullptr;
    std::string zone_name_;
    std::string rehearsal_;
    double start_ = 0;
    bool is_set_ = false;
    std::int64_t offset_ = 0;
    std::string abbreviation_;
    std::int64_t latest_ = 0;
    std::int64_t told_ = 0;
    std::tm parts_{};
    std::string format_;
    std::string text_;
};

/// Nothing on a frame that has to repeat exactly, unless it is the replay of one that did not.
std::optional<double> real_time(const Context& context, const WallClock& clock) {
    if (context.services == nullptr || (context.held && clock.drawn)) {
        return clock.drawn;
    }
    double now = chrono::duration<double>(chrono::system_clock::now().time_since_epoch()).count();
    std::span bytes = std::as_bytes(std::span(&now, context.services->exact ? 0 : 1));
    bytes = context.held ? bytes : context.services->control->stream("date", bytes);
    return bytes.size() == sizeof now
               ? std::optional(*static_cast<double*>(std::memmove(&now, bytes.data(), sizeof now)))
               : std::nullopt;
}

} // namespace

void load_zones() try {
    tzset();
    chrono::get_tzdb();
} catch (const std::runtime_error&) {
    return; // The node reports it.
}

void add_date(Registry& registry) {
    registry.add(performer(
        "time.date", "The local date and time. In render and stepped frames it is 1 January 2000 plus the position.",
        {string("format", "%H:%M:%S").doc("For text, as strftime takes it: \"%A %d %B\""),
         string("zone").doc("Such as \"Europe/Berlin\". By default the machine's"),
         string("rehearse").doc("Pretends that position 0 is this local time, such as \"2027-03-28 01:55\""),
         number("speed", 1).range(1, 86400).doc("How much faster than the position a pretended time runs")},
        {integer("local").doc("For time.schedule: local seconds since 1970. It stands through an hour that repeats"),
         string("text"), integer("year"), integer("month").doc("From 1"), integer("day").doc("From 1"),
         integer("weekday").doc("From Monday, 0"), integer("hour"), integer("minute"), integer("second"),
         number("phase").doc("From 0 to 1 between midnights")},
        [](Context& context, const Frame& frame, Text format, Text zone, Text rehearse, double speed) {
            constexpr double year_9999 = 253'370'764'800;
            auto& clock = context.local<WallClock>();
            clock.set(zone, rehearse);
            const std::optional<double> real = rehearse.empty() ? real_time(context, clock) : std::nullopt;
            const double utc = std::min(
                values::at_least_zero(real.value_or(clock.start() + (frame.seconds * speed) + 1e-6)), year_9999);
            if (!context.held) {
                clock.drawn = real;
            }
            clock.tell(context, utc, format);
        }));
}

} // namespace ghost::nodes::perform
