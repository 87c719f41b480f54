#include "engine/session.hpp"

#include "base/files.hpp"
#include "base/log.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace ghost::engine {

using Kind = Message::Kind;

Session::Session(const std::filesystem::path& file, bool paused) : show_(new OpenShow(file, 0, *this)) {
    board_.post({.timeline = Timeline(show_->document().settings()), .paused = paused});
    for (const show::Problem& problem : show_->checker().netlist().problems) {
        if (problem.kind == show::Problem::Kind::warning) {
            log::warning("{}", problem.text());
        }
    }
    update_errors();
}

void Session::call(RequestId id, Request request) {
    waiting_[id].done = std::move(request.done);
    try {
        const Call call(id, std::move(request));
        const Command& command = call.command();
        if (auto reply = command.in_keeper == nullptr ? std::nullopt : command.in_keeper(*this, call)) {
            answer(id, std::move(*reply));
        } else if (command.in_engine != nullptr && !send_) {
            fail("the engine is being restarted");
        } else if (command.in_engine != nullptr) {
            send({Kind::call,
                  {std::to_string(id), command.name, call.request().arguments,
                   std::to_string(call.request().most_png_bytes)}});
        }
    } catch (const std::exception& error) {
        answer(id, {.error = error.what()});
    }
}

void Session::answer(RequestId id, Reply reply) {
    constexpr std::size_t longest_error = 64 << 10;
    if (auto waiting = waiting_.extract(id)) {
        reply.error.resize(std::min(reply.error.size(), longest_error));
        waiting.mapped().done(std::move(reply));
    }
}

void Session::cancel(RequestId id) {
    if (const auto waiting = waiting_.extract(id); waiting && waiting.mapped().what == Waiting::For::engine) {
        send({Kind::cancel, {std::to_string(id)}});
    }
}

Clock::time_point Session::expire() {
    Clock::time_point next = Clock::time_point::max();
    for (auto entry = waiting_.begin(); entry != waiting_.end();) {
        const auto& [id, waiting] = *entry++;
        if (waiting.what == Waiting::For::first_picture && (has_drawn() || restarts_ > 0)) {
            answer(id, status_reply());
        } else if (waiting.what == Waiting::For::feed &&
                   (waiting.feed->latest() != waiting.after || Clock::now() >= waiting.deadline)) {
            answer(id, {waiting.feed->reply(waiting.after)});
        } else {
            next = std::min(next, waiting.deadline);
        }
    }
    return next;
}

void Session::fail_requests(std::string_view reason) {
    while (!waiting_.empty()) {
        answer(waiting_.begin()->first, {.error = std::string(reason)});
    }
}

void Session::engine_started(int process_id, std::function<void(std::string_view)> send) {
    engine_id_ = process_id;
    send_ = std::move(send);
    ++restarts_;
    send_show(Kind::show);
}

void Session::send(const Message& message) const {
    if (send_) {
        send_(message.pack());
    }
}

void Session::send_show(Message::Kind kind) {
    subpatches_sent_ = 0;
    send_subpatches();
    send({kind, {show_->document().file().native(), show_->document().text()}});
}

void Session::send_subpatches() {
    const std::uint64_t sent = subpatches_sent_;
    for (const auto& [path, file] : show_->checker().library().files()) {
        if (file.serial > sent) {
            const auto& content = file.content;
            send({Kind::subpatch,
                  {(content ? content->file() : path).native(), content ? content->text() : "",
                   content ? "" : content.error()}});
            subpatches_sent_ = std::max(subpatches_sent_, file.serial);
        }
    }
}

void Session::receive(const Message& message) {
    const auto& fields = message.fields;
    if (message.kind == Kind::ready) {
        gpu_ = fields.at(0);
        engine_ready_ = true;
    } else if (message.kind == Kind::reply) {
        answer(message.number(0), {std::string(fields.at(1)), std::string(fields.at(2)), std::string(fields.at(3))});
    } else if (message.kind == Kind::errors) {
        engine_errors_.clear();
        for (std::size_t field = 0; field + 1 < fields.size(); field += 2) {
            engine_errors_.emplace(fields[field], fields[field + 1]);
        }
        errors_version_ = 0;
        update_errors();
    }
}

void Session::engine_stopped(std::string_view reason) {
    send_ = nullptr;
    engine_id_ = 0;
    engine_ready_ = false;
    add_event("engine_restarted", {{"message", reason}});
    for (auto entry = waiting_.begin(); entry != waiting_.end();) {
        if (const auto& [id, waiting] = *entry++; waiting.what == Waiting::For::engine) {
            answer(id, {.error = fmt::format("{} before it replied; it is being restarted", reason)});
        }
    }
}

std::vector<std::filesystem::path> Session::files() const {
    const graph::Netlist& netlist = show_->checker().netlist();
    std::set<std::string_view> named;
    for (const graph::Netlist::FileUse& use : netlist.files) {
        const graph::View paths = netlist.literal(use.value);
        for (std::size_t index = 0; index < paths.count; ++index) {
            named.insert(paths.string(index));
        }
    }
    named.erase("");
    std::vector<std::filesystem::path> files(named.begin(), named.end());
    files.push_back(std::filesystem::absolute(show_->document().file()));
    return files;
}

void Session::file_changed(const std::filesystem::path& file) {
    show_->file_changed(file);
    send({Kind::file, {file.native()}});
}

