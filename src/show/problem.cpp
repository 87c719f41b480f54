#include "show/problem.hpp"

#include <fmt/format.h>

namespace ghost::show {

std::string Problem::text() const {
    std::string out = file;
    if (line != 0) {
        out += fmt::format("{}{}", file.empty() ? "line " : ":", line);
        out += column != 0 ? fmt::format(":{}", column) : "";
    }
    out += out.empty() ? "" : ": ";
    out += kind == Kind::warning ? "warning: " : "";
    if (!node.empty()) {
        out += fmt::format("node \"{}\"{}", node, pin.empty() ? ": " : ", ");
    }
    if (!pin.empty()) {
        out += fmt::format("pin \"{}\": ", pin);
    }
    return out + message;
}

} // namespace ghost::show
