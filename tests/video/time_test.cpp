#include "cinema.hpp"
#include "video/playhead.hpp"

#include <fmt/format.h>

#include <random>

namespace ghost::test {
namespace {

constexpr std::string_view h264 = "-c:v libx264 -qp 8 -g 8 -bf 2 -sc_threshold 0 -pix_fmt yuv420p ";

using Time = Cinema;

TEST_F(Time, EveryContainerLoopsSeeksAndReversesExactly) {
    ffmpeg(fmt::format("{0}{1}a.mp4 {1}a.mkv {1}a.ts {1}a.avi {1}-x264-params open-gop=1 open.mp4 -g 7 a.webm "
                       "-c:v mpeg2video -q:v 1 -g 6 -bf 2 a.mpg -c:v mpeg4 -q:v 1 -g 6 -bf 2 xvid.avi -c:v hap -format "
                       "hap_q hap.mov -c:v prores prores.mkv %02d.png",
                       counter(), h264));
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): it must repeat
    for (const char* file : {"a.mp4", "a.mkv", "a.ts", "a.avi", "open.mp4", "a.webm", "a.mpg", "xvid.avi", "hap.mov",
                             "prores.mkv", "%02d.png"}) {
        SCOPED_TRACE(file);
        load_file(file);
        locate(100'000.9); // Any error in the length has added up by then.
        EXPECT_EQ(watch(6), counting(27, 6));
        EXPECT_EQ(pin("clip.length"), 1);
        set("speed", -1);
        locate(0);
        EXPECT_EQ(watch(10), counting(29, 10, -1));
        set("scrub", true);
        for (int jump = 0; jump < 6; ++jump) {
            const int frame = static_cast<int>(random() % 30);
            set("position", frame / 30.0);
            EXPECT_EQ(watch(1), Numbers{frame});
        }
        EXPECT_EQ(errors(), "");
    }
}

TEST_F(Time, UnevenFramesLastAsLongAsTheFileSays) {
    const std::string uneven = R"(-vf select=eq(n\,0)+eq(n\,3)+eq(n\,4)+eq(n\,9)+eq(n\,10) -fps_mode vfr )";
    ffmpeg(fmt::format("{0}{1}{2}a.mkv {1}{2}a.mp4 {2}whole.mp4", counter(), uneven, h264));
    for (const char* file : {"a.mkv", "a.mp4"}) {
        load_file(file);
        EXPECT_EQ(watch(11), (Numbers{0, 0, 0, 3, 4, 4, 4, 4, 4, 9, 10})) << file;
    }
    ffmpeg("-ss 0.1 -i whole.mp4 -c copy edited.mp4"); // Its edit list hides three frames.
    load_file("edited.mp4");
    EXPECT_EQ(watch(2), (Numbers{3, 4}));
    ffmpeg("-r 10 -i whole.mp4 -frames:v 3 -vf split[a][b];[a]palettegen[p];[b][p]paletteuse a.gif");
    load_file("a.gif");
    EXPECT_EQ(watch(11), (Numbers{0, 0, 0, 1, 1, 1, 2, 2, 2, 0, 0}));
}

TEST_F(Time, SpeedsModesTrimsAndBeats) {
    ffmpeg(fmt::format("{}{}a.mp4", counter(), h264));
    const auto play = [&](std::string_view inputs, int frames) {
        load(fmt::format(R"("file": "a.mp4", {})", inputs));
        return watch(frames);
    };
    EXPECT_EQ(play(R"("speed": 0.5)", 5), (Numbers{0, 0, 1, 1, 2}));
    EXPECT_EQ(play(R"("speed": 7)", 7), counting(0, 7, 7));
    EXPECT_EQ(play(R"("start": 0.3, "end": 0.4)", 7), (Numbers{9, 10, 11, 9, 10, 11, 9}));
    EXPECT_EQ(play(R"("start": 0.3, "end": 0.4, "mode": "bounce")", 7), (Numbers{9, 10, 11, 10, 9, 10, 11}));
    EXPECT_EQ(play(R"("beats": 1)", 17), counting(0, 17, 2)); // Half a second.
    EXPECT_EQ(play(R"("at": 0.1)", 6), (Numbers{0, 0, 0, 0, 1, 2}));
    EXPECT_EQ(play(R"("start": 0.9, "mode": "once")", 3), (Numbers{27, 28, 29}));
    EXPECT_TRUE(pin("clip.playing") == true && pin("clip.ended") == false);
    EXPECT_EQ(watch(1), Numbers{29});
    EXPECT_TRUE(pin("clip.playing") == false && pin("clip.ended") == true && pin("clip.progress") == 1);

    EXPECT_EQ(play(R"("speed": 1)", 3), (Numbers{0, 1, 2}));
    set("speed", 3);
    EXPECT_EQ(watch(3), (Numbers{3, 6, 9}));
    set("play", false);
    EXPECT_EQ(watch(2), (Numbers{12, 12}));
    set("restart", true);
    set("play", true);
    EXPECT_EQ(watch(2), (Numbers{0, 3}));
    set("sync", "free");
    locate(50.5);
    EXPECT_EQ(watch(2), (Numbers{6, 9}));
}

TEST_F(Time, RendersRepeatAndStartAnywhere) {
    ffmpeg(fmt::format("{}{}a.mp4", counter(), h264));
    const auto first = render(folder, show_of(R"("file": "a.mp4")"), 20, {"--start", "2.5"});
    const auto second = render(folder, show_of(R"("file": "a.mp4")"), 20, {"--start", "2.5"});
    for (int frame = 0; frame < 20; ++frame) {
        EXPECT_EQ(number_of(pixel(first[frame], 3, 3)), (15 + frame) % 30);
        EXPECT_TRUE(std::ranges::equal(first[frame].bytes(), second[frame].bytes()));
    }
}

TEST(Playhead, NeverJumpsWhenItsSpeedChanges) {
    video::Clip clip{.facts = {.shortest = 0.04}};
    for (int frame = 0; frame <= 50; ++frame) {
        clip.times.push_back(frame * 0.04);
    }
    std::mt19937 random(2); // NOLINT(bugprone-random-generator-seed): it must repeat
    for (int trial = 0; trial < 60; ++trial) {
        const video::Reel reel(clip, 0.2, 1.4, 0, static_cast<video::Mode>(trial % 3));
        video::Playhead playhead{};
        video::Controls controls{.beats = trial % 4 == 0 ? 3.0 : 0, .free = trial % 5 == 0};
        std::optional<double> before;
        for (int index = 0; index < 300; ++index) {
            if (random() % 10 == 0) {
                controls.speed = std::uniform_real_distribution(-2.0, 2.0)(random);
                controls.play = random() % 4 != 0;
            }
            const video::Moment moment =
                playhead.advance({index, index / 60.0, 1 / 60.0, index / 30.0}, controls, &reel);
            const double place = reel.place(moment.phase);
            const double moved = std::abs(place - before.value_or(place));
            ASSERT_LE(reel.mode() == video::Mode::loop ? std::min(moved, reel.span() - moved) : moved,
                      0.04 + (2.001 / 60));
            ASSERT_THAT(reel.frame(moment.phase, moment.backward), testing::AllOf(testing::Ge(5U), testing::Le(34U)));
            before = place;
        }
    }
}

} // namespace
} // namespace ghost::test
