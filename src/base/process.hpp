#pragma once

#include "base/descriptor.hpp"
#include "base/time.hpp"

#include <poll.h>

#include <csignal>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <thread>
#include <vector>

namespace ghost {

/// What to run. No shell is involved, and the child gets no descriptor but those named here.
struct Launch {
    std::vector<std::string> arguments;   ///< The first is the program, looked for on our PATH if it has no slash.
    std::vector<std::string> environment; ///< Changes to ours: "NAME=value" sets and "NAME" removes.
    std::filesystem::path folder;         ///< Where it starts. Ours if empty.
    int input = -1;                       ///< -1 is /dev/null, here and in the next two.
    int output = STDOUT_FILENO;
    int errors = STDERR_FILENO;
    std::vector<int> descriptors; ///< These become the child's `first_passed_descriptor` and onwards.
};

constexpr int first_passed_descriptor = 3;

/// How a process ended.
struct Exit {
    int code = 0;   ///< 128 + `signal` if a signal ended it, as in a shell.
    int signal = 0; ///< 0 if it exited by itself.

    /// "exited with code 2" or "was ended by SIGSEGV".
    std::string describe() const;
};

/// A child process. It is killed with this object, and when our process ends in any way. Any thread may start one.
class Process {
public:
    /// Throws Error if the program cannot be started.
    explicit Process(const Launch& launch);
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    int id() const { return id_; }

    /// Polls as readable once the child has ended.
    int exit_descriptor() const { return ended_.get(); }

    void kill(int signal = SIGKILL) const;
    /// Whether a signal has stopped the child.
    bool stopped() const;

    /// How the child ended, or nothing if it is still running at the deadline. A past deadline only looks.
    std::optional<Exit> wait(Clock::time_point deadline);

private:
    int id_ = -1;
    Descriptor ended_;
    std::optional<Exit> exit_;
    std::jthread parent_;
};

struct Pipe {
    Descriptor read;
    Descriptor write;
};

Pipe make_pipe();

/// As poll. False if the deadline comes first.
bool poll_until(std::span<pollfd> watched, Clock::time_point deadline);

/// Waits until `descriptor` has one of poll's `events`, or has hung up. False if the deadline comes first.
bool wait_for(int descriptor, short events, Clock::time_point deadline);

struct Finished {
    Exit exit;
    std::string output;
    std::string errors;
};

/// Runs a program to its end and collects what it printed. Kills it and throws Error if it takes longer than `limit`.
Finished run_process(Launch launch, Clock::duration limit);

} // namespace ghost
