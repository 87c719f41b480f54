#include "engine/elements.hpp"

#include "base/json.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace ghost::engine {

std::string elements_text(const graph::View& view, graph::Type type, std::size_t first, std::size_t count) {
    std::string text = "[";
    for (std::size_t index = first; index < view.count && index - first < count; ++index) {
        text += index == first ? "" : ",";
        if (type == graph::Type::string) {
            text += to_text(view.string(index));
        } else if (type == graph::Type::boolean || type == graph::Type::trigger) {
            text += view.words[index] != 0 ? "true" : "false";
        } else {
            text += view.width == 1 ? "" : "[";
            for (const double number : std::span(view.element(index), view.width)) {
                text += std::isfinite(number) ? fmt::format("{},", number) : "null,";
            }
            text.pop_back();
            text += view.width == 1 ? "" : "]";
        }
    }
    return text + "]";
}

} // namespace ghost::engine
