#include "shows.hpp"
#include "support/eventually.hpp"

#include <fmt/format.h>

namespace ghost::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string schedule(std::string_view start, std::string_view slots) {
    return fmt::format(R"(
        'date': {{'type': 'time.date', 'inputs': {{'zone': 'Europe/Berlin', 'rehearse': '{}', 'speed': 600, 'format': '%a %H:%M %Z'}}}},
        's': {{'type': 'time.schedule', 'inputs': {{'date': @date, 'slots': [{}]}}}})",
                       start, slots);
}

/// What it tells as it changes or starts a slot, at a minute a frame.
std::string diary(std::string_view start, std::string_view slots, int minutes) {
    Rehearsal show(schedule(start, slots));
    std::string told;
    for (; minutes > 0; --minutes) {
        const bool started = std::ranges::contains(show.run().numbers("s.started"), 1);
        if (started || show.number("s.changed") != 0) {
            told += fmt::format("{} {}{}; ", show.text("date.text"), show.text("s.name"), started ? "!" : "");
        }
    }
    return told;
}

TEST(Schedule, KnowsWeekdaysDatesAndNightsAndStartsWithinASlot) {
    EXPECT_EQ(
        diary("2027-12-23 12:00",
              "'12-24..12-25 00:00-24:00 holiday', 'sun,Mon 22:00-02:00 late', 'wed-sun 09:00-17:30 day'", 4 * 24 * 60),
        "Thu 12:00 CET day!; Thu 17:30 CET ; Fri 00:00 CET holiday!; Fri 09:00 CET holiday!; Sat 00:00 CET holiday!; "
        "Sat 09:00 CET holiday!; Sun 00:00 CET ; Sun 09:00 CET day!; Sun 17:30 CET ; Sun 22:00 CET late!; "
        "Mon 02:00 CET ; ");
    EXPECT_EQ(diary("2027-12-27 01:00", "'sun 22:00-02:00 late'", 1), "Mon 01:00 CET late!; ");
    EXPECT_EQ(diary("2028-01-02 01:00", "'2027-01-02 00:00-24:00 past', '12-30..01-03 00:00-24:00 winter'", 1),
              "Sun 01:00 CET winter!; ");
}

TEST(Schedule, DaylightSavingNeitherSkipsAStartNorRepeatsOne) {
    constexpr std::string_view slots = "'02:10-02:20 short', '02:30-03:30 long'";
    EXPECT_EQ(diary("2027-03-28 01:00", slots, 200), "Sun 01:00 CET ; Sun 03:00 CEST long!; Sun 03:30 CEST ; ");
    EXPECT_EQ(diary("2027-10-31 01:00", slots, 300),
              "Sun 01:00 CEST ; Sun 02:10 CEST short!; Sun 02:20 CEST ; Sun 02:30 CEST long!; Sun 03:30 CET ; ");
}

TEST(Schedule, SaysWhatIsWrong) {
    for (const auto& [slot, reason] : {std::pair("'monday 09:00-10:00'", "expected days"),
                                       {"'mon'", "expected hours"},
                                       {"'09:00-25:00'", "expected hours"},
                                       {"'02-30 09:00-10:00'", "expected days"}}) {
        EXPECT_THAT(Rehearsal(schedule("2027-01-01", slot)).run().errors(), ElementsAre(HasSubstr(reason)));
    }
    EXPECT_THAT(Rehearsal(schedule("tomorrow", "'09:00-10:00'")).run().errors(),
                ElementsAre(HasSubstr("\"rehearse\" must be"), HasSubstr("a wire from a time.date")));
    EXPECT_EQ(Rehearsal(schedule("tomorrow", "'00:00-24:00'")).run().number("s"), -1);
    EXPECT_THAT(Rehearsal("'d': {'type': 'time.date', 'inputs': {'zone': 'Mars/Olympus'}}").run().errors(),
                ElementsAre(HasSubstr("no time zone")));
}

using Dates = Performing;

TEST_F(Dates, APlayingShowHasTheMachinesAndASteppedOneItsOwn) {
    folder.write("show.json", show_of("'date': {'type': 'time.date', 'inputs': {'format': '%F %T %z'}}"));
    host = std::make_unique<McpClient>(folder, std::vector<std::string>{"show.json", "--offscreen"},
                                       std::vector<std::string>{"TZ=IST-5:30"});
    ASSERT_TRUE(eventually([&] { return call("status")["frame"] > 1; }));
    EXPECT_NEAR(pin("date").get<double>(), static_cast<double>(std::time(nullptr)) + (5.5 * 3600), 60);
    call("clock_pause");
    call("clock_locate", "'seconds': 3661");
    step();
    EXPECT_EQ(pin("date.text"), "2000-01-01 01:01:01 +0530");
}

} // namespace
} // namespace ghost::test
