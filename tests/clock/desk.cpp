#include "desk.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ghost::test {

std::string clocked_show(std::string_view clock, std::string_view nodes) {
    return fmt::format(R"({{"ghostlight": 1, "size": [16, 9], "clock": {}, {}"nodes": {{{}}}}})", clock,
                       nodes.contains(R"("out": {)") ? R"("output": "out", )" : "", nodes);
}

Desk::Desk(std::string_view clock) { edit(clock); }

void Desk::edit(std::string_view clock) {
    const auto document = show::Document::parse(clocked_show(clock), "show.json");
    if (!document.problems().empty()) {
        fail("{}", document.problems()[0].text());
    }
    settings = document.settings();
    timeline.retime(settings);
}

void Desk::play(double seconds) {
    for (auto frames = std::lround(seconds * 60); frames > 0; --frames) {
        feed(now += 1.0 / 60);
        clock::Readings readings{settings.clock.get(), now + settings.clock->latency};
        reader.read(leads, now, readings);
        const graph::Frame before = frame();
        if (timeline.advance(1, readings).locates == before.locates && frame().index != 0) {
            const double step = frame().beat - before.beat;
            worst_advance = std::max(worst_advance, std::abs((step * 3600 / frame().tempo) - 1));
            least_step = std::min(least_step, step);
        }
    }
}

void Desk::restart() {
    reader = {};
    leads = {};
}

TimecodeRate Desk::stated_rate() const {
    return settings.clock->ltc.value_or(settings.clock->mtc.value_or(show::TimecodeSettings{})).rate;
}

std::string Desk::label() const {
    return label_at(frame().seconds + frame().timecode_offset, frame().timecode_rate).text();
}

} // namespace ghost::test
