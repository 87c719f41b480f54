#include "engine/control/replay.hpp"

#include "base/log.hpp"
#include "control/recorder.hpp"
#include "control/service.hpp"
#include "engine/engine.hpp"
#include "engine/literal_edits.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

namespace ghost::engine {
namespace {

using Kind = control::Record::Kind;

/// Takes the next of the fields, between which are NULs.
std::string_view take_field(std::string_view& fields) {
    const std::string_view field = fields.substr(0, fields.find('\0'));
    fields.remove_prefix(std::min(field.size() + 1, fields.size()));
    return field;
}

std::optional<Kind> edit_kind(Message::Kind kind) {
    switch (kind) {
    case Message::Kind::show:
        return Kind::show;
    case Message::Kind::subpatch:
        return Kind::subpatch;
    case Message::Kind::patch:
        return Kind::patch;
    case Message::Kind::relink:
        return Kind::relink;
    default:
        return std::nullopt;
    }
}

} // namespace

bool is_recorded_edit(Message::Kind kind) { return edit_kind(kind).has_value(); }

void record_message(control::Recorder& recorder, std::string_view packed) {
    const Message message = Message::unpack(packed);
    if (const auto kind = edit_kind(message.kind)) {
        recorder.add(*kind, fmt::to_string(fmt::join(message.fields, std::string_view("\0", 1))));
    } else if (message.kind == Message::Kind::new_show && recorder.stop()) {
        log::warning("the recording has ended, since another show was opened");
    }
}

Replay::Replay(const std::filesystem::path& file, bool inputs_only) : reader_(file), inputs_only_(inputs_only) {
    control::RecordingReader survey(file);
    std::uint64_t count = 0;
    while (const std::optional<control::Record> record = survey.next()) {
        if (record->kind != Kind::frame) {
            continue;
        }
        const std::int64_t index = record->clock().index;
        if (index == frames_) {
            ++frames_;
        } else if (index == frames_ - 1 && count != 0) {
            lost_.push_back(count - 1);
        } else {
            break; // Another show has begun.
        }
        ++count;
    }
    std::ranges::reverse(lost_);
    if (frames_ == 0) {
        fail("{} holds no frames", file.string());
    }
}

graph::Frame Replay::next(const Stage& stage) {
    while (std::optional<control::Record> record = reader_.next()) {
        if (record->kind == Kind::engine) {
            edits_.clear();
            edits_taken_ = 0;
        } else if (record->kind == Kind::edited) {
            std::uint64_t count = 0;
            std::from_chars(record->content.data(), record->content.data() + record->content.size(), count);
            take_edits(count, stage);
        } else if (record->kind != Kind::frame) {
            if (!inputs_only_) {
                edits_.push_back(std::move(*record));
            }
        } else if (const std::uint64_t count = frames_read_++; !lost_.empty() && lost_.back() == count) {
            lost_.pop_back();
        } else {
            record->read_events(events_);
            stage.engine.control().set_mode(control::Service::Mode::replay);
            stage.engine.control().deliver(events_);
            return record->clock();
        }
    }
    fail("the recording has only {} frames", frames_);
}

void Replay::take_edits(std::uint64_t count, const Stage& stage) {
    bool linking = false;
    for (; edits_taken_ < count && !edits_.empty(); ++edits_taken_, edits_.pop_front()) {
        linking = take_edit(edits_.front(), stage, linking) || linking;
    }
    if (linking) {
        stage.relink();
    }
}

bool Replay::take_edit(const control::Record& edit, const Stage& stage, bool linking) {
    std::string_view fields = edit.content;
    const std::string_view first = take_field(fields);
    const std::string text(take_field(fields));
    if (edit.kind == Kind::subpatch) {
        stage.library.put(first, fields.empty() ? graph::Library::Content(show::Document::parse(text, first))
                                                : std::unexpected(std::string(fields)));
        return false;
    }
    if (edit.kind == Kind::show) {
        if (!std::exchange(begun_, true) && text != stage.show.text()) {
            log::warning("{} has changed since the recording began, and is replayed as it was; --inputs-only plays it "
                         "as it is",
                         stage.show.file().string());
        }
        stage.show = show::Document::parse(text, stage.show.file());
    }
    if (edit.kind != Kind::patch) {
        return true;
    }
    const show::Change change = show::apply_patch(stage.show, first, {show::PatchKind::replay});
    graph::Evaluator& evaluator = stage.engine.evaluator();
    auto edits = linking || change.settings ? std::nullopt : literal_edits(evaluator.netlist(), stage.show, change);
    if (!edits) {
        return true;
    }
    for (graph::LiteralEdit& literal : *edits) {
        evaluator.apply(std::move(literal));
    }
    return false;
}

} // namespace ghost::engine
