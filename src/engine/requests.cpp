#include "engine/outputs/desk.hpp"
#include "engine/session.hpp"

#include <algorithm>

/// How a Session takes requests, and sees that each gets one reply.
namespace ghost::engine {

using Kind = Message::Kind;

void Session::call(RequestId id, Request request) {
    waiting_[id].done = std::move(request.done);
    try {
        if (const std::optional<Call> call = turnstile_.admit(Call(id, std::move(request)))) {
            run(*call);
        }
    } catch (const std::exception& error) {
        answer(id, {.error = error.what()});
    }
}

void Session::run(const Call& call) try {
    const Command& command = call.command();
    if (auto reply = command.in_keeper == nullptr ? std::nullopt : command.in_keeper(*this, call)) {
        answer(call.id(), std::move(*reply));
    } else if (command.in_engine != nullptr) {
        if (!send_ && given_up_) {
            fail("no engine will run; the keeper goes on trying");
        }
        std::string message = Message{Kind::call,
                                      {std::to_string(call.id()), command.name, call.request().arguments,
                                       std::to_string(call.request().most_png_bytes)}}
                                  .pack();
        Waiting& waiting = waiting_.at(call.id());
        waiting.in_engine = true;
        if (command.after_engine != nullptr) {
            waiting.call = call;
        }
        if (send_) {
            send_(message);
        } else {
            waiting.unsent = std::move(message);
        }
    }
} catch (const std::exception& error) {
    answer(call.id(), {.error = error.what()});
}

void Session::engine_replied(RequestId id, Reply reply) try {
    if (const auto waiting = waiting_.find(id); waiting != waiting_.end() && reply.error.empty()) {
        if (const std::optional<Call> call = std::move(waiting->second.call)) {
            reply = call->command().after_engine(*this, *call, reply);
        }
    }
    answer(id, std::move(reply));
} catch (const std::exception& error) {
    answer(id, {.error = error.what()});
}

void Session::answer(RequestId id, Reply reply) {
    constexpr std::size_t longest_error = 64 << 10;
    turnstile_.finish(id);
    watchers_.erase(id);
    if (auto waiting = waiting_.extract(id)) {
        reply.error.resize(std::min(reply.error.size(), longest_error));
        journal_.after_writing([this, done = std::move(waiting.mapped().done), reply = std::move(reply)] mutable {
            outputs_->journal().after_writing(
                [done = std::move(done), reply = std::move(reply)] mutable { done(std::move(reply)); });
        });
    }
}

void Session::cancel(RequestId id) {
    turnstile_.finish(id);
    watchers_.erase(id);
    if (const auto waiting = waiting_.extract(id); waiting && waiting.mapped().in_engine) {
        send({Kind::cancel, {std::to_string(id)}});
    }
}

std::optional<Reply> Session::follow(const Feed& feed, const Call& call) {
    const std::int64_t after = call.integer("after").value_or(0);
    const std::chrono::milliseconds patience(call.integer("wait_ms").value_or(0));
    if (patience.count() == 0) {
        return Reply{feed.reply(after)};
    }
    watchers_[call.id()] = {&feed, after, Clock::now() + patience};
    return std::nullopt;
}

Clock::time_point Session::attend() {
    while (const std::optional<Call> call = turnstile_.next()) {
        if (waiting_.contains(call->id())) {
            run(*call);
        } else {
            turnstile_.finish(call->id()); // It was cancelled in the queue.
        }
    }
    Clock::time_point next = Clock::time_point::max();
    for (auto entry = watchers_.begin(); entry != watchers_.end();) {
        const auto [id, watcher] = *entry++;
        if (watcher.feed == nullptr ? has_drawn() || restarts_ > 0
                                    : watcher.feed->latest() != watcher.after || Clock::now() >= watcher.deadline) {
            answer(id, watcher.feed == nullptr ? status_reply() : Reply{watcher.feed->reply(watcher.after)});
        } else {
            next = std::min(next, watcher.deadline);
        }
    }
    return std::min({next, journal_.poll(), outputs_->attend()});
}

void Session::fail_requests(std::string_view reason) {
    while (!waiting_.empty()) {
        answer(waiting_.begin()->first, {.error = std::string(reason)});
    }
    journal_.flush();
    outputs_->journal().flush();
}

} // namespace ghost::engine
