#pragma once

#include "base/error.hpp"
#include "base/limits.hpp"
#include "graph/declare.hpp"
#include "nodes/values/wide.hpp"

#include <algorithm>

/// What the files of this folder share. Each declares one family of nodes.
namespace ghost::nodes::values {

using namespace graph;
using namespace graph::pin;

void add_color(Registry& registry);
void add_ease(Registry& registry);
void add_envelope(Registry& registry);
void add_logic(Registry& registry);
void add_math(Registry& registry);
void add_matrix(Registry& registry);
void add_motion(Registry& registry);
void add_noise(Registry& registry);
void add_random(Registry& registry);
void add_sequence(Registry& registry);
void add_spread_generators(Registry& registry);
void add_spread_numbers(Registry& registry);
void add_spread_order(Registry& registry);
void add_string(Registry& registry);
void add_timelines(Registry& registry);
void add_timing(Registry& registry);
void add_vector(Registry& registry);

constexpr Pin count_pin(std::string_view name, double value) {
    return integer(name, value).limit(0, limits::spread_length);
}

/// A length for a spread. It takes a double so that a product of counts cannot overflow. NaN and negatives give 0.
inline std::size_t checked_count(double count) {
    if (count > limits::spread_length) {
        fail("a spread of {} elements is over the limit of {}", count, limits::spread_length);
    }
    return count > 0 ? static_cast<std::size_t>(count) : 0;
}

/// The place in a spread of `size` that an index comes to, counting back from the end if it is negative.
inline std::size_t wrap_index(Integer index, std::size_t size) {
    if (index >= 0 && std::cmp_less(index, size)) {
        return index;
    }
    const Integer rest = index % static_cast<Integer>(size);
    return rest < 0 ? rest + size : rest;
}

template <typename... T>
std::size_t longest(const In<T>&... spreads) {
    return std::max({spreads.size()...});
}

/// Makes `out` `element(0)` to `element(count - 1)`. The index is a double, and reaches it by way of 32 bits because
/// only that conversion vectorises.
template <typename T>
void generate(Out<T> out, double count, auto element) {
    const auto size = static_cast<std::int32_t>(checked_count(count));
    double* words = out.spread().resize(size);
    run_wide([=] {
        for (std::int32_t index = 0; index < size; ++index) {
            store<T>(words + (std::ptrdiff_t{index} * words_of<T>), element(static_cast<double>(index)));
        }
    });
}

/// As Out::fill, with numeric elements copied inline. Calls `element` once for each index, in order.
void gather(Out<Any> out, std::size_t count, auto element) {
    const View kind = out.spread().view();
    if (kind.text != nullptr) {
        out.fill(static_cast<Integer>(count), element);
        return;
    }
    double* words = out.spread().resize(count);
    for (std::size_t index = 0; index < count; ++index) {
        const Any from = element(index);
        if (kind.width == 1) {
            words[index] = from.view->words[from.index];
        } else {
            std::copy_n(from.view->element(from.index), kind.width, words + (index * kind.width));
        }
    }
}

} // namespace ghost::nodes::values
