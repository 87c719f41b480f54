#include "engine/elements.hpp"

#include "base/error.hpp"
#include "base/json.hpp"
#include "engine/request.hpp"
#include "graph/literal.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace ghost::engine {

std::string elements_text(const graph::View& view, graph::Type type) {
    std::string text = "[";
    for (std::size_t index = 0; index < view.count; ++index) {
        text += index == 0 ? "" : ",";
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

ElementPage::ElementPage(const graph::View& view, graph::Type type, std::size_t offset, std::size_t limit)
    : elements_(graph::spread_of(type)), type_(type), total_(view.count), end_(std::min(offset, total_)) {
    constexpr std::size_t longest_number = 26;
    constexpr std::size_t longest_escape = 6;
    const std::size_t first = end_;
    for (std::size_t bytes = 256; end_ < total_ && end_ - first < limit; ++end_) {
        bytes += view.text != nullptr ? 3 + (view.string(end_).size() * longest_escape) : view.width * longest_number;
        if (bytes > most_reply_bytes) {
            break;
        }
    }
    if (end_ == first && first < total_) {
        fail("element {} is too long to send", first);
    }
    elements_.append(view, first, end_ - first);
}

std::string ElementPage::json() const {
    return fmt::format(R"({{"value":{},"type":"{}","count":{}{}}})", elements_text(elements_.view(), type_),
                       graph::name(type_), total_, end_ < total_ ? fmt::format(R"(,"next_offset":{})", end_) : "");
}

} // namespace ghost::engine
