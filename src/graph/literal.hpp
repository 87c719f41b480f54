#pragma once

#include "graph/pin.hpp"
#include "graph/spread.hpp"
#include "show/node.hpp"

namespace ghost::graph {

/// An empty spread for elements of this type.
inline Spread spread_of(Type type) { return Spread(width(type), type == Type::string); }

/// The type that a literal has by its own shape, for `any` pins.
Type natural_type(const show::Input& input);

/// The elements that a pin holds when it is set to a literal, or to its default if `input` is null.
/// `type` is the pin's own type, what its `any` stands for, or the vector that a componentwise node works on.
/// Paths are resolved against `folder`, which ends in a slash. Throws Error if the literal does not fit.
/// The result lasts until the thread's next call.
View read_literal(const show::Input* input, const Pin& pin, Type type, std::string_view folder);

} // namespace ghost::graph
