#include "audio/listening.hpp"
#include "base/files.hpp"
#include "base/json.hpp"
#include "support/program.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <fstream>

namespace ghost::test {
namespace {

using testing::HasSubstr;

std::string show_of(std::string_view file) {
    return sound_show(fmt::format(R"(
        'beat': {{'type': 'time.metronome'}},
        'song': {{'type': 'audio.file', 'inputs': {{'file': '{0}', 'loop': true}}}},
        'stab': {{'type': 'audio.file', 'inputs': {{'file': '{0}', 'offset': 2, 'restart': @beat}}}},
        'out': {{'type': 'audio.output', 'inputs': {{'sounds': [@song, @stab]}}}},
        'bands': {{'type': 'audio.bands', 'inputs': {{'sound': @out}}}},
        'tempo': {{'type': 'audio.tempo', 'inputs': {{'sound': @out}}}})",
                                  file));
}

Json report_of(const Scratch& folder, const char* frames, const char* start) {
    const Finished finished =
        ghostlight(folder, {"render", "show.json", "--frames", frames, "--start", start, "--report", "report.json"});
    EXPECT_EQ(finished.exit.code, 0) << finished.errors;
    return Json::parse(read_file(folder / "report.json", SIZE_MAX));
}

TEST(RenderedSound, RepeatsExactlyEvenFromALossyFile) {
    const Scratch folder;
    write_sound(folder / "a.opus", noise(0.1, 5), 48000, 1, SF_FORMAT_OGG | SF_FORMAT_OPUS);
    folder.write("show.json", show_of("a.opus"));
    const Json hash = report_of(folder, "200", "3.5")["state_hash"];
    EXPECT_EQ(report_of(folder, "200", "3.5")["state_hash"], hash);
    write_sound(folder / "a.opus", noise(0.1, 5, 48000, 2), 48000, 1, SF_FORMAT_OGG | SF_FORMAT_OPUS);
    EXPECT_NE(report_of(folder, "200", "3.5")["state_hash"], hash);
}

TEST(RenderedSound, ALongFileTakesNoMoreMemoryThanAShortOne) {
    const Scratch folder;
    write_sound(folder / "a.wav", Samples(480'000), 48000, 1, SF_FORMAT_WAV | SF_FORMAT_PCM_16);
    folder.write("show.json", show_of("a.wav"));
    report_of(folder, "1", "0"); // Fills the caches.
    const double brief = report_of(folder, "60", "0")["peak_rss_mb"];
    constexpr std::uint32_t bytes = 6U * 3600 * 48000 * 2;
    std::fstream(folder / "a.wav").seekp(40).write(reinterpret_cast<const char*>(&bytes), sizeof bytes);
    std::filesystem::resize_file(folder / "a.wav", 44 + bytes);
    EXPECT_LT(report_of(folder, "60", "21000")["peak_rss_mb"], brief + 16);
}

TEST(RenderedSound, DamageFailsItsNodeWhenItIsReached) {
    const Scratch folder;
    Samples samples = sine(440, 0.5, 4);
    samples[144'000] = INFINITY;
    write_sound(folder / "a.wav", samples);
    folder.write("show.json", show_of("a.wav"));
    report_of(folder, "120", "0");
    const Finished finished = ghostlight(folder, {"render", "show.json", "--frames", "200"});
    EXPECT_EQ(finished.exit.code, 1);
    EXPECT_THAT(finished.errors,
                testing::ContainsRegex("node .song.: .*a.wav has a sample that is huge or not a number at 3.000 s"));
}

TEST(AudioSettings, AreChecked) {
    const Scratch folder;
    folder.write("show.json", sound_show("", "'audio': {'output': 3, 'latency_ms': 0, 'delay_sm': 5},"));
    const Finished finished = ghostlight(folder, {"validate", "show.json"});
    EXPECT_EQ(finished.exit.code, 1);
    EXPECT_THAT(finished.output + finished.errors, testing::AllOf(HasSubstr("part of a device's name"),
                                                                  HasSubstr("from 5 to 500"), HasSubstr("delay_ms")));
}

} // namespace
} // namespace ghost::test
