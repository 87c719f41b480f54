#include "engine/outputs/open_venue.hpp"

#include "base/files.hpp"
#include "output/venue_text.hpp"
#include "show/json_text.hpp"
#include "show/plain_patch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace ghost::engine {
namespace {

using output::one_line;
using show::PatchKind;

std::string becoming(std::string_view value) {
    return fmt::format(R"([{{"op": "replace", "path": "", "value": {}}}])", value);
}

} // namespace

OpenVenue::OpenVenue(const std::filesystem::path& file, bool create, std::int64_t revision,
                     std::function<void(std::string_view)> changed)
    : file_(std::filesystem::absolute(file)), changed_(std::move(changed)),
      saved_text_(create && !std::filesystem::exists(file) ? std::string(output::blank_venue)
                                                           : read_file(file, output::most::file_bytes)),
      venue_(std::make_shared<output::Venue>(output::parse_venue(saved_text_, file.native()))), revision_(revision),
      saved_revision_(revision) {
    text_ = one_line(saved_text_);
}

bool OpenVenue::has_unsaved_edits() const { return edited() && !show::json::equal(one_line(saved_text_), text_); }

show::History& OpenVenue::history(std::string_view client) {
    constexpr std::size_t most_clients = 64;
    if (histories_.size() == most_clients && !histories_.contains(client)) {
        histories_.erase(
            std::ranges::min_element(histories_, {}, [](const auto& entry) { return entry.second.first; }));
    }
    auto& [used, history] = histories_[std::string(client)];
    used = revision_;
    return history;
}

show::Change OpenVenue::apply(std::string_view patch, PatchKind kind) {
    std::string text = text_;
    show::Change change = show::patch_json(text, patch, kind);
    if (text == text_) {
        return {"[]", "[]"};
    }
    venue_ = std::make_shared<output::Venue>(output::parse_venue(text, "", show::Origin::patch));
    text_ = std::move(text);
    ++revision_;
    changed_(change.patch);
    return change;
}

void OpenVenue::patch(std::string_view client, std::string_view patch, std::string_view gesture) {
    const show::Change change = apply(patch, PatchKind::edit);
    history(client).record(change, gesture);
}

void OpenVenue::undo(std::string_view client, bool skip) {
    if (skip) {
        history(client).skip_undo();
    } else {
        history(client).undo([this](std::string_view patch) { return apply(patch, PatchKind::undo); });
    }
}

void OpenVenue::redo(std::string_view client) {
    history(client).redo([this](std::string_view patch) { return apply(patch, PatchKind::undo); });
}

std::string OpenVenue::read() const {
    std::string text = read_file(file_, output::most::file_bytes);
    output::parse_venue(text, file_.native());
    return text;
}

void OpenVenue::matches_file(std::string text) {
    saved_text_ = std::move(text);
    saved_revision_ = revision_;
    stale_.clear();
}

void OpenVenue::save(bool overwrite) {
    if (std::error_code unknown; !overwrite && std::filesystem::exists(file_, unknown)) {
        if (file_changed(); !stale_.empty()) {
            fail("not saved, because the file has changes that the venue has not taken in: {}\nSave with \"overwrite\" "
                 "to lose them.",
                 stale_);
        }
    }
    std::string text = output::saved_form(text_);
    if (text.size() > output::most::file_bytes) {
        fail("cannot write {}: it would be over the limit of {} MiB", file_.string(), output::most::file_bytes >> 20);
    }
    write_file(file_, text, Durability::power_cut);
    matches_file(std::move(text));
}

void OpenVenue::revert(std::string_view client, bool discard) {
    if (!discard && has_unsaved_edits()) {
        fail("the venue has unsaved edits; save it, or reload with \"discard\"");
    }
    std::string text = read();
    patch(client, becoming(one_line(text)), "");
    matches_file(std::move(text));
}

std::string_view OpenVenue::file_changed() {
    std::string_view failure = "reload_failed";
    try {
        std::string text = read();
        if (text == saved_text_) {
            return std::exchange(stale_, {}).empty() ? "" : "reloaded";
        }
        const std::string theirs = one_line(text);
        std::string merged = theirs;
        failure = "conflict";
        try {
            merged = has_unsaved_edits() ? output::merge(one_line(saved_text_), text_, theirs) : theirs;
        } catch (const Error& both) {
            fail("{} changed on disk at {}, where the venue has an unsaved edit; venue_reload with \"discard\" takes "
                 "the file's version, and venue_save with \"overwrite\" keeps the venue's",
                 file_.string(), both.what());
        }
        apply(becoming(merged), PatchKind::replay);
        matches_file(std::move(text));
        saved_revision_ -= show::json::equal(merged, theirs) ? 0 : 1;
        return "reloaded";
    } catch (const Error& error) {
        return std::exchange(stale_, error.what()) != error.what() ? failure : "";
    }
}

Journaled::Summary OpenVenue::summary() const {
    return [text = text_](const std::string&) { return becoming(text); };
}

void OpenVenue::take_in_edits(std::string_view client, std::string_view base, std::span<const std::string_view> patches,
                              std::string& theirs) {
    output::parse_venue(std::string(base), file_.native());
    std::string edited = one_line(base);
    for (const std::string_view each : patches) {
        show::patch_json(edited, each, PatchKind::replay);
    }
    theirs = output::saved_form(edited);
    std::string merged;
    try {
        merged = output::merge(one_line(base), edited, text_);
    } catch (const Error& both) {
        fail("it edits {}, which has changed since", both.what());
    }
    patch(client, becoming(merged), "");
}

} // namespace ghost::engine
