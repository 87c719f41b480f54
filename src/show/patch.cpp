#include "show/patch.hpp"

#include "base/limits.hpp"
#include "show/editor.hpp"
#include "show/json_text.hpp"
#include "show/reader.hpp"
#include "show/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace ghost::show {
namespace {

using Problems = std::span<const Problem>;

Problems problems_of(const Entry* entry) {
    return entry != nullptr && entry->problems != nullptr ? Problems(*entry->problems) : Problems();
}

/// Whether a path takes in every node at once.
bool spans_nodes(std::string_view path) { return path.empty() || path == "/nodes"; }

bool needs_whole(const Operation& operation) {
    return spans_nodes(operation.path) || (operation.has_from() && spans_nodes(operation.from));
}

std::string whole_value(const Document& document) {
    std::string text = document.text();
    text.pop_back(); // The last line's end.
    return text;
}

/// One patch on its way into a document: run the operations, read what they wrote, and sum it up.
class Transaction {
public:
    Transaction(Document& document, std::vector<Operation> operations, PatchKind kind)
        : operations_(std::move(operations)), kind_(kind), whole_(std::ranges::any_of(operations_, needs_whole)),
          whole_text_(whole_ ? whole_value(document) : ""), contents_(document.own_contents()), head_(contents_.head),
          problems_(contents_.problems), editor_(contents_.nodes, whole_ ? whole_text_ : head_->text, whole_) {}

    Change apply() {
        for (std::size_t number = 1; number <= operations_.size(); ++number) {
            blame(number, [&] { editor_.run(operations_[number - 1], number, kind_ == PatchKind::undo); });
        }
        if (const Editor::Touched& root = editor_.root(); root.writer != 0 && root.draft) {
            blame(root.writer, [&] { read_root(root.draft->text()); });
        }
        for (const auto& touched : editor_.touched()) {
            if (const std::size_t writer = touched.second.writer; writer != 0) {
                blame(writer, [&] { read_touched(touched.first, touched.second); });
            }
        }
        if (contents_.head->text.size() + contents_.nodes.bytes() > limits::show_bytes) {
            fail("the patch would take the show over the limit of {} MiB", limits::show_bytes >> 20);
        }
        change_.structure |= editor_.moved_nodes();
        change_.patch = write_operations(editor_.done());
        std::ranges::reverse(editor_.inverses());
        change_.inverse = write_operations(editor_.inverses());
        return std::move(change_);
    }

    void roll_back(Document& document) {
        Contents& contents = document.own_contents(); // The caller's check may have taken a snapshot.
        if (replaced_) {
            contents = std::move(*replaced_);
        }
        editor_.roll_back(contents.nodes);
        contents.head = head_;
        contents.problems = problems_;
    }

private:
    /// Runs `work`, and puts its failure down to an operation.
    template <typename Work>
    void blame(std::size_t number, Work work) {
        try {
            work();
        } catch (const Error& error) {
            const Operation& operation = operations_[number - 1];
            if (kind_ == PatchKind::undo) {
                fail(R"("{}" cannot be put back: {})", operation.path, error.what());
            }
            fail(R"(operation {} ({} {}"{}"): {})", number, operation.name(),
                 !operation.has_from() ? "" : fmt::format(R"("{}" to )", operation.from), operation.path, error.what());
        }
    }

    void read_root(std::string text) {
        Contents read = read_show(std::move(text), "", Origin::patch);
        check_problems(head_->problems, read.head->problems);
        summarise(*head_, *read.head, change_);
        if (!whole_) {
            contents_.head = read.head;
            return;
        }
        const NodeTable& old = contents_.nodes;
        change_.structure |= old.size() != read.nodes.size();
        for (std::size_t index = 0; index < read.nodes.size(); ++index) {
            const auto old_index = old.find(read.nodes[index].node.name);
            change_.structure |= old_index != index;
            compare(old_index ? &old[*old_index] : nullptr, read.nodes[index]);
        }
        replaced_ = std::exchange(contents_, std::move(read));
    }

    void read_touched(const std::string& name, const Editor::Touched& node) {
        const Entry* before = node.before ? &*node.before : nullptr;
        if (!node.draft) {
            return check_problems(problems_of(before), {});
        }
        Entry after = read_node(name, node.draft->text(), before != nullptr ? before->node.line : 0);
        compare(before, after);
        contents_.nodes.exchange(index_of(contents_.nodes, name), std::move(after));
    }

    void compare(const Entry* before, const Entry& after) {
        check_problems(problems_of(before), problems_of(&after));
        if (before != nullptr && before->text != after.text) {
            summarise(*before, after, change_);
        }
    }

    void check_problems(Problems before, Problems after) {
        for (const Problem& problem : after) {
            const auto same = [&](const Problem& old) {
                return old.pin == problem.pin && old.message == problem.message;
            };
            if (kind_ == PatchKind::edit && problem.kind == Problem::Kind::error &&
                std::ranges::none_of(before, same)) {
                fail("{}", Problem{.node = problem.node, .pin = problem.pin, .message = problem.message}.text());
            }
        }
        if (!before.empty() || !after.empty()) {
            contents_.problems = std::make_shared<ProblemList>();
        }
    }

    std::vector<Operation> operations_;
    PatchKind kind_;
    bool whole_; ///< An operation takes in every node, so the show is edited as one value and read afresh.
    std::string whole_text_;
    Contents& contents_;
    std::shared_ptr<const Head> head_;
    std::shared_ptr<ProblemList> problems_;
    std::optional<Contents> replaced_;
    Editor editor_;
    Change change_;
};

} // namespace

Change apply_patch(Document& document, std::string_view patch, const PatchOptions& options) {
    if (options.kind == PatchKind::edit && patch.size() > limits::show_bytes) {
        fail("{} is over the limit of {} MiB", options.file, limits::show_bytes >> 20);
    }
    Transaction transaction(document, read_operations(patch, options.file), options.kind);
    try {
        Change change = transaction.apply();
        if (options.check) {
            options.check(change);
        }
        return change;
    } catch (...) {
        transaction.roll_back(document);
        throw;
    }
}

std::string value_at(const Document& document, std::string_view pointer) {
    try {
        const Pointer path = read_pointer(pointer);
        const Contents& contents = document.contents();
        if (spans_nodes(pointer)) {
            return Draft(whole_value(document)).at(path).text();
        }
        if (path[0] == "nodes") {
            return Draft(contents.nodes[index_of(contents.nodes, path[1])].text).at(std::span(path).subspan(2)).text();
        }
        return Draft(contents.head->text).at(path).text();
    } catch (const Error& error) {
        fail(R"("{}": {})", pointer, error.what());
    }
}

} // namespace ghost::show
