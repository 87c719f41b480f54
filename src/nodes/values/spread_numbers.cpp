#include "nodes/values/family.hpp"
#include "nodes/values/scalar.hpp"

#include <functional>
#include <span>

namespace ghost::nodes::values {
namespace {

using Numbers = std::span<const double>;

Numbers numbers(In<double> x) { return {x.view().words, x.size()}; }

/// Combines the numbers in independent lanes, which the compiler may not do by itself as it changes the order.
double fold(Numbers x, double identity, auto combine) {
    constexpr std::size_t width = 16;
    double result = identity;
    std::size_t at = 0;
    if (x.size() >= width) {
        std::array<double, width> lanes{};
        lanes.fill(identity);
        for (; at + width <= x.size(); at += width) {
#pragma GCC unroll 16
            for (std::size_t lane = 0; lane < width; ++lane) {
                lanes[lane] = combine(lanes[lane], x[at + lane]);
            }
        }
        for (const double lane : lanes) {
            result = combine(result, lane);
        }
    }
    for (; at < x.size(); ++at) {
        result = combine(result, x[at]);
    }
    return result;
}

/// Adds by halves, so that the error grows with the logarithm of the length.
double sum(Numbers x) {
    if (x.size() <= 1024) {
        return fold(x, 0, std::plus{});
    }
    const std::size_t half = x.size() / 32 * 16;
    return sum(x.first(half)) + sum(x.subspan(half));
}

void running_sum(Numbers x, double* out) {
    double total = 0;
    double lost = 0; // What rounding took from the total, by Knuth's two-sum.
    for (const double term : x) {
        const double next = total + term;
        const double taken = next - total;
        lost += (total - (next - taken)) + (term - taken);
        total = next;
        *out++ = std::isfinite(total) ? total + lost : total;
    }
}

} // namespace

void add_spread_numbers(Registry& registry) {
    const auto add = [&](std::string_view name, std::string_view doc, auto function) {
        registry.add(node(name, doc, {number("x")}, {number("out")}, function));
    };
    add("spread.sum", "The sum of a spread. Of booleans, how many are true.",
        [](In<double> x) { return sum(numbers(x)); });
    add("spread.mean", "The average of a spread.",
        [](In<double> x) { return sum(numbers(x)) / static_cast<double>(x.size()); });
    add("spread.min", "The smallest number in a spread. NaNs are left out.", [](In<double> x) {
        return fold(numbers(x), Pin::unbounded, [](double least, double next) { return next < least ? next : least; });
    });
    add("spread.max", "The largest number in a spread. NaNs are left out.", [](In<double> x) {
        return fold(numbers(x), -Pin::unbounded, [](double most, double next) { return next > most ? next : most; });
    });
    add("spread.cumulative_sum", "The running total of a spread: 1, 2, 3 gives 1, 3, 6.",
        [](In<double> x, Out<double> out) { running_sum(numbers(x), out.spread().resize(x.size())); });
    add("spread.differences", "Each number minus the one before, so one fewer: 1, 3, 6 gives 2, 3.",
        [](In<double> x, Out<double> out) {
            const Numbers from = numbers(x);
            std::ranges::transform(from.subspan(1), from, out.spread().resize(from.size() - 1), std::minus{});
        });
    registry.add(
        node("spread.resample",
             "Stretches or squeezes a spread to a new count, with straight lines between its numbers. The "
             "first and last stay. For points see vector.path, and for colours color.gradient.",
             {number("x"), count_pin("count", 10)}, {number("out")}, [](In<double> x, double count, Out<double> out) {
                 const Numbers from = numbers(x);
                 const auto last = static_cast<double>(from.size() - 1);
                 generate(out, count, [=](double index) {
                     const double place = clamp(divide(index * last, count - 1), 0, last);
                     const auto before = static_cast<std::int32_t>(place);
                     return place == before ? from[before] : mix(from[before], from[before + 1], place - before);
                 });
             }));
}

} // namespace ghost::nodes::values
