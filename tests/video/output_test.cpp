#include "base/files.hpp"
#include "cinema.hpp"
#include "support/eventually.hpp"

#include <fmt/format.h>
#include <netinet/in.h>

#include <cmath>
#include <cstring>
#include <numbers>

namespace ghost::test {
namespace {

using testing::HasSubstr;

constexpr std::string_view speakers =
    R"("speakers": {"type": "audio.output", "inputs": {"sounds": {"from": "clip.sound"}}})";

class Output : public Cinema {
protected:
    /// A counter, whose sound is a sine of 100 Hz on the left and a ramp on the right.
    void SetUp() override {
        ffmpeg(counter() +
               "-f lavfi -i aevalsrc=0.5*sin(200*PI*t)|t/2:s=48000:d=1 -qp 8 -pix_fmt yuv420p -c:a pcm_s16le a.mkv "
               "-qp 8 -pix_fmt yuv420p -c:a alac -ar 44100 a.mp4");
    }

    void render_to(const std::string& file, std::string_view show, std::vector<std::string> options) {
        folder.write("render.json", show);
        options.insert_range(options.begin(), std::vector<std::string>{"render", "render.json", "--out", file});
        const Finished finished = ghostlight(folder, options);
        ASSERT_EQ(finished.exit.code, 0) << finished.errors;
    }

    std::vector<Rgba> colors_in(std::string_view file) const {
        const std::string bytes = ffmpeg(fmt::format("-i {} -fps_mode passthrough -f rawvideo -pix_fmt rgba -", file));
        std::vector<Rgba> colors;
        for (std::size_t at = 0; at < bytes.size(); at += size.area() * 4) {
            const auto channel = [&](int index) { return static_cast<std::uint8_t>(bytes[at + index]); };
            colors.push_back({channel(0), channel(1), channel(2), channel(3)});
        }
        return colors;
    }

    Numbers numbers_in(std::string_view file) const {
        Numbers numbers;
        std::ranges::transform(colors_in(file), std::back_inserter(numbers), number_of);
        return numbers;
    }

    /// The most by which the file's sound differs from the clip's when that is at `place(seconds)`.
    double sound_error(std::string_view file, double from, double to,
                       const std::function<double(double)>& place) const {
        const std::string bytes = ffmpeg(fmt::format("-i {} -f f32le -", file));
        double most = 0;
        for (auto at = static_cast<std::size_t>(from * 48000); static_cast<double>(at) < to * 48000; ++at) {
            std::array<float, 2> sample{};
            std::memcpy(sample.data(), &bytes.at((at * sizeof sample) + 7) - 7, sizeof sample);
            const double time = place(static_cast<double>(at) / 48000);
            most = std::max({most, std::abs(sample[0] - (0.5 * std::sin(200 * std::numbers::pi * time))),
                             std::abs(sample[1] - (time / 2))});
        }
        return most;
    }

