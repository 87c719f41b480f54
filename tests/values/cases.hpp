#pragma once

#include "support/rig.hpp"

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace ghost::test {

/// A show in which "n" is of `type`. `inputs` is JSON without its braces, in which ' stands for " and @name for a wire.
/// `others` is more nodes, written the same way. There are always "time", "inf", "nan" and "none", an empty spread.
std::string show_of(std::string_view type, std::string_view inputs, std::string_view others = "");

/// `type` may end in ":output" to read another output than the first.
template <typename Element>
struct Case {
    std::string_view type;
    std::string_view inputs;
    std::initializer_list<Element> expected;
    double tolerance = 1e-12;
};

/// What the first frame gives. `others` is as in show_of.
std::vector<double> numbers_of(std::string_view type, std::string_view inputs, std::string_view others = "");

void check_numbers(std::initializer_list<Case<double>> cases);
void check_strings(std::initializer_list<Case<std::string_view>> cases);

/// A node over several frames, at 10 a second.
struct Run {
    std::string_view type;
    std::string_view inputs; ///< @a and @b play the lists below, one element on each frame.
    std::string_view a;
    std::string_view b;
    std::initializer_list<double> expected; ///< Frame after frame.
};

void check_runs(std::initializer_list<Run> runs);

} // namespace ghost::test
