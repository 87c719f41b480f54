#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace ghost::show {

/// A JSON value being edited. It is a view of checked text, and is taken apart only along the paths that are visited,
/// once, so that many operations on one large value cost no more than reading it. Failures throw Error.
class Draft {
public:
    /// The text must outlive the draft, as must that of every value put into it.
    explicit Draft(std::string_view text);
    Draft(Draft&&) noexcept;
    Draft& operator=(Draft&&) noexcept;
    ~Draft();

    bool is_object() const;
    bool is_array() const;
    /// As json::write spells it.
    std::string text() const;

    /// The value at the end of a path of keys and indices.
    Draft& at(std::span<const std::string> path);

    /// Null unless this is an object with that key.
    Draft* member(std::string_view key);
    /// The key must be new. It goes last unless `before` is another member's key.
    void add_member(std::string_view key, std::string_view value, const std::optional<std::string>& before);
    /// Returns the key that came next.
    std::optional<std::string> remove_member(std::string_view key);

    /// Of an array.
    std::size_t length();
    /// Returns the new element's index, which tells where "-" was.
    std::size_t add_element(std::string_view index, std::string_view value);
    void remove_element(std::string_view index);

private:
    struct Parts;

    Parts& parts();
    Draft& child(std::string_view token);
    std::size_t position(std::string_view index, std::size_t count);
    void write(std::string& out) const;

    std::string_view text_;
    std::unique_ptr<Parts> parts_; ///< Once there, they are the value, and the text tells only its kind.
};

} // namespace ghost::show
