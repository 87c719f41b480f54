#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>

namespace ghost::engine {

/// A document whose unsaved edits a Journal can keep.
class Journaled {
public:
    virtual ~Journaled() = default;

    /// What messages call it, and what the names of its commands start with.
    virtual std::string_view noun() const = 0;
    /// Empty if it has none.
    virtual std::filesystem::path own_file() const = 0;
    /// As last read or written.
    virtual const std::string& saved_text() const = 0;
    virtual std::int64_t revision() const = 0;
    /// Whether there have been edits since the file last matched, even if they were undone.
    virtual bool edited() const = 0;
    /// Whether the document differs from what was last read or saved. This compares the two.
    virtual bool has_unsaved_edits() const = 0;

    /// Gives, on any thread, the one patch that leads from the saved text to the document as it is now.
    using Summary = std::function<std::string(std::string saved_text)>;
    virtual Summary summary() const = 0;

    /// Takes in, as one edit of this client's, what the patches did to an earlier saved text. If that is refused, it
    /// throws Error and leaves what they made in `theirs`.
    virtual void take_in_edits(std::string_view client, std::string_view base,
                               std::span<const std::string_view> patches, std::string& theirs) = 0;
};

} // namespace ghost::engine
