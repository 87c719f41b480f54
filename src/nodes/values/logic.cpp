#include "nodes/values/family.hpp"
#include "nodes/values/scalar.hpp"

namespace ghost::nodes::values {
namespace {

constexpr auto tests =
    std::to_array<std::string_view>({"greater", "greater_or_equal", "less", "less_or_equal", "equal", "not_equal"});

/// `test` indexes `tests`. The conditions are combined as bits, since `&&` and `||` here do not vectorise.
bool compare(double a, double b, double test, double tolerance) {
    const auto bit = [](bool condition) { return std::uint64_t{condition}; };
    const double margin = at_least_zero(tolerance);
    const std::uint64_t equal = bit(a == b) | bit(std::abs(a - b) <= margin);
    const std::uint64_t passes =
        (bit(a - b > margin) & bit(test < 2)) | (bit(b - a > margin) & (bit(test == 2) | bit(test == 3))) |
        (equal & (bit(test == 1) | bit(test == 3) | bit(test == 4))) | (~equal & bit(test == 5));
    return passes != 0;
}

bool changed(Context& context, In<Any> x) {
    auto& now = context.local<Bytes>();
    x.view().save(now);
    now.push_back({}); // Even an empty spread leaves a state, which tells that the first frame is past.
    const bool differs = !context.state_bytes->empty() && *context.state_bytes != now;
    *context.state_bytes = now;
    return differs;
}

void add_pure(Registry& registry) {
    registry.add(map("logic.compare", "Whether a is greater than, less than or equal to b.",
                     {number("a"), number("b"), choice("test", tests),
                      number("tolerance").range(0, 1).doc("Numbers this close count as equal.")},
                     {boolean("out")},
                     [](double a, double b, double test, double tolerance) { return compare(a, b, test, tolerance); }));
    const auto add_gate = [&](std::string_view name, std::string_view doc, auto function) {
        registry.add(map(name, doc, {boolean("a"), boolean("b")}, {boolean("out")}, function));
    };
    add_gate("logic.and", "True where both a and b are.", [](bool a, bool b) { return a && b; });
    add_gate("logic.or", "True where a, b or both are.", [](bool a, bool b) { return a || b; });
    add_gate("logic.xor", "True where just one of a and b is.", [](bool a, bool b) { return a != b; });
    registry.add(
        map("logic.not", "True where x is false.", {boolean("x")}, {boolean("out")}, [](bool x) { return !x; }));
    registry.add(map("logic.gate", "Lets triggers through only while it is open.",
                     {trigger("trigger"), boolean("open", true)}, {trigger("out")},
                     [](bool fired, bool open) { return fired && open; }));
    registry.add(node("logic.merge", "Fires when any trigger of a spread, or of a list of wires, fires.",
                      {trigger("triggers").may_be_empty()}, {trigger("out")}, [](In<bool> triggers) {
                          return std::any_of(triggers.view().words, triggers.view().words + triggers.size(),
                                             [](double fired) { return fired != 0; });
                      }));
    registry.add(node("logic.select",
                      "Element by element, then where condition is true and else where it is false. To choose among "
                      "more, see spread.get.",
                      {boolean("condition"), any("then"), any("else")}, {any("out")},
                      [](In<bool> condition, In<Any> then, In<Any> otherwise, Out<Any> out) {
                          gather(out, longest(condition, then, otherwise),
                                 [&](std::size_t at) { return (condition[at] ? then : otherwise)[at]; });
                      }));
}

void add_stateful(Registry& registry) {
    registry.add(each("logic.toggle", "Flips between false and true on each trigger.",
                      {trigger("trigger"), trigger("reset").doc("Goes back to start."), boolean("start")},
                      {boolean("out")}, [](bool& flipped, bool fired, bool reset, bool start) {
                          flipped = !reset && flipped != fired;
                          return flipped != start;
                      }));
    registry.add(each("logic.latch", "Turns true on set and false on reset, which wins a tie. False at first.",
                      {trigger("set"), trigger("reset")}, {boolean("out")},
                      [](bool& on, bool set, bool reset) { return on = (on || set) && !reset; }));
    registry.add(each("logic.edge", "Fires when x turns true or false. Before the first frame x counts as false.",
                      {boolean("x")}, {trigger("rise"), trigger("fall")}, [](bool& before, bool x) {
                          const bool was = std::exchange(before, x);
                          return std::tuple(x && !was, was && !x);
                      }));
    registry.add(node("logic.changed", "Fires on each frame on which anything in x differs from the frame before.",
                      {any("x").may_be_empty()}, {trigger("out")},
                      [](Context& context, In<Any> x) { return changed(context, x); }));
    registry.add(
        each("logic.threshold",
             "Turns true when x reaches high, and false only when it falls below low, so that a noisy x "
             "does not chatter. Wire it to a trigger pin to fire on each peak.",
             {number("x"), number("low", 0.4).range(0, 1), number("high", 0.6).range(0, 1)}, {boolean("out")},
             [](bool& on, double x, double low, double high) { return on = x >= high || (on && !(x < low)); }));
}

} // namespace

void add_logic(Registry& registry) {
    add_pure(registry);
    add_stateful(registry);
}

} // namespace ghost::nodes::values
