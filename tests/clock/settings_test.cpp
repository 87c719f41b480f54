#include "clock/tempo_map.hpp"
#include "desk.hpp"

#include <gmock/gmock.h>

namespace ghost::test {
namespace {

using testing::HasSubstr;

constexpr std::array all_rates{fps_23_976, fps_24, fps_25, fps_29_97, fps_29_97_drop, fps_30};

TEST(Timecode, DropFrameKeepsTimeAndNonDropLabelsAreNotSeconds) {
    EXPECT_EQ(frame_number({1}, fps_29_97_drop), 107'892);
    EXPECT_EQ(label_of(107'892, fps_29_97_drop).text(), "01:00:00;00");
    EXPECT_EQ(label_of(1800, fps_29_97_drop).text(), "00:01:00;02");
    EXPECT_NEAR(seconds_of({1}, fps_29_97_drop), 3599.9964, 1e-9);
    EXPECT_NEAR(seconds_of({1}, fps_29_97), 3603.6, 1e-9);
    EXPECT_NEAR(seconds_of({1}, fps_23_976), 3603.6, 1e-9);
    EXPECT_EQ(label_at(-0.01, fps_25).text(), "23:59:59:24");
}

TEST(Timecode, EveryFrameHasTheLabelThatLibltcCounts) {
    for (const TimecodeRate rate : all_rates) {
        LtcSignal signal(rate, {23, 48, 30}, 500); // Through a tenth minute, and through midnight.
        const std::int64_t first = frame_number(signal.next(), rate);
        for (std::int64_t frame = first; frame < first + 24'000; ++frame, signal.play(1)) {
            ASSERT_EQ(label_of(frame, rate), signal.next());
            ASSERT_EQ(frame_number(signal.next(), rate), frame % frames_per_day(rate));
        }
    }
}

TEST(Timecode, IsReadAsPeopleTypeIt) {
    EXPECT_EQ(Timecode::parse("1:02:03:04"), (Timecode{1, 2, 3, 4}));
    EXPECT_EQ(Timecode::parse("01;02;03;04"), (Timecode{1, 2, 3, 4, true}));
    for (const char* bad :
         {"", "01:00:00", "01:00:00:", "01::00:00", "24:00:00:00", "0:0:0:30", "0:0:0:0:0", "001:0:0:0"}) {
        EXPECT_EQ(Timecode::parse(bad), std::nullopt) << bad;
    }
}

TEST(ClockSettings, AWrongOneIsNamedWithItsLine) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {R"("link": "yes")", R"("link" must be true or false, not "yes")"},
        {R"("ltc": "in.wav")", R"("ltc" must be an object, such as)"},
        {R"("ltc": {"file": "a.wav", "device": "x"})", "not both"},
        {R"("ltc": {"file": ""})", "is empty"},
        {R"("ltc": {"channel": 0})", R"("channel" must be a whole number from 1 to 8)"},
        {R"("ltc": {"rate": 60})", R"("rate" must be one of "auto", "23.976")"},
        {R"("ltc": {"devise": "x"})", R"(mean "device")"},
        {R"("mtc": {"offset": "1:00"})", R"(a timecode such as "01:00:00:00")"},
        {R"("mtc": {"port": 3})", R"("port" must be a name)"},
        {R"("beat": "link")", R"(needs "link": true)"},
        {R"("beat": "midi")", R"(needs "midi")"},
        {R"("dropout": true)", R"(one of "freewheel", "hold")"},
        {R"("tempo_map": [7])", R"(needs "tempo" and one of)"},
        {R"("tempo_map": [{"seconds": 9, "tempo": 60}, {"beat": 3, "tempo": 90}])", "at least 18"},
    };
    for (const auto& [setting, message] : cases) {
        const auto document = show::Document::parse(clocked_show("{\n\n" + setting + "}"), "show.json");
        ASSERT_EQ(document.problems().size(), 1) << setting;
        EXPECT_THAT(document.problems()[0].text(), testing::AllOf(HasSubstr("show.json:3"), HasSubstr(message)));
    }
}

TEST(ClockSettings, ARateNeedsNoQuotes) {
    EXPECT_EQ(Desk(R"({"ltc": {"rate": 29.97}})").stated_rate(), fps_29_97);
    EXPECT_EQ(Desk(R"({"mtc": {"rate": 25.0}})").stated_rate(), fps_25);
    EXPECT_EQ(Desk(R"({"mtc": {"rate": "29.97df"}})").stated_rate(), fps_29_97_drop);
}

TEST(TempoMap, StepsAndRampsAddUpAndCanBeInverted) {
    Desk desk(
        R"({"tempo": 60, "tempo_map": [{"seconds": 10, "tempo": 120}, {"beat": 40, "tempo": 240, "ramp": true}]})");
    const clock::TempoMap map(60, desk.settings.clock->tempo_map);
    EXPECT_DOUBLE_EQ(map.beat_at(-2), -2);
    EXPECT_DOUBLE_EQ(map.beat_at(10), 10);
    EXPECT_DOUBLE_EQ(map.tempo_at(15), 180);
    EXPECT_DOUBLE_EQ(map.beat_at(15), 22.5);
    EXPECT_DOUBLE_EQ(map.beat_at(21), 44);
    for (int second = -3; second < 30; ++second) {
        EXPECT_NEAR(map.seconds_at(map.beat_at(second)), second, 1e-12);
    }
    desk.play(15 + (1.0 / 60));
    EXPECT_DOUBLE_EQ(desk.frame().beat, 22.5);
    EXPECT_DOUBLE_EQ(desk.frame().tempo, 180);
}

} // namespace
} // namespace ghost::test
