#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace ghost {

/// Finds the name that a mistyped one was most likely meant to be.
class Nearest {
public:
    explicit Nearest(std::string_view typed);

    /// The name must outlive this object.
    void offer(std::string_view name);

    /// `; did you mean "name"?` to end a message with, or nothing when no name is close.
    std::string hint() const;

private:
    std::string_view typed_;
    std::string_view best_;
    std::size_t distance_; ///< What a name has to beat.
};

} // namespace ghost
