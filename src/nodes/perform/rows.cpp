#include "nodes/perform/rows.hpp"

#include "graph/setback.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

namespace ghost::nodes::perform {
namespace {

constexpr std::string_view spaces = " \t\r\n";

std::string_view trim(std::string_view text) {
    const std::size_t first = text.find_first_not_of(spaces);
    return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(spaces) + 1 - first);
}

} // namespace

Words::Words(std::string_view row) : rest_(trim(row)) {}

std::string_view Words::peek() const { return rest_.substr(0, rest_.find_first_of(spaces)); }

std::string_view Words::take() {
    const std::string_view word = peek();
    rest_ = trim(rest_.substr(word.size()));
    return word;
}

bool Words::skip(std::string_view word) { return peek() == word && !take().empty(); }

double Words::take_amount(std::string_view what) {
    const std::string_view word = take();
    const double amount = to_number(word).value_or(-1);
    if (amount < 0) {
        fail("expected {}, not \"{:.40}\"", what, word);
    }
    return amount;
}

std::optional<double> to_number(std::string_view text) {
    double number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc() && end == text.end() && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

bool Rows::follow(const graph::View& rows) {
    if (rows == rows_.view()) {
        return false;
    }
    rows_.clear();
    rows_.append(rows, 0, rows.count);
    return true;
}

void Rows::parse(std::string_view pin, const std::function<void(std::size_t, std::string_view)>& parse) {
    const graph::View rows = view();
    std::size_t faults = 0;
    error_.clear();
    for (std::size_t index = 0; index < rows.count; ++index) {
        try {
            if (!trim(rows.string(index)).empty()) {
                parse(index, rows.string(index));
            }
        } catch (const Error& error) {
            if (faults++ == 0) {
                error_ =
                    fmt::format("{}[{}], \"{:.60}\", is left out: {}", pin, index, rows.string(index), error.what());
            }
        }
    }
    if (faults > 1) {
        error_ += fmt::format(" ({} more are too)", faults - 1);
    }
}

void Rows::complain() const {
    if (!error_.empty()) {
        throw graph::Setback(error_);
    }
}

} // namespace ghost::nodes::perform
