#pragma once

#include "base/process.hpp"
#include "support/scratch.hpp"

#include <map>
#include <memory>
#include <span>

namespace ghost::test {

/// A PulseAudio server of the test's own, with null sinks of two channels at 48 kHz. It listens at PULSE_SERVER, which
/// the tests' `main` points into a scratch folder, so this process and its children find it and no other. One at a
/// time.
///
/// A sink called "stage" is the output device "stage". What is played to it comes in on the input "Monitor of stage".
/// The first sink and its monitor are the defaults.
class SoundServer {
public:
    explicit SoundServer(const std::vector<std::string>& sinks = {"stage"});

    /// Each has been done when it returns.
    void plug(const std::string& sink);
    void unplug(const std::string& sink);

    /// Starts playing samples at 48 kHz, interleaved if stereo. It ends with them, or with the result.
    [[nodiscard]] std::unique_ptr<Process> play(const std::string& sink, std::span<const float> samples,
                                                int channels = 1);

    /// How many streams are playing or recording.
    static int streams();

    Process& process() { return *server_; }

private:
    Scratch folder_;
    std::unique_ptr<Process> server_; ///< Killed, as in a crash, with this object.
    std::map<std::string, std::string> modules_;
    int played_ = 0;
};

} // namespace ghost::test
