#include "nodes/values/dice.hpp"
#include "nodes/values/family.hpp"

#include <numeric>

namespace ghost::nodes::values {
namespace {

void sort(Context& context, In<double> x, bool descending, Out<double> out, Out<Integer> index) {
    struct Entry {
        double key;
        std::uint32_t index;
    };
    auto& entries = context.local<std::vector<Entry>>();
    entries.resize(x.size());
    // NaNs have no order, so they wait at the end.
    auto sorted_end = entries.begin();
    auto last = entries.end();
    for (auto at = static_cast<std::uint32_t>(x.size()); at-- != 0;) {
        *(std::isnan(x[at]) ? --last : sorted_end++) = {descending ? -x[at] : x[at], at};
    }
    // Ties go by index, because std::stable_sort allocates.
    std::sort(entries.begin(), sorted_end,
              [](const Entry& a, const Entry& b) { return a.key != b.key ? a.key < b.key : a.index < b.index; });
    out.fill(std::ssize(entries), [&](std::size_t at) { return x[entries[at].index]; });
    index.fill(std::ssize(entries), [&](std::size_t at) { return Integer{entries[at].index}; });
}

void shuffle(Context& context, In<Any> x, double seed, Out<Any> out) {
    auto& order = context.local<std::vector<std::uint32_t>>();
    order.resize(x.size());
    std::ranges::iota(order, 0U);
    Dice dice(seed, 0);
    for (std::size_t left = order.size(); left > 1; --left) {
        std::swap(order[left - 1], order[dice.below(left)]);
    }
    gather(out, x.size(), [&](std::size_t at) { return x[order[at]]; });
}

void filter(In<Any> x, In<bool> keep, Out<Any> out, Out<Integer> index) {
    const std::size_t size = longest(x, keep);
    double* kept = index.spread().resize(size);
    std::size_t count = 0;
    for (std::size_t at = 0; at < size; ++at) {
        kept[count] = static_cast<double>(x[at].index);
        count += keep[at] ? 1 : 0;
    }
    index.spread().resize(count);
    gather(out, count, [&](std::size_t at) { return x[static_cast<std::uint32_t>(kept[at])]; });
}

void repeat(In<Any> x, double times, bool each_in_turn, Out<Any> out) {
    const auto copies = static_cast<std::uint32_t>(checked_count(times));
    const std::size_t count = checked_count(static_cast<double>(x.size()) * copies);
    const std::uint32_t run = each_in_turn ? copies : 1;
    std::size_t from = 0;
    std::uint32_t done = 0;
    gather(out, count, [&](std::size_t) {
        const Any element = x[from];
        if (++done == run) {
            done = 0;
            from = from + 1 == x.size() ? 0 : from + 1;
        }
        return element;
    });
}

void add_picking(Registry& registry) {
    registry.add(node("spread.count", "How many elements a spread has: 0 if it is empty.", {any("x").may_be_empty()},
                      {integer("out")}, [](In<Any> x) { return static_cast<Integer>(x.size()); }));
    registry.add(node("spread.get",
                      "The element of x at each index. With a list of wires on x it is a switch between them.",
                      {any("x"), integer("index").doc("From 0. It wraps, so -1 is the last.")}, {any("out")},
                      [](In<Any> x, In<Integer> index, Out<Any> out) {
                          gather(out, index.size(), [&](std::size_t at) { return x[wrap_index(index[at], x.size())]; });
                      }));
    registry.add(node(
        "spread.slice", "Up to count elements of x, from start on. It stops at the end of x.",
        {any("x"), integer("start").doc("From 0. A negative one counts back from the end."), count_pin("count", 1)},
        {any("out")}, [](In<Any> x, Integer start, Integer count, Out<Any> out) {
            const auto size = static_cast<Integer>(x.size());
            const Integer first = std::clamp<Integer>(start < 0 ? start + size : start, 0, size);
            out.spread().append(x.view(), first, std::clamp<Integer>(count, 0, size - first));
        }));
    registry.add(node("spread.filter", "The elements of x for which keep is true.",
                      {any("x"), boolean("keep", true).doc("Wraps, so [true, false] keeps every second one.")},
                      {any("out"), integer("index").doc("Where each was in x.")},
                      [](In<Any> x, In<bool> keep, Out<Any> out, Out<Integer> index) { filter(x, keep, out, index); }));
}

void add_combining(Registry& registry) {
    registry.add(node("spread.join", "The elements of a, then those of b. Either may be empty.",
                      {any("a").may_be_empty(), any("b").may_be_empty()}, {any("out")},
                      [](In<Any> a, In<Any> b, Out<Any> out) {
                          out.spread().append(a.view(), 0, a.size());
                          out.spread().append(b.view(), 0, b.size());
                      }));
    registry.add(node("spread.zip", "Takes from a and b in turn: a0, b0, a1, b1 and so on. The shorter one wraps.",
                      {any("a"), any("b")}, {any("out")}, [](In<Any> a, In<Any> b, Out<Any> out) {
                          gather(out, 2 * longest(a, b), [&](std::size_t at) { return (at % 2 == 0 ? a : b)[at / 2]; });
                      }));
    registry.add(node("spread.repeat", "Repeats a spread: 1, 2 twice gives 1, 2, 1, 2.",
                      {any("x"), count_pin("times", 2), boolean("each").doc("Repeats each in turn: 1, 1, 2, 2.")},
                      {any("out")},
                      [](In<Any> x, double times, bool in_turn, Out<Any> out) { repeat(x, times, in_turn, out); }));
}

void add_reordering(Registry& registry) {
    registry.add(node(
        "spread.reverse", "A spread from its last element to its first.", {any("x")}, {any("out")},
        [](In<Any> x, Out<Any> out) { gather(out, x.size(), [&](std::size_t at) { return x[x.size() - 1 - at]; }); }));
    registry.add(node("spread.shift",
                      "Moves each element later by some places, and those that fall off the end to the front: 1, 2, 3 "
                      "by 1 gives 3, 1, 2.",
                      {any("x"), integer("by", 1)}, {any("out")}, [](In<Any> x, Integer by, Out<Any> out) {
                          const std::size_t moved = wrap_index(by, x.size());
                          out.spread().append(x.view(), x.size() - moved, moved);
                          out.spread().append(x.view(), 0, x.size() - moved);
                      }));
    registry.add(node("spread.sort", "Sorts numbers, smallest first. Equal ones keep their order, and NaNs come last.",
                      {number("x"), boolean("descending")},
                      {number("out"), integer("index").doc(
                                          "Where each was in x. Give it to spread.get to sort another spread alike.")},
                      [](Context& context, In<double> x, bool descending, Out<double> out, Out<Integer> index) {
                          sort(context, x, descending, out, index);
                      }));
    registry.add(node("spread.shuffle",
                      "Puts a spread in a random order, which depends only on its length and the seed.",
                      {any("x"), integer("seed")}, {any("out")},
                      [](Context& context, In<Any> x, double seed, Out<Any> out) { shuffle(context, x, seed, out); }));
}

} // namespace

void add_spread_order(Registry& registry) {
    add_picking(registry);
    add_combining(registry);
    add_reordering(registry);
}

} // namespace ghost::nodes::values
