#pragma once

#include "show/patch.hpp"

#include <deque>

namespace ghost::show {

/// One client's undo and redo, as inverse patches. Other clients may edit the same document in between.
class History {
public:
    /// Over the budget, the oldest steps are forgotten. The latest is kept whatever its size.
    explicit History(std::size_t budget_bytes = std::size_t{64} << 20) : budget_(budget_bytes) {}

    /// Notes an edit that was just applied. Edits in a row with the same gesture, unless empty, are one step.
    void record(const Change& change, std::string_view gesture = {});

    /// These throw Error, with the document and the history unchanged, if there is no step, if `check` throws, or if
    /// someone else has since changed or removed what the step would put back.
    Change undo(Document& document, const Check& check = {}) { return undo(applier(document, check)); }
    Change redo(Document& document, const Check& check = {}) { return redo(applier(document, check)); }

    /// The same for any other document. The function applies a patch as PatchKind::undo, or throws.
    using Applier = std::function<Change(std::string_view)>;
    Change undo(const Applier& apply) { return take(undo_, redo_, "undo", apply); }
    Change redo(const Applier& apply) { return take(redo_, undo_, "redo", apply); }

    /// Gives up the next undo, so that those behind a refused one can be reached.
    void skip_undo();

    std::size_t undo_steps() const { return undo_.size(); }
    std::size_t redo_steps() const { return redo_.size(); }
    std::size_t bytes() const { return bytes_; }

private:
    using Step = std::vector<std::string>; ///< Inverse patches, to be applied from the last to the first.
    using Steps = std::deque<Step>;

    static Applier applier(Document& document, const Check& check);
    Change take(Steps& from, Steps& to, std::string_view verb, const Applier& apply);
    void push(Step& step, std::string inverse);
    void forget(const Step& step);
    void trim();

    std::size_t budget_;
    std::size_t bytes_ = 0;
    Steps undo_;
    Steps redo_;
    std::string gesture_; ///< Of the latest step, while more can join it.
};

} // namespace ghost::show
