#pragma once

#include "graph/spread.hpp"
#include "graph/type.hpp"

namespace ghost::engine {

/// A JSON list of the elements, each as a show would write it. NaN and infinity become null. Not for handles.
std::string elements_text(const graph::View& view, graph::Type type);

/// A copy of as many elements as fit one reply.
class ElementPage {
public:
    ElementPage(const graph::View& view, graph::Type type, std::size_t offset, std::size_t limit);

    /// The reply of pin_get.
    std::string json() const;

private:
    graph::Spread elements_;
    graph::Type type_;
    std::size_t total_;
    std::size_t end_;
};

} // namespace ghost::engine
