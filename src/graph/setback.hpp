#pragma once

#include "base/error.hpp"

namespace ghost::graph {

/// Thrown by a node that has something to report and has done all its work nonetheless, as when it plays on with the
/// last good version of a broken file. The node is in error, but its outputs and its next state count.
class Setback : public Error {
public:
    using Error::Error;
};

/// Thrown, before it has touched its state, by a node that is waiting for a file. Its outputs stay as they were, and it
/// is not in error.
class NotReady : public std::exception {};

} // namespace ghost::graph
