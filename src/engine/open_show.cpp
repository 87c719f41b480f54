#include "engine/open_show.hpp"

#include "base/files.hpp"
#include "base/limits.hpp"
#include "engine/overlap.hpp"
#include "show/json_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

namespace ghost::engine {
namespace {

bool is_empty(std::string_view patch) { return !patch.contains('{'); }

/// What a file stands for that is empty when it is opened. One that is emptied later is broken.
constexpr std::string_view blank_show = R"({"ghostlight": 1, "nodes": {}})";

std::string read_show(const std::filesystem::path& file, bool may_be_blank) {
    std::string text = read_file(file, limits::show_bytes);
    return may_be_blank && text.find_first_not_of(show::json::spaces) == std::string::npos ? std::string(blank_show)
                                                                                           : text;
}

class Conflict : public Error {
public:
    using Error::Error;
};

} // namespace

OpenShow::OpenShow(const std::filesystem::path& file, std::optional<std::string> text, std::int64_t revision,
                   Listener& listener)
    : listener_(listener), has_file_(!text), saved_text_(text ? std::move(*text) : read_show(file, true)),
      document_(show::Document::parse(saved_text_, file)), checker_(document_), revision_(revision),
      saved_revision_(revision) {}

bool OpenShow::has_unsaved_edits() const {
    return edited() && !is_empty(show::diff(show::Document::parse(saved_text_, document_.file()), document_));
}

Journaled::Summary OpenShow::summary() const {
    return [now = document_](std::string saved) {
        return show::diff(show::Document::parse(std::move(saved), now.file()), now);
    };
}

void OpenShow::take_in_edits(std::string_view client, std::string_view base, std::span<const std::string_view> patches,
                             std::string& theirs) {
    const show::Document before = show::Document::parse(std::string(base), document_.file());
    show::Document after = before;
    try {
        for (const std::string_view each : patches) {
            show::apply_patch(after, each, {show::PatchKind::replay});
        }
        if (!is_empty(show::diff(document_, after))) { // Otherwise they were saved after all.
            const std::string edits = show::diff(before, after);
            if (const auto both = overlap(edits, show::diff(before, document_))) {
                fail("it edits {}, which has changed since", *both);
            }
            patch(client, edits, "");
        }
    } catch (const Error&) {
        theirs = after.text();
        throw;
    }
}

show::History& OpenShow::history(std::string_view client) {
    constexpr std::size_t most_clients = 64;
    const auto found =
        std::ranges::find(histories_, client, [](const auto& entry) -> std::string_view { return entry.first; });
    if (found != histories_.end()) {
        histories_.splice(histories_.begin(), histories_, found);
    } else {
        histories_.emplace_front(client, show::History());
        histories_.resize(std::min(histories_.size(), most_clients));
    }
    return histories_.front().second;
}

void OpenShow::forget(std::string_view client) {
    histories_.remove_if([&](const auto& entry) { return entry.first == client; });
}

show::Check OpenShow::check() {
    return [this](const show::Change& change) { checker_.follow(document_, change); };
}

void OpenShow::publish(std::string_view patch, std::string_view client) {
    if (!is_empty(patch)) {
        ++revision_;
        std::erase_if(stale_files_, [this](const auto& stale) {
            return !checker_.library().files().contains(stale.first) && stale.first != real_path(document_.file());
        });
        listener_.patched(patch, client);
    }
}

void OpenShow::patch(std::string_view client, std::string_view patch, std::string_view gesture) {
    const show::Change change = show::apply_patch(document_, patch, {.check = check()});
    if (!is_empty(change.patch)) {
        history(client).record(change, gesture);
    }
    publish(change.patch, client);
    retry_stale_files(); // The edit may have been one side of a conflict.
}

void OpenShow::undo(std::string_view client, bool skip) {
    if (skip) {
        history(client).skip_undo();
    } else {
        // Undoing a repair may bring back an error that the show was opened with, but no other.
        publish(history(client)
                    .undo(document_, [this](const show::Change& change) { checker_.follow(document_, change, true); })
                    .patch,
                client);
    }
}

void OpenShow::redo(std::string_view client) { publish(history(client).redo(document_, check()).patch, client); }

std::string OpenShow::read_text() const {
    return !has_file_ ? saved_text_ : read_show(document_.file(), saved_text_ == blank_show);
}

void OpenShow::save(bool overwrite) {
    const std::filesystem::path& file = document_.file();
    if (!has_file_) {
        fail("the show was opened from text, and has no file to save to");
    }
    if (std::error_code unknown; !overwrite && std::filesystem::exists(file, unknown)) {
        file_changed(file);
        if (const auto stale = stale_files_.find(real_path(file)); stale != stale_files_.end()) {
            fail("not saved, because the file has changes that the show has not taken in: {}\nSave with \"overwrite\" "
                 "to lose them.",
                 stale->second);
        }
    }
    std::string text = document_.text();
    write_file(file, text, Durability::power_cut);
    saved_text_ = std::move(text);
    saved_revision_ = revision_;
    stale_files_.erase(real_path(file));
    listener_.file_event("saved", file, "");
}

void OpenShow::revert(std::string_view client, bool discard) {
    if (!discard && has_unsaved_edits()) {
        fail("the show has unsaved edits; save it, or reload with \"discard\"");
    }
    std::string text = read_text();
    patch(client, show::diff(document_, show::Document::parse(text, document_.file())), "");
    saved_text_ = std::move(text);
    saved_revision_ = revision_;
    stale_files_.erase(real_path(document_.file()));
    listener_.file_event("reloaded", document_.file(), "");
}

void OpenShow::file_changed(const std::filesystem::path& file) {
    const std::filesystem::path real = real_path(file);
    if (real != real_path(document_.file()) && !checker_.library().files().contains(real)) {
        return;
    }
    try {
        take_in({real});
    } catch (const Error& error) {
        if (std::exchange(stale_files_[real], error.what()) != error.what()) {
            listener_.file_event(dynamic_cast<const Conflict*>(&error) != nullptr ? "conflict" : "reload_failed", real,
                                 error.what());
        }
        if (stale_files_.size() == 1) {
            return;
        }
    }
    retry_stale_files();
}

void OpenShow::retry_stale_files() try {
    take_in({std::from_range, stale_files_ | std::views::keys});
} catch (const Error&) { // NOLINT(bugprone-empty-catch): each is listed with its own reason already
}

void OpenShow::take_in(const std::vector<std::filesystem::path>& files) {
    std::vector<std::filesystem::path> subpatches = files;
    const bool with_show = std::erase(subpatches, real_path(document_.file())) != 0;
    bool changed = !subpatches.empty();
    checker_.reread(subpatches);
    try {
        changed = (with_show && take_in_show()) || changed;
        if (checker_.rereading()) {
            checker_.follow(document_);
        }
    } catch (const Error&) {
        checker_.reread({});
        throw;
    }
    if (!subpatches.empty()) {
        listener_.subpatch_changed();
    }
    for (const std::filesystem::path& file : files) {
        if (stale_files_.erase(file) != 0 || changed) {
            listener_.file_event("reloaded", std::ranges::contains(subpatches, file) ? file : document_.file(), "");
        }
    }
}

bool OpenShow::take_in_show() {
    std::string text = read_text();
    if (text == saved_text_) {
        return false;
    }
    show::Document disk = show::Document::parse(text, document_.file());
    const std::string to_disk = show::diff(document_, disk);
    if (is_empty(to_disk) || !has_unsaved_edits()) {
        checker_.follow(disk);
        document_ = std::move(disk); // With the file's own lines and spellings.
        publish(to_disk, "");
        saved_revision_ = revision_;
    } else {
        const show::Document base = show::Document::parse(saved_text_, document_.file());
        const std::string theirs = show::diff(base, disk);
        if (const auto both = overlap(show::diff(base, document_), theirs)) {
            throw Conflict(fmt::format(
                "{} changed on disk at {}, where the show has an unsaved edit; show_reload with \"discard\" takes the "
                "file's version, and show_save with \"overwrite\" keeps the show's",
                document_.file().string(), *both));
        }
        publish(show::apply_patch(document_, theirs, {.check = check()}).patch, "");
    }
    saved_text_ = std::move(text);
    return true;
}

} // namespace ghost::engine
