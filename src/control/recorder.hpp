#pragma once

#include "control/recording.hpp"
#include "control/tape.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace ghost::control {

/// Writes a recording on a thread of its own, in the keeper: what is added here, and what engines put on the tape.
/// If the disk fails it says so, and the show goes on.
class Recorder {
public:
    /// Throws Error if the file cannot be made, or exists.
    Recorder(const std::filesystem::path& file, SharedMemory& tape);
    ~Recorder();

    /// It comes after all that is on the tape.
    void add(Record::Kind kind, std::string_view content);
    /// Nothing more is recorded. False if that was so already.
    bool stop();

private:
    void run();

    std::filesystem::path path_;
    Descriptor file_;
    Tape tape_;
    std::mutex mutex_;
    std::condition_variable stopping_;
    std::string unwritten_{recording_head};
    bool stopped_ = false;
    std::jthread thread_;
};

} // namespace ghost::control