void Session::patched(std::string_view patch, std::string_view client) {
    send_subpatches();
    send({Kind::patch, {patch}});
    std::string members = fmt::format(R"("client":{},"patch":{})", to_text(client), patch);
    std::erase(members, '\n'); // Inside strings it is escaped.
    changes_.add(members);
    update_errors();
}

void Session::subpatch_changed() {
    send_subpatches();
    send({Kind::relink});
    update_errors();
}

void Session::file_event(std::string_view kind, const std::filesystem::path& file, std::string_view message) {
    Json details{{"file", file.string()}};
    if (!message.empty()) {
        log::error("the show plays on as it was: {}", message);
        details["message"] = message;
    }
    add_event(kind, details);
    update_errors();
}

void Session::open(const std::filesystem::path& file, bool discard) {
    if (!discard && show_->has_unsaved_edits()) {
        fail("the show has unsaved edits; save it, or open with \"discard\"");
    }
    show_.reset(new OpenShow(file, show_->revision() + 1, *this));
    ++openings_;
    changes_.skip();
    engine_errors_.clear();
    errors_.clear();
    if (!send_) {
        board_.post({.timeline = Timeline(show_->document().settings()), .paused = board_.read().paused});
    }
    send_show(Kind::new_show);
    file_event("opened", file, "");
}

std::optional<Reply> Session::check_output(std::string_view pin, bool image) const {
    const graph::Netlist& netlist = show_->checker().netlist();
    const graph::Type type = netlist.values[netlist.find_output(pin)].type;
    if (image ? type != graph::Type::image : graph::is_handle(type)) {
        fail("\"{}\" is of type {}; use {}", pin, graph::name(type), image ? "pin_get" : "screenshot");
    }
    return std::nullopt;
}

std::optional<Reply> Session::follow(const Feed& feed, const Call& call) {
    Waiting& waiting = waiting_[call.id()];
    waiting.what = Waiting::For::feed;
    waiting.feed = &feed;
    waiting.after = call.integer("after").value_or(0);
    waiting.deadline = Clock::now() + std::chrono::milliseconds(call.integer("wait_ms").value_or(0));
    return call.integer("wait_ms").value_or(0) == 0 ? std::optional(Reply{feed.reply(waiting.after)}) : std::nullopt;
}

void Session::add_event(std::string_view kind, const Json& details) {
    Json event{{"frame", board_.read().timeline.frames_run()}, {"kind", kind}};
    event.update(details);
    const std::string text = to_text(event);
    events_.add(std::string_view(text).substr(1, text.size() - 2));
}

void Session::update_errors() {
    if (std::exchange(errors_version_, files_version()) == files_version()) {
        return;
    }
    Errors errors = engine_errors_;
    for (const show::Problem& problem : show_->checker().netlist().problems) {
        if (problem.kind != show::Problem::Kind::warning) {
            errors.emplace(problem.node, problem.text());
        }
    }
    const auto failing = [](const Errors& among, const std::string& node) {
        const auto found = among.lower_bound({node, ""});
        return found != among.end() && found->first == node;
    };
    for (const auto& error : errors) {
        const bool running = engine_errors_.contains(error);
        // A running node's message may differ on every frame.
        if (running ? !failing(errors_, error.first) : !errors_.contains(error)) {
            log::error("{}{}", running ? fmt::format("node \"{}\": ", error.first) : "", error.second);
            add_event("node_failed", {{"node", error.first}, {"message", error.second}});
        }
    }
    for (const std::string* last = nullptr; const auto& [node, message] : errors_) {
        if (!failing(errors, node) && (last == nullptr || *last != node)) {
            add_event("node_recovered", {{"node", node}});
        }
        last = &node;
    }
    errors_ = std::move(errors);
}

std::optional<Reply> Session::status(const Call& call) {
    waiting_[call.id()].what = Waiting::For::first_picture;
    return has_drawn() ? std::optional(status_reply()) : std::nullopt;
}

Reply Session::status_reply() const {
    constexpr std::size_t most_errors = 200;
    constexpr std::size_t longest_text = 4096;
    Json errors = Json::array();
    for (const auto& [file, message] : show_->stale_files() | std::views::take(most_errors)) {
        errors.push_back({{"node", ""}, {"file", file.string()}, {"message", message.substr(0, longest_text)}});
    }
    for (const auto& [node, message] : errors_ | std::views::take(most_errors - errors.size())) {
        errors.push_back({{"node", node.substr(0, longest_text)}, {"message", message.substr(0, longest_text)}});
    }
    const Standing standing = board_.read();
    const graph::Frame& frame = standing.timeline.frame();
    return {to_text(
        {{"frame", standing.timeline.frames_run()},
         {"frames_drawn", standing.frames_drawn},
         {"paused", standing.paused},
         {"engine_pid", engine_id_},
         {"restarts", restarts_},
         {"gpu", {{"name", gpu_}, {"state", engine_ready_ ? "ok" : "starting"}}},
         {"clock",
          {{"seconds", frame.seconds},
           {"tempo", frame.tempo},
           {"beat", frame.beat},
           {"phase", frame.beat - std::floor(frame.beat)},
           {"source", "system"},
           {"timecode", nullptr}}},
         {"show",
          {{"file", show_->document().file().string()}, {"revision", show_->revision()}, {"edited", show_->edited()}}},
         {"errors", std::move(errors)},
         {"error_count", errors_.size() + show_->stale_files().size()}})};
}

} // namespace ghost::engine
