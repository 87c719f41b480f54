#include "show/plain_patch.hpp"

#include "show/editor.hpp"

#include <algorithm>

namespace ghost::show {

Change patch_json(std::string& value, std::string_view patch, PatchKind kind) {
    const std::vector<Operation> operations = read_operations(patch, "patch");
    NodeTable no_nodes;
    Editor editor(no_nodes, value, true);
    for (std::size_t number = 1; const Operation& operation : operations) {
        try {
            editor.run(operation, number, kind == PatchKind::undo);
        } catch (const Error& error) {
            if (kind == PatchKind::undo) {
                fail(R"("{}" cannot be put back: {})", operation.path, error.what());
            }
            fail(R"(operation {} ({} "{}"): {})", number, operation.name(), operation.path, error.what());
        }
        ++number;
    }
    std::ranges::reverse(editor.inverses());
    Change change{write_operations(editor.done()), write_operations(editor.inverses())};
    if (const std::optional<Draft>& root = editor.root().draft) {
        value = root->text();
    }
    return change;
}

} // namespace ghost::show
