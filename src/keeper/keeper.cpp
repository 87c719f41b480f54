#include "keeper/keeper.hpp"

#include "base/files.hpp"
#include "base/log.hpp"
#include "control/memo.hpp"
#include "engine/control/replay.hpp"
#include "engine/still.hpp"

#include <fmt/format.h>
#include <poll.h>

#include <algorithm>
#include <future>

namespace ghost::keeper {

using engine::Message;
using namespace std::chrono_literals;

constexpr std::string_view has_ended = "the show has ended";

Keeper::Keeper(Options options)
    : options_(std::move(options)), session_(options_.show, options_.paused, options_.text),
      first_size_(options_.size.value_or(session_.show().document().settings().size)) {
    control::Memo(session_.board().memory(engine::Board::Part::control)).isolated() = options_.isolated;
    session_.outputs().wake_through([this] { inbox_.wake(); });
    if (!options_.venue.empty()) {
        session_.outputs().open(options_.venue, false, false);
    }
}

void Keeper::keep_journal(bool recover) {
    session_.journal().enable([this] { inbox_.wake(); });
    session_.journal().opened(session_.show());
    session_.outputs().keep_journal(recover);
    if (recover) {
        session_.journal().resume();
        first_size_ = options_.size.value_or(session_.show().document().settings().size);
    }
}

void Keeper::set_journal_aside() {
    session_.journal().set_aside();
    session_.outputs().journal().set_aside();
}

Clock::time_point Keeper::presented_at() { return engine::Still::presented_at(still()); }

void Keeper::place(engine::Placement placement) {
    inbox_.post([this, placement = std::move(placement)] mutable { session_.outputs().place(std::move(placement)); });
}

Condition Keeper::condition(bool ending) {
    const engine::OutputDesk& outputs = session_.outputs();
    const output::Master asked = master();
    return {.drawing = session_.engine_ready() && !session_.gpu_failed(),
            .given_up = session_.given_up(),
            .gpu_failed = session_.gpu_failed(),
            .ending = ending,
            .blackout = asked.blackout,
            .safe = asked.safe,
            .fader = outputs.master().manual.read().master.fader,
            .canvas = options_.size.value_or(session_.show().document().settings().size),
            .safe_image = outputs.safe_image(),
            .venue = outputs.layout()};
}

Clock::time_point Keeper::tell_observers(bool ending) {
    Clock::time_point next = Clock::time_point::max();
    for (const Observer& observer : observers_) {
        next = std::min(next, observer(condition(ending)));
    }
    return next;
}

engine::RequestId Keeper::call(engine::Request request) {
    const engine::RequestId id = ++last_id_;
    std::unique_lock lock(ended_mutex_);
    if (ended_) {
        lock.unlock();
        request.done({.error = std::string(has_ended)});
    } else {
        inbox_.post([this, id, request = std::move(request)] mutable { session_.call(id, std::move(request)); });
    }
    return id;
}

engine::Reply Keeper::ask(engine::Request request) {
    const auto reply = std::make_shared<std::promise<engine::Reply>>();
    request.done = [reply](engine::Reply made) { reply->set_value(std::move(made)); };
    call(std::move(request));
    return reply->get_future().get();
}

void Keeper::cancel(engine::RequestId id) {
    inbox_.post([this, id] { session_.cancel(id); });
}

void Keeper::forget(std::string client) {
    inbox_.post([this, client = std::move(client)] { session_.show().forget(client); });
}

void Keeper::repaint() {
    inbox_.post([this] { session_.send({Message::Kind::repaint}); });
}

void Keeper::quit() {
    quitting_ = true;
    inbox_.wake();
}

void Keeper::run(std::uint32_t window) {
    window_ = window;
    std::exception_ptr failure;
    try {
        play();
    } catch (...) {
        failure = std::current_exception();
    }
    {
        const std::scoped_lock lock(ended_mutex_);
        ended_ = true;
    }
    tell_observers(true);
    inbox_.run();
    const std::optional<engine::Reply> screenshot = std::move(last_screenshot_);
    session_.fail_requests(has_ended);
    if (engine_) { // Given a moment, it saves its caches.
        const std::unique_ptr<Process> process = std::move(engine_->process);
        engine_.reset();
        process->wait(Clock::now() + 1s);
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
    if (!options_.screenshot.empty()) {
        if (!screenshot || !screenshot->error.empty()) {
            fail("cannot take the screenshot: {}", screenshot ? screenshot->error : "the engine does not answer");
        }
        write_file(options_.screenshot, screenshot->png, Durability::crash);
    }
}

void Keeper::play() {
    if (!options_.record.empty()) {
        recorder_.emplace(options_.record, session_.board().memory(engine::Board::Part::tape));
    }
    while (!ending_by_ || (!last_screenshot_ && Clock::now() < *ending_by_)) {
        if (!engine_ && Clock::now() >= restart_at_) {
            start_engine();
        }
        const Clock::time_point next_request = session_.attend();
        if (watched_version_ != session_.files_version()) {
            watched_version_ = session_.files_version();
            watcher_.watch(session_.files());
            session_.send({Message::Kind::watching});
        }
        std::array<pollfd, 4> watched{{{inbox_.descriptor(), POLLIN}, {watcher_.descriptor(), POLLIN}, {-1}, {-1}}};
        if (engine_) {
            watched[2] = {engine_->channel.closed() ? -1 : engine_->channel.descriptor(), engine_->channel.events()};
            watched[3] = {engine_->process->exit_descriptor(), POLLIN};
        }
        poll_until(watched,
                   std::min({next_request, engine_ ? watch_engine() : restart_at_,
                             tell_observers(ending_by_.has_value()), ending_by_.value_or(Clock::time_point::max())}));
        if (std::ranges::any_of(watched, &pollfd::revents)) {
            last_word_ = Clock::now();
        }
        if (watched[2].revents != 0 || watched[3].revents != 0) {
            hear_engine();
        }
        if (watched[1].revents != 0) {
            for (const std::filesystem::path& file : watcher_.take_changes()) {
                session_.file_changed(file);
            }
        }
        if (watched[0].revents != 0) {
            inbox_.run();
        }
        if ((quitting_ || session_.quitting()) && !ending_by_) {
            begin_ending();
        }
    }
}

void Keeper::begin_ending() {
    ending_by_ = Clock::now();
    if (!options_.screenshot.empty()) {
        *ending_by_ += 60s;
        session_.send({Message::Kind::stop});
        session_.call(++last_id_, {.command = "screenshot",
                                   .done = [this](engine::Reply reply) { last_screenshot_ = std::move(reply); }});
    }
}

void Keeper::start_engine() {
    engine::Pulse& pulse = session_.board().pulse();
    pulse.marker.leave();
    pulse.turns = 0;
    pulse.waits = 0;
    auto [ours, theirs] = make_socket_pair();
    Launch launch{.arguments = {"/proc/self/exe", "engine", "--window", std::to_string(window_), "--gpu", options_.gpu},
                  .output = STDERR_FILENO, // Ours may carry MCP.
                  .descriptors = session_.board().descriptors()};
    launch.descriptors.insert(launch.descriptors.begin(), theirs.get());
    if (options_.size) {
        launch.arguments.append_range(
            std::array<std::string, 2>{"--size", fmt::format("{}x{}", options_.size->width, options_.size->height)});
    }
    if (options_.frames) {
        launch.arguments.append_range(std::array<std::string, 2>{"--frames", std::to_string(*options_.frames)});
    }
    engine_ = std::make_unique<EngineProcess>(std::make_unique<Process>(launch), Channel(std::move(ours)));
    if (recorder_) {
        recorder_->add(control::Record::Kind::engine, "");
    }
    session_.engine_started(engine_->process->id(), [this](std::string_view bytes) {
        if (recorder_) {
            engine::record_message(*recorder_, bytes);
        }
        if (engine_) {
            engine_->channel.send(bytes);
        }
    });
}

void Keeper::hear_engine() {
    EngineProcess& engine = *engine_;
    const std::optional<Exit> exit = engine.process->wait({}); // First, so that all that it said is read.
    engine.channel.flush();
    while (const auto bytes = engine.channel.receive()) {
        const Message message = Message::unpack(*bytes);
        if (message.kind == Message::Kind::finished) {
            session_.quit();
        } else if (message.kind == Message::Kind::fatal) {
            engine.last_words = message.fields.at(0);
        } else {
            session_.receive(message);
        }
    }
    if (session_.engine_ready() && !engine.ready_at) {
        engine.ready_at = Clock::now();
    }
    if (exit) {
        bury_engine(*exit);
    }
}

Clock::time_point Keeper::watch_engine() {
    EngineProcess& engine = *engine_;
    const engine::Pulse& pulse = session_.board().pulse();
    const engine::Standing standing = session_.board().read();
    const Clock::time_point now = Clock::now();
    const bool playing =
        !standing.paused && standing.timeline.frames_run() < options_.frames.value_or(INT64_MAX) && !ending_by_;
    const bool starting = !session_.engine_ready();
    const Watchdog::Signs signs{.progress = pulse.turns + pulse.marker.calls,
                                .in_node = pulse.marker.node != 0 && pulse.waits == 0, // A pipeline may take long.
                                .stopped = engine.process->stopped(),
                                .owing = starting || pulse.turns % 2 == 1,
                                .patient = starting || pulse.waits != 0,
                                .on_cpu = pulse.on_cpu};
    if (auto hang = engine.hang ? std::nullopt : engine.watchdog.check(signs, now)) {
        engine.hang = std::move(hang);
        engine.process->kill();
    }
    // A held engine that has been left alone cannot hang, so nothing wakes for it.
    return playing || engine.watchdog.suspicious() || now - last_word_ < 3 * Watchdog::interval
               ? now + Watchdog::interval
               : Clock::time_point::max();
}

void Keeper::bury_engine(const Exit& exit) {
    EngineProcess dead = std::move(*engine_);
    if (exit.signal != SIGKILL) {
        dead.hang.reset(); // It was already dying.
    }
    engine_.reset();
    if (!dead.last_words.empty() && !session_.has_drawn()) {
        throw Error(dead.last_words);
    }
    const std::string what =
        dead.hang ? *dead.hang : (dead.last_words.empty() ? exit.describe() : "failed: " + dead.last_words);
    // The node that ran when someone killed or stopped the engine is not at fault, unless the next engine is killed in
    // it before it can draw: then the system is short of memory because of it.
    const std::uint64_t node = session_.board().pulse().marker.node;
    const bool again = std::exchange(last_running_, node) == node && !dead.ready_at;
    const bool own_fault =
        dead.hang ? *dead.hang == "hung" : again || (exit.signal != SIGKILL && exit.signal != SIGHUP);
    const bool explained = own_fault && session_.blame(node, fmt::format("the engine {} while this node ran", what));
    restart_at_ = Clock::now() +
                  back_off_.after_failure(dead.ready_at ? Clock::now() - *dead.ready_at : Clock::duration{}, explained);
    log::error("the engine {}; starting another", what);
    session_.engine_stopped("the engine " + what, back_off_.given_up());
}

} // namespace ghost::keeper
