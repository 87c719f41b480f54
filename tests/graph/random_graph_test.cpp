#include "support/rig.hpp"

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <random>

namespace ghost::graph {
namespace {

using Numbers = std::vector<double>;

/// A random show, and the plainest way to evaluate it: every node, in order, on every frame.
class Model {
public:
    explicit Model(unsigned seed) : random_(seed), spreads_(seed % 3) {
        nodes_.resize(20 + pick(seed % 4 == 0 ? 700 : 60));
        for (std::size_t node = 0; node < nodes_.size(); ++node) {
            nodes_[node].kind = pick(12) == 0 ? delay : pick(4);
            for (std::size_t pin = 0; pin < 2; ++pin) {
                scramble(node, pin);
            }
        }
    }

    std::size_t size() const { return nodes_.size(); }
    std::size_t pick(std::size_t count) { return random_() % count; }
    const Numbers& output(std::size_t node) const { return nodes_[node].output; }
    std::string_view pin_name(std::size_t node, std::size_t pin) const {
        return std::array{"a", "b", "initial", "x"}[pin + (nodes_[node].kind == delay ? 2 : 0)];
    }

    void scramble(std::size_t node, std::size_t pin) {
        Input& input = nodes_[node].inputs[pin] = {};
        if (nodes_[node].kind == delay && pin == 1) {
            input.from = static_cast<int>(pick(size()));
        } else if (node > 0 && pick(3) != 0) {
            input.from = static_cast<int>(node - 1 - pick(pick(2) == 0 ? node : std::min<std::size_t>(node, 2)));
        } else if (pick(6) == 0) {
            input.from = clock;
        } else {
            constexpr std::array<std::size_t, 6> lengths{0, 2, 3, 7, 500, 4100};
            input.literal.resize(spreads_ != 0 && pick(5) == 0 ? lengths[pick(spreads_ == 2 && size() < 100 ? 6 : 4)]
                                                               : 1);
            for (double& number : input.literal) {
                number = (static_cast<double>(pick(9)) - 4) / 4;
            }
        }
    }

    std::string input_json(std::size_t node, std::size_t pin) const {
        const Input& input = nodes_[node].inputs[pin];
        if (input.from == literal) {
            return fmt::format("{}", input.literal);
        }
        return fmt::format(R"({{"from": "{}"}})", input.from == clock ? "time.frame" : fmt::format("n{}", input.from));
    }

    std::string json() const {
        constexpr std::array types{"math.add", "math.subtract", "math.multiply", "math.max", "flow.delay"};
        std::string text = R"({"time": {"type": "time.clock"})";
        for (std::size_t node = size(); node-- > 0;) {
            text += fmt::format(R"(, "n{}": {{"type": "{}", "inputs": {{"{}": {}, "{}": {}}}}})", node,
                                types[nodes_[node].kind], pin_name(node, 0), input_json(node, 0), pin_name(node, 1),
                                input_json(node, 1));
        }
        return text + "}";
    }

    void step() {
        for (Node& node : nodes_) {
            const Numbers a = read(node.inputs[0]);
            const Numbers b = read(node.inputs[1]);
            if (node.kind == delay) {
                node.output = frame_ == 0 ? a : node.held;
                continue;
            }
            node.output.resize(a.empty() || b.empty() ? 0 : std::max(a.size(), b.size()));
            for (std::size_t at = 0; at < node.output.size(); ++at) {
                const double x = a[at % a.size()];
                const double y = b[at % b.size()];
                node.output[at] = std::array{x + y, x - y, x * y, std::max(x, y)}[node.kind];
            }
        }
        for (Node& node : nodes_) {
            node.held = read(node.inputs[1]);
        }
        ++frame_;
    }

private:
    static constexpr int literal = -1;
    static constexpr int clock = -2;
    static constexpr std::size_t delay = 4;

    struct Input {
        int from = Model::literal;
        Numbers literal;
    };
    struct Node {
        std::size_t kind = 0;
        std::array<Input, 2> inputs;
        Numbers output;
        Numbers held;
    };

    Numbers read(const Input& input) const {
        if (input.from == clock) {
            return {static_cast<double>(frame_)};
        }
        return input.from == literal ? input.literal : nodes_[input.from].output;
    }

    std::mt19937 random_;
    unsigned spreads_;
    std::vector<Node> nodes_;
    int frame_ = 0;
};

TEST(RandomGraphs, MatchAPlainEvaluationThroughEditsAndRedraws) {
    for (unsigned seed = 0; seed < 36; ++seed) {
        Model model(seed);
        test::Rig rig(model.json());
        ASSERT_THAT(rig.errors(), testing::IsEmpty());
        for (int frame = 0; frame < 6; ++frame) {
            model.step();
            rig.step();
            for (std::size_t node = 0; node < model.size(); ++node) {
                ASSERT_TRUE(rig.numbers(fmt::format("n{}", node)) == model.output(node))
                    << "seed " << seed << ", frame " << frame << ", node " << node;
            }
            const std::size_t node = model.pick(model.size());
            const std::size_t pin = model.pick(2);
            model.scramble(node, pin);
            rig.set(fmt::format("n{}", node), model.pin_name(node, pin), model.input_json(node, pin));
            if (model.pick(2) == 0) {
                rig.redraw();
            }
        }
    }
}

} // namespace
} // namespace ghost::graph
