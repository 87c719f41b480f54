#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace ghost::show {

/// What a node's input is set to. Only the JSON shape is known here; the pin's type gives it a meaning.
struct Input {
    enum class Form : std::uint8_t {
        numbers,  ///< A number, a list of them, or a list of such lists. Also the empty list.
        booleans, ///< As `numbers`, with 0 and 1 for false and true.
        strings,  ///< A string or a list of them.
        wires,    ///< `{"from": SOURCE}` or a list of those; `strings` holds the sources.
        other,    ///< Anything else: null, another object, a mixed list, deeper lists.
    };

    std::string_view name;
    std::span<const double> numbers;
    std::span<const std::string_view> strings;
    std::span<const std::uint32_t> row_ends; ///< In a list of lists, where each inner list ends in `numbers`.
    std::uint32_t line = 0;                  ///< From 1; 0 if it did not come from a file.
    Form form = Form::other;
    bool list = false;
};

/// One member of a show's "nodes". Its views stay valid until the node is changed or the document is gone.
struct Node {
    std::string_view name;
    std::string_view type; ///< Empty if the node has none; the document's problems then say so.
    std::span<const Input> inputs;
    std::uint32_t line = 0;
};

} // namespace ghost::show
