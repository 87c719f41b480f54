#pragma once

#include "base/json.hpp"
#include "show/problem.hpp"

#include <string_view>
#include <vector>

namespace ghost::cli::tools {

/// How much of a list is shown before the rest is only counted.
constexpr std::size_t most_listed = 50;

/// Prints to standard output and ends the process, without taking a large show apart first.
/// Throws Error if the text cannot be written.
[[noreturn]] void finish(std::string_view output, int code = 0);

/// "1 node", "2 nodes".
std::string counted(std::size_t count, std::string_view noun);

/// The line that ends a list of this length, if the list was cut short.
std::string and_the_rest(std::size_t count, std::string_view noun);

/// The first problems of each level, and how many there are in all.
struct Findings {
    struct Level {
        std::vector<show::Problem> listed;
        std::size_t count = 0;
    };

    void add(show::Problem problem);
    /// One to a line.
    std::string text() const;
    /// An object with "errors", "warnings", "error_count" and "warning_count".
    Json json() const;

    Level errors;
    Level warnings;
};

} // namespace ghost::cli::tools
