#include "engine/session.hpp"

#include "base/files.hpp"
#include "base/log.hpp"
#include "engine/catalog.hpp"
#include "engine/outputs/desk.hpp"
#include "nodes/scripts/plugins/plugins.hpp"
#include "show/clock_settings.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <ranges>

namespace ghost::engine {

using Kind = Message::Kind;

Session::Session(const std::filesystem::path& file, bool paused, std::optional<std::string> text)
    : show_(std::make_unique<OpenShow>(file, std::move(text), 0, *this)),
      outputs_(std::make_unique<OutputDesk>(*this)) {
    board_.post({.timeline = clock::Timeline(show_->document().settings()), .paused = paused});
    update_errors();
}

Session::~Session() = default;

void Session::engine_started(int process_id, std::function<void(std::string_view)> send) {
    engine_id_ = process_id;
    send_ = std::move(send);
    ++restarts_;
    this->send({Kind::plugins, {nodes::plugins::discovered()}});
    send_quarantine(); // First, or the node would run before it arrived.
    this->send({Kind::pins, {show_->checker().library().declarations().pack()}});
    outputs_->engine_started();
    send_show(Kind::show);
    std::ranges::for_each(orders_.waiting(board_.read().orders), [this](const Message& order) { this->send(order); });
    for (Waiting& waiting : waiting_ | std::views::values) {
        if (!waiting.unsent.empty()) {
            send_(std::exchange(waiting.unsent, {}));
        }
    }
}

void Session::send_quarantine() {
    std::vector<std::string> keys;
    for (const std::uint64_t key : quarantine_.cases() | std::views::keys) {
        keys.push_back(std::to_string(key));
    }
    send({Kind::quarantine, {keys.begin(), keys.end()}});
}

bool Session::blame(std::uint64_t key, std::string_view reason) {
    if (quarantine_.add(show_->checker().netlist(), key, reason) == nullptr) {
        return false;
    }
    for (const std::string& patch : std::exchange(late_patches_, {})) {
        quarantine_.release_edited(late_call_ == board_.pulse().marker.calls ? patch : "[]");
    }
    send_quarantine();
    update_errors();
    return true;
}

void Session::released(const std::vector<std::string>& nodes) {
    if (!nodes.empty()) {
        send_quarantine();
    }
    if (!nodes.empty() || errors_version_ != files_version()) {
        update_errors();
    }
}

Reply Session::release(std::string_view node) {
    const std::vector<std::string> nodes = quarantine_.release(node);
    if (nodes.empty() && !node.empty()) {
        fail("\"{}\" is not quarantined", node);
    }
    released(nodes);
    return {to_text({{"released", nodes}})};
}

std::optional<Reply> Session::set_paused(bool paused) {
    if (send_) {
        return std::nullopt;
    }
    Standing standing = board_.read();
    standing.set_paused(paused);
    board_.post(standing);
    return Reply{standing.json()};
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
        gpu_state_ = "ok";
        engine_ready_ = true;
        given_up_ = false;
    } else if (message.kind == Kind::gpu_state) {
        gpu_state_ = fields.at(0);
        recoveries_ += gpu_state_ == "ok" ? 1 : 0;
        add_event(gpu_state_ == "ok" ? "gpu_recovered" : (gpu_failed() ? "gpu_failed" : "gpu_lost"), Json::object());
    } else if (message.kind == Kind::event) {
        add_event(fields.at(0), Json::parse(fields.at(1)));
    } else if (message.kind == Kind::master) {
        outputs_->master_changed();
    } else if (message.kind == Kind::blame) {
        blame(message.number(0), fields.at(1));
    } else if (message.kind == Kind::pins) {
        show_->declare(fields.at(0));
        released({});
    } else if (message.kind == Kind::files) {
        loaded_files_.assign(fields.begin(), fields.end());
        ++file_lists_;
    } else if (message.kind == Kind::reply) {
        engine_replied(message.number(0),
                       {std::string(fields.at(1)), std::string(fields.at(2)), std::string(fields.at(3))});
    } else if (message.kind == Kind::errors) {
        engine_errors_.clear();
        for (std::size_t field = 1; field + 1 < fields.size(); field += 2) {
            engine_errors_.emplace(std::string(fields[field]), ErrorList::Entry::Cause::running,
                                   std::string(fields[field + 1]));
        }
        update_errors(static_cast<std::int64_t>(message.number(0)));
    }
}

