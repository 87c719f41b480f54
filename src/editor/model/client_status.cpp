#include "editor/model/client.hpp"

#include <fmt/format.h>

#include <algorithm>

/// How a Client follows the show's health.
namespace ghost::editor {

using namespace std::chrono_literals;

Clock::time_point Client::attend() {
    link_.deliver();
    const Clock::time_point now = Clock::now();
    changes_ += std::erase_if(notices, [&](const Notice& notice) { return notice.until <= now; });
    if (now >= compare_due_) { // Undoing may have led back to what was saved.
        compare_due_ = Clock::time_point::max();
        link_.call("show_info", R"({"compare":true})", [this](const Reply& reply) {
            if (const Value info{reply.json}; reply.error.empty() && !info["edited"].flag()) {
                clean_revision_ = info["revision"].number();
                take_info(info);
            }
        });
    }
    if (!asking_status_ && now >= status_due_) {
        ask_status();
    }
    Clock::time_point next = std::min(compare_due_, asking_status_ ? Clock::time_point::max() : status_due_);
    for (const Notice& notice : notices) {
        next = std::min(next, notice.until);
    }
    return next;
}

void Client::expect_change() {
    status_due_ = std::min(status_due_, Clock::now() + 100ms);
    ++epoch_;
    touch();
}

void Client::ask_status() {
    asking_status_ = true;
    status_due_ = Clock::now() + (paused_ ? 1000ms : 500ms);
    link_.call("show_info", "{}", [this](const Reply& reply) {
        if (reply.error.empty()) {
            take_info({reply.json});
        }
    });
    link_.call("status", "{}", [this](const Reply& reply) {
        asking_status_ = false;
        if (reply.error.empty() && reply.json != status_) {
            take_status(reply.json);
        }
    });
}

void Client::take_status(const std::string& json) {
    status_ = json;
    const bool was_paused = std::exchange(paused_, status()["paused"].flag());
    epoch_ += paused_ || was_paused ? 1 : 0;
    faults_.clear();
    for (const bool is_warning : {false, true}) {
        for (const Value fault : status()[is_warning ? "warnings" : "errors"].items()) {
            faults_.push_back({fault["node"].string(), fault["message"].string(), is_warning});
        }
    }
    conflict = conflict && std::ranges::any_of(status()["errors"].items(), [](Value error) { return !!error["file"]; });
    touch();
}

const Fault* Client::fault_of(std::string_view node) const {
    const std::string& prefix = levels_.back()->prefix;
    for (const Fault& fault : faults_) {
        if (fault.node.starts_with(prefix)) {
            const std::string_view rest = std::string_view(fault.node).substr(prefix.size());
            if (rest.starts_with(node) && (rest.size() == node.size() || rest[node.size()] == '/')) {
                return &fault;
            }
        }
    }
    return nullptr;
}

void Client::follow_events(double cursor, bool quiet) {
    link_.call("events", fmt::format(R"({{"after":{},"wait_ms":{}}})", spell(cursor), quiet ? 0 : 3'600'000),
               [this, quiet](const Reply& reply) {
                   if (!reply.error.empty()) {
                       return;
                   }
                   const std::vector<Value> events = Value{reply.json}["events"].items();
                   follow_events(Value{reply.json}["cursor"].number(), quiet && !events.empty());
                   const std::uint64_t reloads = heard("reloaded");
                   for (const Value event : events) {
                       conflict |= event["kind"].string() == "conflict";
                       if (!quiet) {
                           take_event(event);
                       }
                   }
                   if (heard("reloaded") != reloads) {
                       reread_subpatches();
                   }
               });
}

void Client::take_event(Value event) {
    const std::string kind = event["kind"].string();
    ++heard_[kind];
    ++epoch_;
    status_due_ = std::min(status_due_, Clock::now() + 20ms);
    if (kind == "engine_restarted") {
        notify(fmt::format("{}; another takes over", event["message"].string()), true);
    } else if (kind == "gpu_recovered") {
        notify("The GPU was lost, and has been recovered");
    }
}

std::uint64_t Client::heard(std::string_view kind) const {
    const auto found = heard_.find(kind);
    return found == heard_.end() ? 0 : found->second;
}

void Client::notify(std::string text, bool bad) {
    constexpr std::size_t most_notices = 4;
    constexpr std::size_t longest = 600;
    if (text.size() > longest) {
        text.replace(longest, std::string::npos, "…");
    }
    // A message that starts with a path keeps its spelling.
    if (const std::size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz");
        end != 0 && end != std::string::npos && text[end] == ' ') {
        text[0] = static_cast<char>(text[0] - 'a' + 'A');
    }
    std::erase_if(notices, [&](const Notice& notice) { return notice.text == text; });
    notices.push_back({std::move(text), bad, Clock::now() + (bad ? 7s : 3s)});
    if (notices.size() > most_notices) {
        notices.erase(notices.begin());
    }
    touch();
}

} // namespace ghost::editor
