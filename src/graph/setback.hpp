#pragma once

#include "base/error.hpp"

namespace ghost::graph {

/// Thrown by a node that has something to report and has done all its work nonetheless, as when it plays on with the
/// last good version of a broken file. The node is in error, but its outputs and its next state count.
class Setback : public Error {
public:
    using Error::Error;
};

} // namespace ghost::graph
