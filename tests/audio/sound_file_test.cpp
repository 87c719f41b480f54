#include "audio/signals.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "io/audio/sound_file.hpp"
#include "support/scratch.hpp"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include <cmath>
#include <random>

namespace ghost::test {
namespace {

using audio::SoundFile;
using testing::HasSubstr;

struct Format {
    const char* name;
    int code;
    double error; ///< Of a sample, at most.
};

constexpr std::array formats{Format{"a.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16, 1e-4},
                             Format{"a.aiff", SF_FORMAT_AIFF | SF_FORMAT_PCM_24, 1e-6},
                             Format{"a.flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_24, 1e-6},
                             Format{"a.ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS, 0.03},
                             Format{"a.opus", SF_FORMAT_OGG | SF_FORMAT_OPUS, 0.03},
                             Format{"a.mp3", SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III, 0.03}};

/// What goes wrong in reading all of a file.
std::string fault_of(const std::filesystem::path& file) {
    try {
        SoundFile sound(file);
        Samples all(sound.length() * sound.channels());
        sound.read(0, all);
    } catch (const Error& error) {
        return error.what();
    }
    return "";
}

TEST(SoundFile, EveryFormatReadsTheSameAfterASeekAsStraightThrough) {
    const Scratch folder;
    const Samples written = interleave(sine(441, 0.5, 4), sine(1003, 0.25, 4));
    for (const Format& format : formats) {
        SCOPED_TRACE(format.name);
        write_sound(folder / format.name, written, 48000, 2, format.code);
        SoundFile sound(folder / format.name);
        ASSERT_EQ(sound.length(), 4 * 48000);
        Samples all(written.size());
        sound.read(0, all);
        std::mt19937 dice(1); // NOLINT(bugprone-random-generator-seed)
        for (int jump = 0; jump < 12; ++jump) {
            const auto first = static_cast<std::int64_t>(4800 + (dice() % 180000));
            Samples part(400);
            sound.read(first, part);
            for (std::size_t at = 0; at < part.size(); ++at) {
                ASSERT_NEAR(part[at], all[(2 * first) + at], 1e-5) << first;
                ASSERT_NEAR(part[at], written[(2 * first) + at], format.error) << first;
            }
        }
    }
}

TEST(SoundFile, IsSilentBeyondItsEnds) {
    const Scratch folder;
    write_sound(folder / "a.wav", {0.5, 0.25});
    Samples samples(5, 1);
    SoundFile(folder / "a.wav").read(-2, samples);
    EXPECT_EQ(samples, (Samples{0, 0, 0.5, 0.25, 0}));
}

TEST(SoundFile, SaysWhatIsWrong) {
    const Scratch folder;
    EXPECT_THAT(fault_of(folder / "none.wav"), HasSubstr("none.wav: No such file"));
    EXPECT_THAT(fault_of(folder.write("text.wav", "some words")), HasSubstr("text.wav is damaged, or is not a WAV"));
    mkfifo((folder / "pipe.wav").c_str(), 0600);
    EXPECT_THAT(fault_of(folder / "pipe.wav"), HasSubstr("not a regular file"));
    write_sound(folder / "empty.wav", {});
    EXPECT_THAT(fault_of(folder / "empty.wav"), HasSubstr("holds no sound"));
    Samples samples = sine(440, 0.5, 1);
    samples[24000] = NAN;
    write_sound(folder / "nan.wav", samples);
    EXPECT_THAT(fault_of(folder / "nan.wav"), HasSubstr("not a number at 0.500 s"));
    for (const Format& format : formats) {
        write_sound(folder / format.name, noise(0.2, 3), 48000, 1, format.code);
        const std::string bytes = read_file(folder / format.name, SIZE_MAX);
        EXPECT_THAT(fault_of(folder.write(format.name, bytes.substr(0, bytes.size() * 2 / 3))), HasSubstr("cut short"))
            << format.name;
    }
}

TEST(SoundFile, ReadsAWavThatWasWrittenToAPipe) {
    const Scratch folder;
    write_sound(folder / "a.wav", sine(440, 0.5, 1), 48000, 1, SF_FORMAT_WAV | SF_FORMAT_PCM_16);
    std::string bytes = read_file(folder / "a.wav", SIZE_MAX);
    bytes.replace(4, 4, 4, '\xff').replace(bytes.find("data") + 4, 4, 4, '\xff');
    EXPECT_EQ(SoundFile(folder.write("a.wav", bytes)).length(), 48000);
}

} // namespace
} // namespace ghost::test
