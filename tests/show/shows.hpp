#pragma once

#include "show/document.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace ghost::show {

inline Document with_nodes(std::string_view nodes) {
    return Document::parse(fmt::format(R"({{"ghostlight": 1, "nodes": {{{}}}}})", nodes), "s.json");
}

inline Document small_show() {
    return Document::parse(R"({"ghostlight": 1, "output": "mix", "nodes": {
        "red": {"type": "image.solid", "inputs": {"color": [1, 0, 0, 1]}},
        "a/b~": {"type": "time.clock", "position": [1.0, 2]},
        "mix": {"type": "image.blend", "inputs": {"a": {"from": "red"}, "opacity": 0.50, "mode": "add"}}}})",
                           "s.json");
}

/// A patch of one operation.
inline std::string set(std::string_view path, std::string_view value) {
    return fmt::format(R"([{{"op": "add", "path": "{}", "value": {}}}])", path, value);
}
inline std::string unset(std::string_view path) { return fmt::format(R"([{{"op": "remove", "path": "{}"}}])", path); }

inline auto fails_with(const std::string& words) { return testing::ThrowsMessage<Error>(testing::HasSubstr(words)); }

} // namespace ghost::show
