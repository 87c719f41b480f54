#include "show/clock_settings.hpp"

#include "show/contents.hpp"
#include "show/json_text.hpp"
#include "show/source.hpp"
#include "show/stray_keys.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace ghost::show {
namespace {

constexpr double slowest = 0.001; ///< Beats a minute.
constexpr double fastest = 10000;
constexpr double furthest = 1e9; ///< Seconds, or beats.

/// One object of settings. A value that is wrong is reported, and reads as absent.
class Fields {
public:
    /// `place` is the text at whose line a fault of the whole object is told.
    Fields(Source& source, Head& head, std::string_view place, std::string_view object,
           const std::vector<std::string_view>& known)
        : source_(source), head_(head), line_(source.line(place)) {
        const std::vector<json::Member> members = json::members(object);
        std::vector<std::string_view> absent = known;
        std::erase_if(absent, [&](std::string_view key) { return !json::find(members, key).empty(); });
        for (const auto& [written, value] : members) {
            const std::string key = json::unquote(written);
            fields_[key] = {value, source.line(written)};
            if (std::string slip = std::ranges::contains(known, key) ? "" : near_miss(key, absent); !slip.empty()) {
                head.problems.push_back({.kind = Problem::Kind::warning, .line = fields_[key].line, .message = slip});
            }
        }
    }

    /// As it is written; empty if absent.
    std::string_view operator[](const std::string& key) const { return has(key) ? fields_.at(key).value : ""; }
    bool has(const std::string& key) const { return fields_.contains(key); }

    /// At the key's line, or if there is no such key at the object's.
    void complain(const std::string& key, std::string message) const {
        head_.problems.push_back({.line = has(key) ? fields_.at(key).line : line_, .message = std::move(message)});
    }

    /// Whether the key is there and `right`.
    bool expect(const std::string& key, bool right, std::string_view what) const {
        if (has(key) && !right) {
            complain(key, fmt::format(R"("{}" must be {}, not {})", key, what, json::excerpt((*this)[key])));
        }
        return has(key) && right;
    }

    std::optional<double> number(const std::string& key, double low, double high, bool whole = false) const {
        const auto value = has(key) ? json::number((*this)[key]) : std::nullopt;
        const bool right = value && *value >= low && *value <= high && (!whole || *value == std::floor(*value));
        return expect(key, right, fmt::format("a {}number from {} to {}", whole ? "whole " : "", low, high))
                   ? value
                   : std::nullopt;
    }

    std::optional<std::string> string(const std::string& key, std::string_view what) const {
        const bool right = json::is_string((*this)[key]) && !json::unquote((*this)[key]).contains('\0');
        return expect(key, right, what) ? std::optional(json::unquote((*this)[key])) : std::nullopt;
    }

    bool flag(const std::string& key) const {
        return expect(key, (*this)[key] == "true" || (*this)[key] == "false", "true or false") &&
               (*this)[key] == "true";
    }

    /// The index of the name, or 0. One that is a number needs no quotes.
    std::size_t choice(const std::string& key, std::span<const std::string_view> names) const {
        const std::string_view value = (*this)[key];
        const std::string name = json::is_string(value)
                                     ? json::unquote(value)
                                     : fmt::to_string(has(key) ? json::number(value).value_or(0) : 0);
        const auto found = std::ranges::find(names, name);
        const std::string what = fmt::format(R"(one of "{}")", fmt::join(names, R"(", ")"));
        return expect(key, found != names.end(), what) ? found - names.begin() : 0;
    }

    std::optional<Fields> object(const std::string& key, std::string_view example,
                                 const std::vector<std::string_view>& known) const {
        return expect(key, json::is_object((*this)[key]), fmt::format("an object, such as {}", example))
                   ? std::optional(inner((*this)[key], known))
                   : std::nullopt;
    }

    Fields inner(std::string_view object, const std::vector<std::string_view>& known) const {
        return {source_, head_, object, object, known};
    }

private:
    struct Field {
        std::string_view value;
        std::uint32_t line;
    };

