#pragma once

#include "show/document.hpp"

#include <functional>
#include <vector>

namespace ghost::show {

/// What a patch did. With no values and neither flag, it touched only keys that Ghostlight does not read.
struct Change {
    /// An input that went from one literal to another, or from or to not being set.
    struct Value {
        std::string node;
        std::string input;
        bool operator==(const Value&) const = default;
    };

    std::string patch;   ///< The same change in strict RFC 6902, for whoever holds a copy of the document.
    std::string inverse; ///< Takes it back, to the same saved bytes. Also strict.
    std::vector<Value> values;
    bool structure = false; ///< Nodes came, went or moved, or a type, a wire or the show's output changed.
    bool settings = false;
};

/// The caller's own check. It runs on the changed document, and refuses by throwing.
using Check = std::function<void(const Change&)>;

enum class PatchKind : std::uint8_t {
    edit,   ///< May not add an error to the document's problems.
    replay, ///< Leads to a state that is accepted already: a Change's patch or inverse, or a diff to a reloaded file.
    undo,   ///< A replay of an inverse that is refused if what it would overwrite has changed since.
};

struct PatchOptions {
    PatchKind kind = PatchKind::edit;
    Check check;
    std::string file = "patch"; ///< What messages call the patch's text.
};

/// Applies a JSON Patch (RFC 6902) whole, or throws and leaves the document as it was: Unreadable if the text is no
/// patch, Error if it is refused. The cost is that of the nodes that it touches.
Change apply_patch(Document& document, std::string_view patch, const PatchOptions& options = {});

/// The JSON at a JSON Pointer (RFC 6901), on one line. Throws Error if there is none.
std::string value_at(const Document& document, std::string_view pointer);

/// A patch that turns `a` into `b`, one operation to a line. Spelling and order are no difference.
std::string diff(const Document& a, const Document& b);

} // namespace ghost::show
