#include "base/log.hpp"
#include "engine/guard/replies.hpp"
#include "engine/outputs/desk.hpp"
#include "engine/session.hpp"
#include "engine/time/commands.hpp"
#include "graph/subpatch.hpp"
#include "video/sequence.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <ranges>

/// What a Session tells about itself: its status, its errors and its events.
namespace ghost::engine {

using Cause = ErrorList::Entry::Cause;

namespace {

/// For the nodes that have no error yet.
void add_missing_files(const graph::Netlist& netlist, std::set<ErrorList::Entry>& entries) {
    for (const graph::Netlist::FileUse& use : netlist.files) {
        const std::string node(netlist.path(use.entry));
        const graph::View paths = netlist.literal(use.value);
        const auto known = entries.lower_bound({node});
        if (paths.count == 0 || paths.string(0).empty() || video::Sequence::is_pattern(paths.string(0)) ||
            netlist.entries[use.entry].type->name.starts_with(graph::subpatch::use) ||
            (known != entries.end() && known->node == node)) {
            continue;
        }
        if (std::error_code why; !std::filesystem::exists(std::filesystem::status(paths.string(0), why))) {
            entries.emplace(node, Cause::running, fmt::format("cannot read {}: {}", paths.string(0), why.message()));
        }
    }
}

} // namespace

void Session::add_event(std::string_view kind, const Json& details) {
    Json event{{"frame", board_.read().timeline.frames_run()}, {"kind", kind}};
    event.update(details);
    const std::string text = to_text(event);
    events_.add(std::string_view(text).substr(1, text.size() - 2));
}

void Session::update_errors(std::optional<std::int64_t> frames_run) {
    const std::int64_t frame = frames_run.value_or(board_.read().timeline.frames_run());
    errors_version_ = files_version();
    const graph::Netlist& netlist = show_->checker().netlist();
    // A held engine has not heard of the latest edits.
    std::erase_if(engine_errors_, [&](const ErrorList::Entry& entry) {
        return !entry.node.empty() && netlist.entry_of(entry.node) == nullptr;
    });
    std::set<ErrorList::Entry> entries = engine_errors_;
    add_missing_files(netlist, entries);
    for (const show::Problem& problem : netlist.problems) {
        if (problem.kind != show::Problem::Kind::warning) {
            entries.emplace(problem.node, Cause::document, problem.text());
        }
    }
    for (const Quarantine::Case& held : quarantine_.cases() | std::views::values) {
        entries.emplace(held.node, Cause::quarantine,
                        fmt::format("quarantined until it is edited or released: {}", held.reason));
    }
    update_warnings();
    const ErrorList::News news = errors_.replace(std::move(entries));
    for (const ErrorList::Entry& entry : news.failed) {
        log::error("{}{}",
                   entry.cause == Cause::document || entry.node.empty() ? "" : fmt::format("node \"{}\": ", entry.node),
                   entry.message);
        add_event(entry.cause == Cause::quarantine ? "node_quarantined" : "node_failed",
                  {{"frame", frame}, {"node", entry.node}, {"message", entry.message}});
    }
    for (const std::string& node : news.recovered) {
        add_event("node_recovered", {{"frame", frame}, {"node", node}});
    }
}

void Session::update_warnings() {
    const auto known = std::exchange(warnings_, {});
    for (const show::Problem& problem : show_->checker().netlist().problems) {
        if (problem.kind == show::Problem::Kind::warning &&
            !known.contains(*warnings_.emplace(problem.node, problem.text()).first)) {
            log::warning("{}", problem.text());
        }
    }
}

std::optional<Reply> Session::status(const Call& call) {
    watchers_[call.id()] = {};
    return has_drawn() ? std::optional(status_reply()) : std::nullopt;
}

Reply Session::status_reply() {
    constexpr std::size_t most_errors = 200;
    constexpr std::size_t longest_text = 1024;
    Json errors = Json::array();
    for (const auto& [file, message] : show_->stale_files() | std::views::take(most_errors)) {
        errors.push_back({{"node", ""}, {"file", file.string()}, {"message", message.substr(0, longest_text)}});
    }
    const std::vector<std::string> venue_errors = outputs_->errors();
    for (const std::string& message : venue_errors | std::views::take(most_errors - errors.size())) {
        errors.push_back({{"node", ""}, {"message", message.substr(0, longest_text)}});
    }
    for (const ErrorList::Entry& entry : errors_.entries() | std::views::take(most_errors - errors.size())) {
        errors.push_back(
            {{"node", entry.node.substr(0, longest_text)}, {"message", entry.message.substr(0, longest_text)}});
    }
    Json warnings = Json::array();
    for (const auto& [node, message] : warnings_ | std::views::take(most_errors / 4)) {
        warnings.push_back({{"node", node.substr(0, longest_text)}, {"message", message.substr(0, longest_text)}});
    }
    Json quarantined = Json::array();
    for (const Quarantine::Case& held : quarantine_.cases() | std::views::values | std::views::take(most_errors)) {
        quarantined.push_back(held.node.substr(0, longest_text));
    }
    const Standing standing = board_.read();
    return {to_text(
        {{"frame", standing.timeline.frames_run()},
         {"frames_drawn", standing.frames_drawn},
         {"paused", standing.paused},
         {"engine_pid", engine_id_},
         {"restarts", restarts_},
         {"safe_image", given_up_},
         {"gpu", {{"name", gpu_}, {"state", gpu_state_}, {"recoveries", recoveries_}}},
         {"guard", guard_status(board_)},
         {"clock", clock_status(standing.timeline)},
         {"show",
          {{"file", show_->document().file().string()}, {"revision", show_->revision()}, {"edited", show_->edited()}}},
         {"journal", journal_.status()},
         {"master", outputs_->master_status()},
         {"venue", outputs_->venue_status()},
         {"errors", std::move(errors)},
         {"error_count", errors_.entries().size() + show_->stale_files().size() + venue_errors.size()},
         {"warnings", std::move(warnings)},
         {"warning_count", warnings_.size()},
         {"quarantined", std::move(quarantined)}})};
}

} // namespace ghost::engine