    Source& source_;
    Head& head_;
    std::uint32_t line_;
    std::map<std::string, Field> fields_;
};

std::optional<TempoPoint> read_point(const Fields& entry, TempoPoint& last) {
    const bool by_beat = entry.has("beat");
    if (by_beat == entry.has("seconds") || !entry.has("tempo")) {
        entry.complain("", R"(each point of "tempo_map" needs "tempo" and one of "seconds" and "beat", )"
                           R"(such as {"seconds": 60, "tempo": 140})");
        return std::nullopt;
    }
    const std::string axis = by_beat ? "beat" : "seconds";
    const auto place = entry.number(axis, 0, furthest);
    const auto tempo = entry.number("tempo", slowest, fastest);
    const bool ramp = entry.flag("ramp");
    const double from = by_beat ? last.beat : last.seconds;
    if (!place || !tempo ||
        !entry.expect(axis, *place >= from, fmt::format("at least {}, where the point before it is", from))) {
        return std::nullopt;
    }
    const double beats_a_second = (ramp ? (last.tempo + *tempo) / 2 : last.tempo) / 60;
    const double seconds = (*place - from) / (by_beat ? beats_a_second : 1);
    last.slope = ramp && seconds > 0 ? (*tempo - last.tempo) / seconds : 0;
    return by_beat ? TempoPoint{last.seconds + seconds, *place, *tempo}
                   : TempoPoint{*place, last.beat + (seconds * beats_a_second), *tempo};
}

std::vector<TempoPoint> read_tempo_map(const Fields& clock, double tempo) {
    std::vector<TempoPoint> points;
    if (clock.expect("tempo_map", json::is_array(clock["tempo_map"]),
                     R"(a list, such as [{"seconds": 60, "tempo": 140}])")) {
        points.push_back({0, 0, tempo});
        for (const json::Member& entry : json::members(clock["tempo_map"])) {
            const std::string_view object = json::is_object(entry.value) ? entry.value : entry.value.substr(0, 0);
            if (const auto point =
                    read_point(clock.inner(object, {"seconds", "beat", "tempo", "ramp"}), points.back())) {
                points.push_back(*point);
            }
        }
    }
    return points;
}

/// What LTC and MTC have in common.
TimecodeSettings read_timecode(const Fields& fields, const std::string& name_key) {
    auto rates = timecode_rate_names;
    rates[0] = "auto";
    TimecodeSettings read{.name = fields.string(name_key, "a name, in quotes").value_or(""),
                          .rate = static_cast<TimecodeRate>(fields.choice("rate", rates))};
    if (!json::is_string(fields["offset"])) {
        read.offset = fields.number("offset", -furthest, furthest).value_or(0);
    } else if (const auto label = Timecode::parse(json::unquote(fields["offset"]));
               fields.expect("offset", label.has_value(), R"(seconds, or a timecode such as "01:00:00:00")")) {
        read.offset = label.value_or(Timecode{});
    }
    return read;
}

TimecodeSettings read_ltc(const Fields& fields) {
    TimecodeSettings read = read_timecode(fields, "device");
    read.file = fields.string("file", "the path of a WAV file, in quotes").value_or("");
    read.channel =
        static_cast<std::uint32_t>(fields.number("channel", 1, fields.has("file") ? 1024 : 8, true).value_or(1)) - 1;
    if (fields.has("file") && fields.has("device")) {
        fields.complain("file", R"("ltc" takes a "device" or a "file", not both)");
    } else if (fields["file"] == R"("")") {
        fields.complain("file", R"("file" must be the path of a WAV file, and is empty)");
    }
    return read;
}

} // namespace

double TimecodeSettings::offset_seconds(TimecodeRate found) const {
    const Timecode* label = std::get_if<Timecode>(&offset);
    return label != nullptr ? seconds_of(*label, found) : std::get<double>(offset);
}

const ClockSettings& clock_settings(const Settings& settings) {
    static const ClockSettings defaults;
    return settings.clock ? *settings.clock : defaults;
}

std::string_view ltc_file(const Settings& settings) {
    const auto& ltc = clock_settings(settings).ltc;
    return ltc ? ltc->file : std::string_view();
}

void read_clock(Source& source, Head& head, std::string_view clock) {
    using Beat = ClockSettings::Beat;
    constexpr auto beats = std::to_array<std::string_view>({"auto", "link", "midi", "tap"});
    constexpr auto dropouts = std::to_array<std::string_view>({"freewheel", "hold"});
    const Fields fields(source, head, clock, clock,
                        {"tempo", "tempo_map", "beats_per_bar", "beat", "ltc", "mtc", "midi", "link", "quantum",
                         "dropout", "dropout_ms", "latency_ms"});
    ClockSettings read;
    head.settings.tempo = fields.number("tempo", slowest, fastest).value_or(head.settings.tempo);
    read.tempo_map = read_tempo_map(fields, head.settings.tempo);
    read.beats_per_bar = static_cast<std::uint32_t>(fields.number("beats_per_bar", 1, 1024, true).value_or(4));
    read.beat = static_cast<Beat>(fields.choice("beat", beats));
    read.ltc = fields
                   .object("ltc", R"({"device": "Scarlett"} or {"file": "ltc.wav"})",
                           {"device", "file", "channel", "rate", "offset"})
                   .transform(read_ltc);
    if (const auto mtc = fields.object("mtc", R"({"port": "UM-ONE"})", {"port", "rate", "offset"})) {
        read.mtc = read_timecode(*mtc, "port");
    }
    if (const auto midi = fields.object("midi", R"({"port": "UM-ONE"})", {"port"})) {
        read.midi = midi->string("port", "a name, in quotes").value_or("");
    }
    read.link = fields.flag("link");
    read.quantum = fields.number("quantum", 0.25, 1024).value_or(read.beats_per_bar);
    read.hold = fields.choice("dropout", dropouts) == 1;
    read.patience = fields.number("dropout_ms", 100, 2000).value_or(read.patience * 1000) / 1000;
    read.latency = fields.number("latency_ms", -2000, 2000).value_or(0) / 1000;
    if ((read.beat == Beat::link && !read.link) || (read.beat == Beat::midi && !read.midi)) {
        fields.complain("beat", fmt::format(R"("beat": {} needs {} beside it)", fields["beat"],
                                            read.beat == Beat::link ? R"("link": true)" : R"("midi": {"port": NAME})"));
    }
    head.settings.clock = std::make_shared<const ClockSettings>(std::move(read));
}

} // namespace ghost::show
