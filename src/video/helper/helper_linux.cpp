#include "base/files.hpp"
#include "base/process.hpp"
#include "video/helper/handover_linux.hpp"
#include "video/helper/helper.hpp"

#include <sys/mman.h>

#include <mutex>

namespace ghost::video {
namespace {

/// Hands a job to the process that forks, which is started when it is first needed, and again if it has gone.
Descriptor start(Job job, int memory, std::string_view subject) {
    static std::mutex mutex;
    static Descriptor door;
    static std::optional<Process> forker;
    auto [ours, theirs] = make_socket_pair();
    const std::scoped_lock lock(mutex);
    if (!Handover(job, theirs.get(), memory).send(door.get())) {
        auto [near, far] = make_socket_pair();
        forker.emplace(Launch{.arguments = {Helper::program(subject)}, .output = -1, .descriptors = {far.get()}});
        door = std::move(near);
        if (!Handover(job, theirs.get(), memory).send(door.get())) {
            fail_errno("{}: cannot reach ghostlight-video", subject);
        }
    }
    return std::move(ours);
}

Descriptor make_memory() {
    Descriptor memory(memfd_create("video", MFD_CLOEXEC));
    if (!memory) {
        fail_errno("cannot make shared memory");
    }
    return memory;
}

} // namespace

std::filesystem::path Helper::program(std::string_view subject) {
    std::filesystem::path file = program_file().parent_path().parent_path() / "bin" / "ghostlight-video";
    if (!std::filesystem::exists(file)) {
        fail("{}: this package of Ghostlight has no video, and reads only PNG, JPEG and Radiance pictures", subject);
    }
    return file;
}

Helper::Helper(Job job, std::string subject, std::string_view request)
    : subject_(std::move(subject)), memory_(make_memory()), channel_(start(job, memory_.get(), subject_)) {
    channel_.send(request);
}

std::optional<std::string_view> Helper::receive(Clock::time_point deadline) {
    const std::optional<std::string_view> reply = channel_.receive(deadline);
    if (channel_.closed()) {
        fail("{}: FFmpeg crashed on it, or was killed", subject_);
    }
    if (reply && !reply->starts_with(good)) {
        fail("{}: {}", subject_, reply->substr(1));
    }
    return reply.transform([](std::string_view bytes) { return bytes.substr(1); });
}

std::string_view Helper::await(Clock::duration limit) {
    if (const std::optional<std::string_view> reply = receive(Clock::now() + limit)) {
        return *reply;
    }
    fail("{}: FFmpeg has not answered in {:g} s", subject_, milliseconds(limit) / 1000);
}

} // namespace ghost::video
