#include "base/error.hpp"
#include "base/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sched.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <latch>
#include <span>

namespace ghost {
namespace {

/// Everything the child needs before exec. It shares our memory until then, so it must not allocate or lock.
struct Start {
    std::vector<const char*> arguments;
    std::vector<const char*> environment;
    const char* folder = nullptr;
    std::vector<int> descriptors; ///< Indexed by the number that each will have.
    pid_t parent = getpid();
    int error = 0; ///< The errno with which the start failed.
};

std::vector<const char*> changed_environment(const std::vector<std::string>& changes) {
    std::vector<const char*> entries;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        entries.push_back(*entry);
    }
    const auto name = [](std::string_view entry) { return entry.substr(0, entry.find('=')); };
    for (const std::string& change : changes) {
        std::erase_if(entries, [&](const char* entry) { return name(entry) == name(change); });
        if (change.contains('=')) {
            entries.push_back(change.c_str());
        }
    }
    entries.push_back(nullptr);
    return entries;
}

bool arrange_descriptors(std::span<int> descriptors) {
    const int count = static_cast<int>(descriptors.size());
    // First out of the way, since one's present number may be another's future one.
    for (int& descriptor : descriptors) {
        descriptor = fcntl(descriptor < 0 ? open("/dev/null", O_RDWR | O_CLOEXEC) : descriptor, F_DUPFD, count);
    }
    for (int number = 0; number < count; ++number) {
        if (dup2(descriptors[number], number) < 0) {
            return false;
        }
    }
    closefrom(count);
    return true;
}

int become_child(void* argument) {
    Start& start = *static_cast<Start*>(argument);
    for (int number = 1; number < NSIG; ++number) {
        std::signal(number, SIG_DFL);
    }
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, nullptr);
    // The parent may have died before prctl took effect.
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == start.parent && arrange_descriptors(start.descriptors) &&
        (start.folder == nullptr || chdir(start.folder) == 0)) {
        execvpe(start.arguments[0], const_cast<char**>(start.arguments.data()),
                const_cast<char**>(start.environment.data()));
    }
    start.error = errno;
    _exit(127);
}

/// Unlike fork, this copies no page tables and so does not stall our other threads.
pid_t start_child(Start& start, std::span<std::byte> stack) {
    // No handler of ours may run in the child, and this thread should take no signal that is meant for the program.
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, nullptr);
    const pid_t id = clone(become_child, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK | SIGCHLD, &start);
    if (id < 0) {
        start.error = errno;
    }
    return id;
}

} // namespace

bool poll_until(std::span<pollfd> watched, Clock::time_point deadline) {
    while (true) {
        const auto now = Clock::now();
        const std::chrono::nanoseconds left = std::max(deadline, now) - now;
        const timespec timeout{left.count() / 1'000'000'000, left.count() % 1'000'000'000};
        const int ready = ppoll(watched.data(), watched.size(), &timeout, nullptr);
        if (ready >= 0) {
            return ready > 0;
        }
        if (errno != EINTR) {
            fail_errno("cannot poll");
        }
    }
}

std::string Exit::describe() const {
    if (signal == 0) {
        return fmt::format("exited with code {}", code);
    }
    const char* name = sigabbrev_np(signal);
    return name != nullptr ? fmt::format("was ended by SIG{}", name) : fmt::format("was ended by signal {}", signal);
}

Process::Process(const Launch& launch) : ended_(eventfd(0, EFD_CLOEXEC)) {
    const std::string& program = launch.arguments.at(0);
    if (!ended_) {
        fail_errno("cannot start {}", program);
    }
    Start start{.environment = changed_environment(launch.environment),
                .folder = launch.folder.empty() ? nullptr : launch.folder.c_str(),
                .descriptors = {launch.input, launch.output, launch.errors}};
    start.descriptors.append_range(launch.descriptors);
    for (const std::string& argument : launch.arguments) {
        start.arguments.push_back(argument.c_str());
    }
    start.arguments.push_back(nullptr);
    // execvpe may copy the arguments' pointers onto the stack. A stack's top is aligned to 16 bytes.
    std::vector<std::byte> stack((std::size_t{64} << 10) + 16 * start.arguments.size());

    // The kernel kills the child when the *thread* that started it ends, so each has a thread that outlasts it.
    std::latch started(1);
    parent_ = std::jthread([&, this] {
        id_ = start_child(start, stack);
        started.count_down();
        siginfo_t ignored{};
        // Left unreaped, so that the id cannot pass to another process while `kill` may still use it.
        while (id_ > 0 && waitid(P_PID, id_, &ignored, WEXITED | WNOWAIT) != 0 && errno == EINTR) {
        }
        eventfd_write(ended_.get(), 1);
    });
    started.wait();
    if (start.error != 0) {
        if (id_ > 0) {
            wait(Clock::time_point::max());
        }
        errno = start.error;
        fail_errno("cannot start {}", program);
    }
}

Process::~Process() {
    kill();
    parent_.join();
    if (!exit_) {
        waitpid(id_, nullptr, 0);
    }
}

void Process::kill(int signal) const {
    if (!exit_) {
        ::kill(id_, signal);
    }
}

bool Process::stopped() const {
    siginfo_t change{};
    return !exit_ && waitid(P_PID, id_, &change, WSTOPPED | WNOHANG | WNOWAIT) == 0 && change.si_pid == id_;
}

std::optional<Exit> Process::wait(Clock::time_point deadline) {
    if (!exit_ && wait_for(ended_.get(), POLLIN, deadline)) {
        int status = 0;
        if (waitpid(id_, &status, 0) < 0) {
            exit_ = Exit{.code = 127}; // SIGCHLD is ignored, so the kernel has thrown the status away.
        } else {
            exit_ = WIFSIGNALED(status) ? Exit{128 + WTERMSIG(status), WTERMSIG(status)} : Exit{WEXITSTATUS(status)};
        }
    }
    return exit_;
}

Pipe make_pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
        fail_errno("cannot make a pipe");
    }
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

bool wait_for(int descriptor, short events, Clock::time_point deadline) {
    pollfd watched{descriptor, events};
    return poll_until({&watched, 1}, deadline);
}

Finished run_process(Launch launch, Clock::duration limit) {
    const auto deadline = Clock::now() + limit;
    // The write ends stay open here, so the pipes never hang up and only the child's exit ends the loop.
    const Pipe output = make_pipe();
    const Pipe errors = make_pipe();
    launch.output = output.write.get();
    launch.errors = errors.write.get();
    Process process(launch);

    Finished finished;
    std::array<pollfd, 3> watched{
        {{output.read.get(), POLLIN}, {errors.read.get(), POLLIN}, {process.exit_descriptor(), POLLIN}}};
    const auto collect = [](const pollfd& pipe, std::string& text) {
        std::array<char, 65536> bytes;
        const ssize_t got = pipe.revents != 0 ? read(pipe.fd, bytes.data(), bytes.size()) : 0;
        text.append(bytes.data(), std::max<ssize_t>(got, 0));
    };
    std::optional<Exit> exit;
    while (Clock::now() < deadline && poll_until(watched, deadline)) {
        if (exit && watched[0].revents == 0 && watched[1].revents == 0) {
            finished.exit = *exit;
            return finished;
        }
        collect(watched[0], finished.output);
        collect(watched[1], finished.errors);
        exit = process.wait({});
    }
    fail("{} did not finish in {:g} s. It printed:\n{}", launch.arguments[0], milliseconds(limit) / 1000,
         finished.errors);
}

} // namespace ghost
