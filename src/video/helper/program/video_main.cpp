// Forks a process for each job that comes down the descriptor that it was passed. See video/helper/protocol.hpp.
#include "base/process.hpp"
#include "video/helper/handover_linux.hpp"
#include "video/helper/program/ffmpeg.hpp"
#include "video/helper/program/jobs.hpp"

#include <malloc.h>
#include <sys/resource.h>

namespace ghost::video {
namespace {

[[noreturn]] void work(Job job, Descriptor socket, Descriptor memory) {
    constexpr std::array servers{serve_probe, serve_still, serve_clip, serve_live, serve_sound, serve_encode};
    constexpr std::array names{"video-probe", "video-still", "video-clip", "video-live", "video-sound", "video-encode"};
    pthread_setname_np(pthread_self(), names.at(std::to_underlying(job)));
    // Frames come first, and decoding before encoding.
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + (job == Job::encode ? 6 : 3));
    Client client(std::move(socket), std::move(memory));
    if (job != Job::encode) { // That has a file to finish. Any other must end even if FFmpeg has hung.
        std::thread([&client] {
            wait_for(client.socket(), POLLRDHUP, Clock::time_point::max());
            std::_Exit(0);
        }).detach();
    }
    try {
        servers.at(std::to_underlying(job))(client, std::string(client.receive().value_or("")));
    } catch (const std::exception& error) {
        client.reply(error.what(), bad);
    }
    std::_Exit(0);
}

} // namespace
} // namespace ghost::video

int main() {
    using namespace ghost;
    // A terminal's Ctrl-C is for the show, whose end then ends each job in good order.
    for (const int ignored : {SIGCHLD, SIGINT, SIGTERM, SIGPIPE, SIGXFSZ}) {
        std::signal(ignored, SIG_IGN);
    }
    const rlimit no_core{1, 1};
    setrlimit(RLIMIT_CORE, &no_core);
    // A packet may be megabytes, which would otherwise be fresh pages each time.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);  // NOLINT(concurrency-mt-unsafe): there is one thread
    mallopt(M_TRIM_THRESHOLD, 128 << 20); // NOLINT(concurrency-mt-unsafe)
    av_log_set_level(AV_LOG_QUIET);
    while (true) {
        video::Handover handover;
        if (!handover.receive(first_passed_descriptor)) {
            return 0;
        }
        Descriptor socket(handover.descriptors()[0]);
        Descriptor memory(handover.descriptors()[1]);
        if (socket && memory && fork() == 0) {
            close(first_passed_descriptor);
            video::work(handover.job(), std::move(socket), std::move(memory));
        }
    }
}
