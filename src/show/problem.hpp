#pragma once

#include <cstdint>
#include <string>

namespace ghost::show {

/// Something wrong in a show, and where. Parts that do not apply are empty or 0.
struct Problem {
    enum class Kind : std::uint8_t {
        error,      ///< The document itself is wrong.
        file_error, ///< A file that the document names is missing or wrong.
        warning,    ///< It plays, but is probably not what was meant.
    };

    Kind kind = Kind::error;
    std::string file;
    std::uint32_t line = 0;
    std::uint32_t column = 0;
    std::string node; ///< With the subpatch nodes that lead to it, as in "deck/blur".
    std::string pin;
    std::string message;

    /// `show.json:12: node "mix", pin "opacity": message`
    std::string text() const;
};

} // namespace ghost::show
