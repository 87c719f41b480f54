#include "show/history.hpp"

#include "show/operation.hpp"

#include <algorithm>
#include <ranges>

namespace ghost::show {
namespace {

constexpr std::string_view no_change = "[]";

/// With what it takes to hold it.
std::size_t cost(const std::string& inverse) { return inverse.size() + 96; }

/// One inverse for two edits in a row, if the later only sets again what the earlier set. So a drag takes the room of
/// one edit, however long it lasts.
std::optional<std::string> merge(std::string_view earlier, std::string_view later) {
    auto merged = read_operations(earlier, "");
    const auto added = read_operations(later, "");
    const auto continues = [](const Operation& first, const Operation& second) {
        return first.kind != Operation::Kind::add && second.kind == Operation::Kind::replace &&
               first.path == second.path && first.expect == fingerprint(second.value);
    };
    if (!std::ranges::equal(merged | std::views::take(added.size()), added, continues)) {
        return std::nullopt;
    }
    for (std::size_t index = 0; index < added.size(); ++index) {
        merged[index].expect = added[index].expect;
    }
    return write_operations(merged);
}

} // namespace

void History::record(const Change& change, std::string_view gesture) {
    if (change.inverse == no_change) {
        return;
    }
    std::ranges::for_each(redo_, [&](const Step& step) { forget(step); });
    redo_.clear();
    if (gesture.empty() || gesture != gesture_) {
        undo_.emplace_back();
        gesture_ = gesture;
    }
    Step& step = undo_.back();
    const auto merged = step.empty() ? std::nullopt : merge(step.back(), change.inverse);
    if (merged) {
        bytes_ -= cost(step.back());
        step.pop_back();
    }
    push(step, merged.value_or(change.inverse));
    trim();
}

void History::skip_undo() {
    if (undo_.empty()) {
        fail("there is nothing to undo");
    }
    forget(undo_.back());
    undo_.pop_back();
    gesture_.clear();
}

History::Applier History::applier(Document& document, const Check& check) {
    return
        [&](std::string_view patch) { return apply_patch(document, patch, {.kind = PatchKind::undo, .check = check}); };
}

Change History::take(Steps& from, Steps& to, std::string_view verb, const Applier& apply) {
    if (from.empty()) {
        fail("there is nothing to {}", verb);
    }
    std::string patch;
    for (const std::string& inverse : std::views::reverse(from.back())) {
        if (inverse != no_change) {
            patch.append(patch.empty() ? "" : ",").append(inverse, 1, inverse.size() - 2);
        }
    }
    Change change = apply('[' + patch + ']');
    forget(from.back());
    from.pop_back();
    push(to.emplace_back(), change.inverse);
    gesture_.clear();
    trim();
    return change;
}

void History::push(Step& step, std::string inverse) { bytes_ += cost(step.emplace_back(std::move(inverse))); }

void History::forget(const Step& step) {
    for (const std::string& inverse : step) {
        bytes_ -= cost(inverse);
    }
}

/// The steps furthest from the present go first, and the nearest in each direction stay.
void History::trim() {
    for (Steps* steps : {&undo_, &redo_}) {
        while (bytes_ > budget_ && steps->size() > 1) {
            forget(steps->front());
            steps->pop_front();
        }
    }
}

} // namespace ghost::show
