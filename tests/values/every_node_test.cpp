#include "cases.hpp"
#include "graph/context.hpp"
#include "nodes/values/values.hpp"
#include "support/allocations.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>

namespace ghost::test {
namespace {

using graph::Type;

std::vector<const graph::NodeType*> value_types() {
    const graph::Registry bare;
    graph::Registry values;
    nodes::add_values(values);
    std::vector<const graph::NodeType*> types;
    for (const auto& [name, type] : values.types()) {
        if (bare.find(name) == nullptr) {
            types.push_back(nodes::registry().find(name));
        }
    }
    return types;
}

/// Wires `source(pin)` to each input.
std::string wired(const graph::NodeType& type, auto source) {
    std::string inputs;
    for (const graph::Pin& pin : type.inputs) {
        inputs += fmt::format("{}'{}': @{}", inputs.empty() ? "" : ", ", pin.name,
                              pin.type == Type::matrix ? "matrix" : source(pin));
    }
    return inputs;
}

TEST(EveryValueNode, RunsOnItsDefaults) {
    for (const graph::NodeType* type : value_types()) {
        EXPECT_TRUE(type->doc.ends_with('.')) << type->name;
        EXPECT_THAT(Rig(show_of(type->name, "")).step(2).errors(), testing::IsEmpty());
    }
}

TEST(EveryValueNode, SurvivesAnyInput) {
    const std::string hostile = R"(
        'odd': {'type': 'math.value', 'inputs': {'x': [0, -0.0, 1, -1, 0.5, 3, 70, 1e-310, 5e9, -5e9, 1e19, 1e308, -1e308]}},
        'minus': {'type': 'math.negate', 'inputs': {'x': @inf}},
        'all': {'type': 'math.value', 'inputs': {'x': [@odd, @inf, @minus, @nan]}},
        'matrix': {'type': 'matrix.compose', 'inputs': {'rotate': @s0, 'scale': @s1}})";
    constexpr int sources = 10;
    std::string nodes = hostile;
    for (int source = 0; source < sources; ++source) {
        nodes += fmt::format(R"(,
            'seed{0}': {{'type': 'math.add', 'inputs': {{'a': @time.frame, 'b': {0}e3}}}},
            'mixed{0}': {{'type': 'spread.shuffle', 'inputs': {{'x': @all, 'seed': @seed{0}}}}},
            's{0}': {{'type': 'spread.slice', 'inputs': {{'x': @mixed{0}, 'count': {1}}}}})",
                             source, 1 + (source % 3 * 2));
    }
    for (const graph::NodeType* type : value_types()) {
        int next = 0;
        Rig rig(show_of(type->name,
                        wired(*type, [&](const graph::Pin&) { return fmt::format("s{}", next++ % sources); }), nodes));
        for (int frame = 0; frame < 200; ++frame) {
            ASSERT_THAT(rig.step().errors(), testing::Each(testing::ContainsRegex("over the limit|positions")))
                << type->name;
        }
    }
}

TEST(EveryValueNode, AllocatesNothingInASteadyFrame) {
    const std::string moving = R"(
        'wave': {'type': 'time.lfo', 'inputs': {'shape': 'saw', 'frequency': 15, 'high': 4, 'phase': [0.5, 0.25, 0]}},
        'digits': {'type': 'string.format', 'inputs': {'x': @wave, 'decimals': 25}},
        'matrix': {'type': 'matrix.compose', 'inputs': {'rotate': @wave}})";
    for (const graph::NodeType* type : value_types()) {
        for (const char* any : {"wave", "digits"}) {
            const auto source = [&](const graph::Pin& pin) {
                return std::string(pin.type == Type::any ? any : (pin.type == Type::string ? "digits" : "wave"));
            };
            Rig rig(show_of(type->name, wired(*type, source), moving));
            ASSERT_THAT(rig.step(24).errors(), testing::IsEmpty()) << type->name;
            const std::uint64_t before = allocations();
            rig.step(8);
            EXPECT_EQ(allocations(), before) << type->name;
        }
    }
}

/// The graph lets a node sleep once a frame leaves its state as it was. Here every input is 1 for a frame, which
/// fires every trigger, and then goes back to its default. Only an integral is meant to go on.
TEST(EveryValueNode, ComesToRestWhenItsInputsDo) {
    for (const graph::NodeType* type : value_types()) {
        if (type->is_pure() || type->timed || type->name == "motion.integrate") {
            continue;
        }
        std::vector<std::array<double, 4>> words(type->inputs.size(), {1, 1, 1, 1});
        std::vector<graph::View> inputs;
        std::vector<graph::Spread> outputs;
        inputs.reserve(type->inputs.size());
        outputs.reserve(type->outputs.size());
        for (const graph::Pin& pin : type->inputs) {
            inputs.push_back(
                {words[inputs.size()].data(), pin.type == Type::string ? "1" : nullptr, 1, width(pin.type)});
        }
        for (const graph::Pin& pin : type->outputs) {
            outputs.emplace_back(width(pin.type), pin.type == Type::string);
        }
        const graph::Frame frame{.delta = 0.1};
        graph::Bytes state;
        graph::Local local(nullptr, nullptr);
        graph::Context context{
            .inputs = inputs, .outputs = outputs, .frame = &frame, .state_bytes = &state, .local_object = &local};
        graph::Bytes before;
        for (int index = 0; index < 200; ++index) {
            before = state;
            for (graph::Spread& output : outputs) {
                output.clear();
            }
            type->evaluate(context);
            std::ranges::transform(type->inputs, words.begin(), &graph::Pin::value);
        }
        EXPECT_EQ(state, before) << type->name;
    }
}

} // namespace
} // namespace ghost::test
