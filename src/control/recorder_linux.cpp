#include "base/error.hpp"
#include "base/log.hpp"
#include "base/time.hpp"
#include "control/recorder.hpp"

#include <fcntl.h>

#include <cerrno>

namespace ghost::control {

using namespace std::chrono_literals;

Recorder::Recorder(const std::filesystem::path& file, SharedMemory& tape)
    : path_(file), file_(open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)), tape_(tape) {
    if (!file_) {
        fail_errno("cannot record to {}", file.string());
    }
    tape_.set_state(Tape::State::on);
    thread_ = std::jthread(&Recorder::run, this);
}

Recorder::~Recorder() { stop(); }

void Recorder::add(Record::Kind kind, std::string_view content) {
    const std::scoped_lock lock(mutex_);
    if (!stopped_) {
        tape_.take(unwritten_);
        Record::write(unwritten_, kind, content);
    }
}

bool Recorder::stop() {
    std::unique_lock lock(mutex_);
    if (std::exchange(stopped_, true)) {
        return false;
    }
    tape_.set_state(Tape::State::off);
    tape_.take(unwritten_);
    lock.unlock();
    stopping_.notify_one();
    return true;
}

void Recorder::run() try {
    std::string bytes;
    Clock::time_point synced = Clock::now();
    for (bool last = false; !last;) {
        {
            std::unique_lock lock(mutex_);
            last = stopping_.wait_for(lock, 50ms, [this] { return stopped_; }) || tape_.state() != Tape::State::on;
            if (!stopped_) {
                tape_.take(unwritten_);
            }
            bytes.clear();
            bytes.swap(unwritten_);
        }
        for (std::string_view left = bytes; !left.empty();) {
            const ssize_t written = write(file_.get(), left.data(), left.size());
            if (written < 0 && errno != EINTR) {
                fail_errno("cannot write {}", path_.string());
            }
            left.remove_prefix(std::max<ssize_t>(written, 0));
        }
        if (last || (!bytes.empty() && Clock::now() > synced + 5s)) {
            fdatasync(file_.get());
            synced = Clock::now();
        }
    }
    if (tape_.state() == Tape::State::overrun) {
        fail("the disk of {} is over 64 MiB behind", path_.string());
    }
} catch (const Error& error) {
    log::error("the recording has ended, and the show goes on: {}", error.what());
    const std::scoped_lock lock(mutex_);
    stopped_ = true;
    tape_.set_state(Tape::State::failed);
}

} // namespace ghost::control
