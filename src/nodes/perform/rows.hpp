#pragma once

#include "graph/element.hpp"

#include <functional>
#include <optional>

/// Cues, rules and slots are each written as one row of words.
namespace ghost::nodes::perform {

/// Takes a row apart from the front.
class Words {
public:
    explicit Words(std::string_view row);

    std::string_view peek() const;
    std::string_view take();
    /// Takes the next word if it is this one.
    bool skip(std::string_view word);
    /// Throws Error, saying that it expected `what`, unless the next word is a number that is not below 0.
    double take_amount(std::string_view what);
    /// All that is left, without the space around it.
    std::string_view rest() const { return rest_; }

private:
    std::string_view rest_;
};

/// Nothing unless all of the text is a finite number.
std::optional<double> to_number(std::string_view text);

/// A copy of a spread of strings, so that they are read again only when they change.
class Rows {
public:
    /// Returns whether they have.
    bool follow(const graph::View& rows);
    /// Calls `parse(index, row)` for each that is not blank. An Error that it throws leaves out only that row.
    void parse(std::string_view pin, const std::function<void(std::size_t, std::string_view)>& parse);
    /// Throws a Setback if a row was left out.
    void complain() const;

    graph::View view() const { return rows_.view(); }

private:
    graph::Spread rows_{1, true};
    std::string error_;
};

} // namespace ghost::nodes::perform
