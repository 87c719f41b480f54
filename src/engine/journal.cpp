#include "engine/journal.hpp"

#include "base/files.hpp"
#include "base/log.hpp"
#include "engine/journal/writer.hpp"
#include "engine/journaled.hpp"

#include <utility>

namespace ghost::engine {

using namespace std::chrono_literals;

/// The file is rewritten when its patches outgrow both this and the rest of it, so that rewriting costs no more than
/// appending did.
constexpr std::size_t least_to_compact = std::size_t{1} << 20;
constexpr Clock::duration longest_hold = 500ms;
constexpr Clock::duration retry_interval = 1s;

Journal::Journal() = default;
Journal::~Journal() = default;

void Journal::enable(std::function<void()> wake) { writer_ = std::make_unique<journal::Writer>(std::move(wake)); }

void Journal::opened(Journaled& document) {
    if (!writer_) {
        return;
    }
    drop();
    document_ = document.own_file().empty() ? nullptr : &document;
    file_ = real_path(document.own_file());
    find_left();
    if (!left_.empty()) {
        log::warning("{} has unsaved edits from an earlier run; {}_recover {}brings them back", file_.string(),
                     document.noun(), left_.front().interrupted ? "or play --recover " : "");
    }
}

void Journal::patched(std::string_view patch) {
    if (document_ != nullptr) {
        patches_.emplace_back(patch);
        appended_bytes_ += patch.size();
    }
}

void Journal::drop() {
    patches_.clear();
    appended_bytes_ = 0;
    rebased_ = false;
    if (std::exchange(started_, false)) {
        writer_->remove();
    }
}

void Journal::settle() {
    if (document_ == nullptr || !document_->edited()) {
        return drop();
    }
    const bool retry = !error_.empty() && Clock::now() >= retry_at_;
    const bool anew =
        std::exchange(rebased_, false) || retry || appended_bytes_ > std::max(least_to_compact, writer_->start_bytes());
    if (anew || !started_) {
        writer_->start(
            {file_, document_->saved_text(), std::exchange(patches_, {}), anew ? document_->summary() : nullptr});
        started_ = true;
        appended_bytes_ = 0;
        retry_at_ = Clock::now() + retry_interval;
        for (journal::Left& left : left_) {
            left.interrupted = false; // The writer sets them aside.
        }
    } else if (!patches_.empty()) {
        writer_->append(std::exchange(patches_, {}));
    }
}

void Journal::after_writing(std::move_only_function<void()> reply) {
    settle();
    if (held_.empty() && (!writer_ || stalled_ || writer_->done() == writer_->queued())) {
        reply();
    } else {
        held_.emplace_back(writer_->queued(), Clock::now() + longest_hold, std::move(reply));
    }
}

Clock::time_point Journal::poll() {
    if (!writer_) {
        return Clock::time_point::max();
    }
    stalled_ = writer_->done() != writer_->queued() &&
               (stalled_ || (!held_.empty() && Clock::now() >= held_.front().deadline));
    if (stalled_) {
        retry_at_ = Clock::now() + retry_interval; // Or snapshots would queue up.
    }
    settle();
    const std::uint64_t done = writer_->done();
    if (std::string error = writer_->error(); error != error_) {
        error_ = std::move(error);
        if (error_.empty()) {
            log::info("a power cut would lose no edits now");
        } else {
            log::error("a power cut would lose the unsaved edits: {}", error_);
        }
    }
    while (!held_.empty() && (stalled_ || held_.front().until_done <= done)) {
        auto reply = std::move(held_.front().reply);
        held_.pop_front();
        reply();
    }
    return std::min(held_.empty() ? Clock::time_point::max() : held_.front().deadline,
                    error_.empty() || !started_ ? Clock::time_point::max() : retry_at_);
}

void Journal::flush() {
    if (writer_) {
        settle();
        if (started_ && !document_->has_unsaved_edits()) { // They were all undone.
            abandon();
        }
        writer_->wait();
        poll();
    }
}

void Journal::set_aside() {
    if (started_) {
        writer_->set_aside();
        if (error_.empty()) {
            log::warning("{} has unsaved edits; when it next plays, {}_recover brings them back", file_.string(),
                         document_->noun());
        }
    }
}

void Journal::abandon() {
    document_ = nullptr;
    drop();
}

} // namespace ghost::engine