void Session::engine_stopped(std::string_view reason, bool given_up) {
    gpu_state_ = gpu_failed() ? gpu_state_ : "starting";
    given_up_ = given_up;
    send_ = nullptr;
    engine_id_ = 0;
    engine_ready_ = false;
    add_event("engine_restarted", {{"message", reason}});
    for (auto entry = waiting_.begin(); entry != waiting_.end();) {
        if (const auto& [id, waiting] = *entry++; waiting.in_engine) {
            answer(id, {.error = fmt::format("{} before it replied; it is being restarted", reason)});
        }
    }
}

std::vector<std::filesystem::path> Session::files() const {
    const graph::Netlist& netlist = show_->checker().netlist();
    std::set<std::string_view> named(loaded_files_.begin(), loaded_files_.end());
    for (const graph::Netlist::FileUse& use : netlist.files) {
        const graph::View paths = netlist.literal(use.value);
        for (std::size_t index = 0; index < paths.count; ++index) {
            named.insert(paths.string(index));
        }
    }
    const std::filesystem::path safe = safe_image();
    named.insert(safe.native());
    named.erase("");
    std::vector<std::filesystem::path> files(named.begin(), named.end());
    if (const std::string_view ltc = show::ltc_file(show_->document().settings()); !ltc.empty()) {
        files.push_back(std::filesystem::path(netlist.folder) / ltc);
    }
    if (outputs_->layout()) {
        files.push_back(outputs_->venue().own_file());
    }
    files.push_back(std::filesystem::absolute(show_->document().file()));
    return files;
}

std::filesystem::path Session::safe_image() const {
    const std::string& written = show_->document().settings().safe_image;
    return written.empty() ? "" : std::filesystem::path(show_->checker().netlist().folder) / written;
}

void Session::file_changed(const std::filesystem::path& file) {
    safe_image_version_ += file == safe_image() ? 1 : 0;
    show_->file_changed(file);
    outputs_->file_changed(file);
    send({Kind::file, {file.native()}});
    errors_version_ = 0; // It may have been missing.
    released(quarantine_.release_users(show_->checker().netlist(), file.native()));
}

void Session::patched(std::string_view patch, std::string_view client) {
    if (const graph::Marker& marker = board_.pulse().marker; marker.node != 0) {
        if (const std::uint64_t call = marker.calls; std::exchange(late_call_, call) != call) {
            late_patches_.clear();
        }
        late_patches_.emplace_back(patch);
    }
    send_subpatches();
    send({Kind::patch, {patch}});
    journal_.patched(patch);
    std::string members = fmt::format(R"("client":{},"patch":{})", to_text(client), patch);
    std::erase(members, '\n'); // Inside strings it is escaped.
    changes_.add(members);
    released(quarantine_.release_edited(patch));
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
    } else {
        journal_.rebased();
    }
    add_event(kind, details);
    update_errors();
}

void Session::open(const std::filesystem::path& file, std::optional<std::string> text, bool discard) {
    if (!discard && show_->has_unsaved_edits()) {
        fail("the show has unsaved edits; save it, or open with \"discard\"");
    }
    show_ = std::make_unique<OpenShow>(file, std::move(text), show_->revision() + 1, *this);
    journal_.opened(*show_);
    ++file_lists_;
    changes_.skip();
    orders_.clear();
    engine_errors_.clear();
    quarantine_ = {};
    if (!send_) {
        board_.post({.timeline = clock::Timeline(show_->document().settings()), .paused = board_.read().paused});
    }
    send_show(Kind::new_show);
    file_event("opened", file, "");
}

std::optional<Reply> Session::list_pins(std::string_view node) const {
    const graph::NodeType& type = show_->checker().netlist().type_of(node);
    return type.declarer == nullptr ? std::optional(Reply{to_text(describe_types(std::array{&type}))}) : std::nullopt;
}

std::optional<Reply> Session::check_output(std::string_view pin, bool image) const {
    const graph::Netlist& netlist = show_->checker().netlist();
    if (const graph::Netlist::Entry* entry = netlist.entry_of(pin);
        !image && entry != nullptr && entry->type != nullptr && entry->type->declarer != nullptr &&
        entry->type->declarer->has_outputs) {
        return std::nullopt; // The engine may know of an output that has not been heard of here.
    }
    const graph::Type type = netlist.values[netlist.find_output(pin)].type;
    if (image ? type != graph::Type::image : graph::is_handle(type)) {
        fail("\"{}\" is of type {}; use {}", pin, graph::name(type), image ? "pin_get" : "screenshot");
    }
    return std::nullopt;
}

} // namespace ghost::engine