    static int free_port() {
        const Descriptor probe(socket(AF_INET, SOCK_STREAM, 0));
        sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        socklen_t length = sizeof address;
        EXPECT_EQ(bind(probe.get(), reinterpret_cast<sockaddr*>(&address), length), 0);
        getsockname(probe.get(), reinterpret_cast<sockaddr*>(&address), &length);
        return ntohs(address.sin_port);
    }
};

TEST_F(Output, RenderWritesMoviesWithTheShowsSound) {
    const std::string show = show_of(R"("file": "a.mkv")", speakers);
    for (const char* file : {"out/one.mp4", "two.mp4", "three.mov"}) {
        render_to(file, show, {"--frames", "40"});
    }
    EXPECT_TRUE(read_file(folder / "out/one.mp4", 1 << 24) == read_file(folder / "two.mp4", 1 << 24));
    EXPECT_EQ(numbers_in("two.mp4"), counting(0, 40));
    EXPECT_EQ(numbers_in("three.mov"), counting(0, 40));
    const auto looped = [](double seconds) { return std::fmod(seconds, 1); };
    EXPECT_LT(sound_error("three.mov", 0, 40 / 30.0, looped), 1e-4);
    EXPECT_LT(sound_error("two.mp4", 0.1, 0.6, looped), 0.05);

    render_to("fast.mov", show_of(R"("file": "a.mp4", "speed": 2, "start": 0.2)", speakers),
              {"--frames", "6", "--start", "0.15"});
    EXPECT_LT(sound_error("fast.mov", 0, 0.2, [](double seconds) { return 0.5 + (2 * seconds); }), 0.002);
}

TEST_F(Output, RenderKeepsColourAndAlpha) {
    const std::string show = show_of(R"("color": "#c8642880")", "", "image.solid");
    render_to("glass.mov", show, {"--frames", "2", "--alpha"});
    EXPECT_THAT(colors_in("glass.mov"), testing::ElementsAre(near({200, 100, 40, 128}), near({200, 100, 40, 128})));
    render_to("odd.mp4", show_of(R"("color": "#c86428")", "", "image.solid"), {"--frames", "1", "--size", "31x31"});
    EXPECT_THAT(colors_in("odd.mp4"), testing::ElementsAre(near({200, 100, 40, 255}, 3)));
    EXPECT_EQ(ghostlight(folder, {"render", "render.json", "--frames", "1", "--alpha", "--out", "x.mp4"}).exit.code, 2);
    const Finished blocked = ghostlight(folder, {"render", "render.json", "--frames", "1", "--out", "odd.mp4/x.mp4"});
    EXPECT_EQ(blocked.exit.code, 1);
    EXPECT_THAT(blocked.errors, HasSubstr("cannot write it"));
}

TEST_F(Output, AFailedRenderSparesTheMovieThatWasThere) {
    const std::string before = read_file(folder / "a.mp4", 1 << 24);
    folder.write("own.json", show_of(R"("file": "a.mp4")"));
    folder.write("wide.json", show_of("", "", "image.solid"));
    EXPECT_THAT(ghostlight(folder, {"render", "own.json", "--frames", "1", "--out", "a.mp4"}).errors,
                HasSubstr("own files"));
    EXPECT_THAT(
        ghostlight(folder, {"render", "wide.json", "--frames", "1", "--size", "4200x2400", "--out", "a.mp4"}).errors,
        HasSubstr("at most"));
    EXPECT_TRUE(read_file(folder / "a.mp4", 1 << 24) == before);
}

TEST_F(Output, ARecordingReplacesNothingAndOutlastsACrash) {
    folder.write("set.mov", "precious");
    start(show_of(R"("file": "a.mkv")",
                  std::string(speakers) + R"(, "tape": {"type": "video.record", "inputs": {"file": "set.mov"}})"));
    step(20);
    EXPECT_EQ(pin("tape.recording"), true);
    set("file", "set.mp4", "tape");
    step(70);
    ASSERT_TRUE(eventually([&] { return processes("video-encode").size() == 1; }));
    EXPECT_EQ(read_file(folder / "set.mov", 100), "precious");
    EXPECT_EQ(numbers_in("set-2.mov"), counting(0, 20));
    EXPECT_LT(sound_error("set-2.mov", 0, 20 / 30.0, [](double seconds) { return seconds; }), 1e-4);

    kill(processes("video-encode")[0], SIGKILL);
    const Numbers saved = numbers_in("set.mp4");
    EXPECT_GE(saved.size(), 40);
    EXPECT_EQ(saved, counting(20, static_cast<int>(saved.size())));
    EXPECT_TRUE(eventually([&] { return step(), std::filesystem::exists(folder / "set-2.mp4"); }));

    step(10);
    kill(host->call("status")["engine_pid"], SIGKILL);
    ASSERT_TRUE(eventually([&] { return host->call("status")["restarts"] == 1; }));
    EXPECT_TRUE(eventually([&] { return step(), std::filesystem::exists(folder / "set-3.mp4"); }));
    EXPECT_GE(numbers_in("set-2.mp4").size(), 4);
}

TEST_F(Output, AStalledEncoderDelaysNoFrame) {
    start(show_of(R"("file": "a.mp4")", R"("tape": {"type": "video.record", "inputs": {"file": "set.mkv"}})"));
    step(10);
    const int encoder = processes("video-encode").at(0);
    kill(encoder, SIGSTOP);
    host->call("clock_resume");
    EXPECT_TRUE(eventually([&] { return pin("tape.dropped") > 3; }));
    kill(encoder, SIGCONT);
    set("file", "a.txt", "tape");
    EXPECT_TRUE(eventually([&] { return errors().contains("must end in .mp4"); })) << errors();
}

TEST_F(Output, StreamsGoOutAndComeIn) {
    const std::string address = fmt::format("tcp://127.0.0.1:{}", free_port());
    start(show_of(fmt::format(R"("url": "{}/secret")", address), "", "video.stream"));
    host->call("clock_resume");
    ASSERT_TRUE(eventually([&] { return errors().contains("refused"); })) << errors();
    EXPECT_THAT(errors(), testing::Not(HasSubstr("secret")));
    {
        const Process camera(
            ffmpeg_launch(fmt::format("-re -stream_loop -1 -i a.mp4 -an -c copy -f mpegts {}?listen", address)));
        EXPECT_TRUE(eventually([&] { return number_of(color()) > 20; })) << errors();
        EXPECT_TRUE(eventually([&] { return number_of(color()) < 10; }));
        EXPECT_EQ(pin("clip.connected"), true);
    }
    EXPECT_TRUE(eventually([&] { return pin("clip.connected") == false; }));
    EXPECT_GT(color()[0], 5);
    set("url", "file:///" + (folder / "a.mp4").string());
    EXPECT_TRUE(eventually([&] { return errors().contains("not a network address"); })) << errors();

    const std::string server = fmt::format("rtmp://127.0.0.1:{}/live/key", free_port());
    Process viewer(
        ffmpeg_launch(fmt::format("-listen 1 -analyzeduration 1 -i {} -frames:v 3 -c copy seen.mkv", server)));
    start(show_of(R"("color": "#c86428")",
                  fmt::format(R"("air": {{"type": "video.record", "inputs": {{"url": "{}"}}}})", server),
                  "image.solid"));
    ASSERT_TRUE(eventually([&] { return step(), pin("air.recording") == true; })) << errors();
    ASSERT_TRUE(eventually([&] { return viewer.wait({}).has_value(); })) << errors(); // Though the show is held.
    EXPECT_THAT(colors_in("seen.mkv").at(0), near({200, 100, 40, 255}, 3));
}

TEST_F(Output, ACameraComesAndGoes) {
    const std::string camera = folder / "camera";
    const auto plug = [&](char luma) {
        std::string pixels;
        for (std::uint32_t at = 0; at < size.area(); ++at) {
            pixels += {luma, '\x80'};
        }
        write_file(camera, pixels, Durability::crash);
    };
    plug(126);
    start(show_of(fmt::format(R"("device": "{}")", camera), "", "video.camera"),
          {"FAKE_CAMERA=" + camera, "LD_PRELOAD=" + (program_file().parent_path() / "libfake_camera.so").string()});
    host->call("clock_resume");
    EXPECT_TRUE(eventually([&] { return color() == Rgba{128, 128, 128, 255}; })) << errors();
    std::filesystem::remove(camera);
    EXPECT_TRUE(eventually([&] { return errors().contains("clip: "); }));
    EXPECT_EQ(color(), (Rgba{128, 128, 128, 255}));
    plug('\xeb');
    EXPECT_TRUE(eventually([&] { return color()[0] == 255 && errors().empty(); })) << errors();
}

} // namespace
} // namespace ghost::test
