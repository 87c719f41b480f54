#include "editor/model/client.hpp"

#include <fmt/format.h>

/// How a Client edits, and takes its edits back in the order in which they were made, whatever they were made to.
namespace ghost::editor {
namespace {

std::string replacing(const std::filesystem::path& file, std::string_view text, std::string_view hash) {
    return fmt::format(R"({{"file":{},"text":{},"replaces":{}}})", quote(file.native()), quote(text), quote(hash));
}

} // namespace

bool Client::may_edit() {
    if (locked) {
        notify("The editor is locked for the show. Ctrl+L unlocks it");
    }
    return !locked;
}

void Client::record(Step step) {
    constexpr std::size_t most_bytes = std::size_t{64} << 20;
    undone_.clear();
    undo_is_blocked = false;
    if (!step.gesture.empty() && !done_.empty() && done_.back().gesture == step.gesture && done_.back().of == step.of &&
        done_.back().after.hash == step.before.hash) {
        done_.back().after = std::move(step.after);
        return;
    }
    done_.push_back(std::move(step));
    std::size_t bytes = 0;
    for (auto kept = done_.rbegin(); kept != done_.rend(); ++kept) {
        if (bytes += sizeof(Step) + kept->before.text.size() + kept->after.text.size(); bytes > most_bytes) {
            done_.erase(done_.begin(), kept.base());
            break;
        }
    }
}

std::string Client::write(const std::filesystem::path& file, const Version& before, std::string text,
                          std::string_view gesture) {
    std::string hash = Value{ask("file_write", replacing(file, text, before.hash))}["hash"].string();
    record({Step::Of::file, std::string(gesture), file, before, {std::move(text), hash}});
    expect_change();
    return hash;
}

void Client::edit_subpatch(Level& level, const Patch& patch, std::string_view gesture) {
    show::Document edited = level.graph.document;
    const show::Change change = show::apply_patch(edited, patch.text());
    const std::string before = ask("file_read", fmt::format(R"({{"file":{}}})", quote(edited.file().native())));
    level.hash = write(edited.file(), {Value{before}["text"].string(), level.hash}, edited.text(), gesture);
    level.graph.document = std::move(edited);
    level.graph.follow({&change.patch, 1}, change.structure, typer(level));
}

bool Client::edit(Level& level, const Patch& patch, std::string_view gesture) try {
    if (patch.empty() || !may_edit()) {
        return false;
    }
    if (&level != levels_.front().get()) {
        edit_subpatch(level, patch, gesture);
    } else if (const std::string reply =
                   ask("show_patch", fmt::format(R"({{"patch":{},"gesture":{}}})", patch.text(), quote(gesture)));
               Value{reply}["revision"].number() != revision_) {
        record({Step::Of::show, std::string(gesture)});
    }
    catch_up();
    return true;
} catch (const Error& error) {
    notify(error.what(), true);
    return false;
}

bool Client::edit_venue(const Patch& patch, std::string_view gesture) {
    const bool made =
        !patch.empty() && may_edit() &&
        command("venue_patch", fmt::format(R"({{"patch":{},"gesture":{}}})", patch.text(), quote(gesture)));
    if (made) {
        record({Step::Of::venue, std::string(gesture)});
    }
    return made;
}

bool Client::travel(bool forward) try {
    if (!may_edit()) {
        return false;
    }
    std::deque<Step>& from = forward ? undone_ : done_;
    Step step = from.empty() ? Step{Step::Of::show} : from.back(); // The host may know of earlier ones.
    if (step.of == Step::Of::file) {
        ask("file_write",
            replacing(step.file, (forward ? step.after : step.before).text, (forward ? step.before : step.after).hash));
        notify(fmt::format("{} the edit to {}", forward ? "Redid" : "Undid", step.file.filename().string()));
        ++files_restored_;
        reread_subpatches();
    } else {
        ask(std::string(step.of == Step::Of::venue ? "venue_" : "") + (forward ? "redo" : "undo"));
        compare_due_ = Clock::now() + std::chrono::milliseconds(150);
    }
    if (!from.empty()) {
        from.pop_back();
    }
    step.gesture.clear();
    (forward ? done_ : undone_).push_back(std::move(step));
    expect_change();
    catch_up();
    return true;
} catch (const Error& error) {
    const bool is_empty = std::string_view(error.what()).starts_with("there is nothing");
    if (std::deque<Step>& from = forward ? undone_ : done_; is_empty && !from.empty()) {
        from.pop_back(); // The host has forgotten it.
    }
    undo_is_blocked = !forward && !is_empty;
    notify(error.what(), !is_empty);
    return false;
}

void Client::skip_undo() {
    if (done_.empty() || done_.back().of == Step::Of::show) {
        command("undo", R"({"skip":true})");
    }
    if (!done_.empty()) {
        done_.pop_back();
    }
    undo_is_blocked = false;
}

} // namespace ghost::editor
