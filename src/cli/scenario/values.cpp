#include "cli/scenario/values.hpp"

#include "show/json_text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace ghost::cli::scenario {
namespace {

std::string brief(const Json& json) { return show::json::excerpt(to_text(json)); }

/// An object may have more members than are expected.
bool matches(const Json& expected, const Json& actual, double tolerance) {
    if (expected.is_number() && actual.is_number()) {
        return std::abs(expected.get<double>() - actual.get<double>()) <= tolerance;
    }
    if (expected.is_array() && actual.is_array()) {
        return std::ranges::equal(expected, actual,
                                  [&](const Json& a, const Json& b) { return matches(a, b, tolerance); });
    }
    if (expected.is_object() && actual.is_object()) {
        for (const auto& [key, value] : expected.items()) {
            if (!actual.contains(key) || !matches(value, actual[key], tolerance)) {
                return false;
            }
        }
        return true;
    }
    return expected == actual;
}

/// Whether no component is beyond the bound, on the side that `sign` gives. NaN and text are beyond every bound.
bool keeps_to(const Json& bound, const Json& element, double sign) {
    if (!element.is_array()) {
        return element.is_number() && bound.is_number() && sign * element.get<double>() <= sign * bound.get<double>();
    }
    if (bound.is_array()) {
        return std::ranges::equal(bound, element, [&](const Json& a, const Json& b) { return keeps_to(a, b, sign); });
    }
    return std::ranges::all_of(element, [&](const Json& component) { return keeps_to(bound, component, sign); });
}

std::string with_tolerance(const Json& expected, double tolerance) {
    return brief(expected) + (tolerance > 1e-9 ? fmt::format(" within {}", tolerance) : "");
}

} // namespace

std::optional<Failure> compare_elements(const Step& step, const Json& elements, std::string what) {
    if (step.count && std::cmp_not_equal(*step.count, elements.size())) {
        return Failure{what, fmt::format("{} elements", *step.count), fmt::to_string(elements.size())};
    }
    const Json& shown = elements.size() == 1 ? elements[0] : elements;
    const auto element = [&](std::size_t index) {
        return elements.size() == 1 ? what : fmt::format("{}, element {}", what, index);
    };
    if (!step.equals.empty()) {
        const Json expected = Json::parse(step.equals);
        if (!matches(expected, elements, step.tolerance) && !matches(expected, shown, step.tolerance)) {
            // In a long spread, the start would not show what is wrong.
            const bool alike = expected.is_array() && elements.size() > 4 && expected.size() == elements.size();
            for (std::size_t index = 0; alike && index < elements.size(); ++index) {
                if (!matches(expected[index], elements[index], step.tolerance)) {
                    return Failure{element(index), with_tolerance(expected[index], step.tolerance),
                                   brief(elements[index])};
                }
            }
            return Failure{what, with_tolerance(expected, step.tolerance),
                           brief(shown) + (elements.size() > 4 ? fmt::format(" ({} elements)", elements.size()) : "")};
        }
    }
    for (const double sign : {-1, 1}) {
        const std::string& text = sign < 0 ? step.min : step.max;
        if (text.empty()) {
            continue;
        }
        const Json bound = Json::parse(text);
        const auto beyond =
            std::ranges::find_if(elements, [&](const Json& one) { return !keeps_to(bound, one, sign); });
        if (elements.empty() || beyond != elements.end()) {
            return Failure{elements.empty() ? what : element(beyond - elements.begin()),
                           fmt::format("at {} {}", sign < 0 ? "least" : "most", brief(bound)),
                           elements.empty() ? "an empty spread" : brief(*beyond)};
        }
    }
    return std::nullopt;
}

std::optional<Failure> compare_reply(const Step& step, const engine::Reply& reply) {
    if (step.refusal) {
        if (!reply.error.empty() && reply.error.contains(*step.refusal)) {
            return std::nullopt;
        }
        return Failure{step.command, step.refusal->empty() ? "a refusal" : "a refusal with " + to_text(*step.refusal),
                       reply.error.empty() ? "none" : reply.error};
    }
    if (!reply.error.empty()) {
        return Failure{fmt::format("{} was refused: {}", step.command, reply.error)};
    }
    if (!step.equals.empty() && step.kind == Step::Kind::command) {
        const Json expected = Json::parse(step.equals);
        const Json actual = Json::parse(reply.json);
        for (const auto& [key, value] : expected.items()) {
            if (!actual.contains(key) || !matches(value, actual[key], step.tolerance)) {
                return Failure{fmt::format("{} in the reply of {}", to_text(key), step.command),
                               with_tolerance(value, step.tolerance),
                               actual.contains(key) ? to_text(actual[key]).substr(0, 1000) : "no such member"};
            }
        }
    }
    return std::nullopt;
}

bool is_within(std::string_view node, std::string_view named) {
    return node.starts_with(named) && (node.size() == named.size() || node[named.size()] == '/');
}

} // namespace ghost::cli::scenario
