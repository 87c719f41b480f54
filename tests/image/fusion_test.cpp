#include "image/operator.hpp"
#include "image/plan.hpp"
#include "shaders/image_operators.hpp"
#include "studio.hpp"

#include <random>
#include <ranges>

namespace ghost::test {
namespace {

using image::Parameter;

/// Applies operators with seeded arguments, and adds up all that they give.
class Dealer {
public:
    Dealer(Studio& studio, unsigned seed) : studio_(studio), random_(seed) {}

    /// Each image is one of `fusable` if it is read at the same pixel, and of `sampled` if not.
    Wire deal(const image::Operator& op, std::span<const Wire> fusable, std::span<const Wire> sampled) {
        std::vector<image::Argument> arguments;
        for (const Parameter& parameter : op.parameters) {
            const std::span<const Wire> wires = parameter.is_pixel() ? fusable : sampled;
            arguments.push_back(parameter.is_image() ? wires[random_() % wires.size()] : value(parameter));
        }
        const Wire dealt = studio_.stage().apply(op, arguments, image::Sizing::show());
        sum = studio_.apply("composite", {sum, dealt, 0.125, 0.0});
        return dealt;
    }

    Wire sum;

private:
    image::Argument value(const Parameter& parameter) {
        std::uniform_real_distribution<double> unit(0.1, 0.9);
        const glm::dvec4 reals{unit(random_), unit(random_), unit(random_), unit(random_)};
        switch (parameter.type) {
        case Parameter::Type::ramp:
            return stops_;
        case Parameter::Type::texture:
            return texture_;
        case Parameter::Type::real:
            return std::array<image::Argument, 4>{reals.x, glm::dvec2(reals), glm::dvec3(reals),
                                                  reals}[parameter.words - 1];
        default:
            return static_cast<double>(random_() % 2 + (parameter.type == Parameter::Type::integer ? 2 : 0));
        }
    }

    Studio& studio_;
    std::mt19937 random_;
    gpu::Image texture_ = studio_.texture(7);
    std::array<image::Stop, 3> stops_{{{{1, 0, 0, 1}, 0}, {{0, 1, 0, 0.5}, 0.3F}, {{0, 0, 1, 1}, 1}}};
};

std::vector<const image::Operator*> operators() {
    std::vector<const image::Operator*> all(shaders::image_operators.size());
    std::ranges::transform(shaders::image_operators, all.begin(),
                           [](const auto& entry) { return &image::find_operator(entry.first); });
    return all;
}

/// Returns the dispatches of the fused form.
std::uint64_t expect_agreement(Studio& studio, Wire result) {
    Probe probe;
    probe.reads = true;
    image::Stage stage(studio.images, false);
    std::array<std::vector<float>, 2> pictures;
    std::array<std::uint64_t, 2> dispatches{};
    for (const bool fuse : {false, true}) {
        studio.images.set_fusion(fuse);
        studio.images.set_output({});
        studio.frame(false); // Drops what was kept.
        studio.images.set_output(stage.paint(probe, {&result, 1}));
        dispatches[fuse ? 1 : 0] = studio.frame(false) - 1; // Less the display's.
        pictures[fuse ? 1 : 0] = probe.seen();
    }
    EXPECT_GT(*std::ranges::max_element(pictures[0]), 0.05F);
    // A compiler may contract a multiply and an add in one form only, which can tip a rounding to half.
    EXPECT_THAT(pictures[1], testing::Pointwise(testing::FloatNear(1.0F / 1024), pictures[0]));
    EXPECT_LT(dispatches[1], dispatches[0]);
    return dispatches[1];
}

TEST(Fusion, AgreesWithTheUnfusedFormOfEveryOperator) {
    Studio studio;
    const std::array stored{studio.speckles(1), studio.speckles(2, {17, 50})};
    unsigned seed = 0;
    for (const auto some : operators() | std::views::chunk(8)) {
        SCOPED_TRACE(some.front()->name);
        Dealer dealer(studio, ++seed);
        const std::array fusable{studio.apply("invert", {stored[0], 1.0}),
                                 studio.apply("tint", {stored[0], glm::dvec4(0.9)})};
        for (const image::Operator* op : some) {
            dealer.deal(*op, fusable, stored);
        }
        EXPECT_EQ(expect_agreement(studio, dealer.sum), 1);
    }
}

TEST(Fusion, AgreesWithTheUnfusedFormOfRandomGraphs) {
    Studio studio;
    std::vector<const image::Operator*> light = operators();
    std::erase_if(light, [](const image::Operator* op) { return op->bulky; });
    for (unsigned seed = 0; seed < 4; ++seed) {
        SCOPED_TRACE(seed);
        studio.images.set_wide_kernels(seed == 0);
        std::mt19937 random(seed);
        Dealer dealer(studio, seed);
        std::vector wires{studio.speckles(seed), studio.speckles(seed, {64, 9}), Wire{},
                          studio.apply("solid", {glm::dvec4(0.2, 0.5, 0.9, 0.7)})};
        for (int count = 0; count < 8; ++count) {
            wires.push_back(dealer.deal(*light[random() % light.size()], wires, wires));
        }
        expect_agreement(studio, dealer.sum);
    }
}

TEST(Fusion, MakesAChainAndItsDisplayOneDispatchWhateverItsValues) {
    Studio studio;
    studio.images.set_wide_kernels(true);
    image::Stage& source = studio.stage(true);
    Wire chain = Studio::grey(source, 0);
    for (int count = 0; count < 15; ++count) {
        chain = studio.apply("invert", {chain, 1.0});
    }
    studio.images.set_output(chain);
    EXPECT_EQ(studio.frame(), 1);
    for (const int level : {10, 100, 200}) {
        Studio::grey(source, level / 255.0);
        studio.images.begin_frame(true);
        EXPECT_FALSE(studio.images.building());
        EXPECT_EQ(studio.frame(), 1);
        EXPECT_EQ(studio.corner()[0], 255 - level);
    }
}

TEST(Fusion, PlaysUnfusedUntilItsKernelArrives) {
    Studio studio;
    image::Stage& source = studio.stage(true);
    studio.images.set_output(studio.apply("invert", {Studio::grey(source, 0), 1.0}));
    studio.images.set_fusion(false);
    ASSERT_EQ(studio.frame(), 3);

    studio.images.set_fusion(true);
    Studio::grey(source, 0.2);
    studio.images.begin_frame(true);
    EXPECT_TRUE(studio.images.draw());
    EXPECT_EQ(studio.corner()[0], 204);

    Studio::grey(source, 0.4);
    studio.images.begin_frame(true);
    for (int seen = studio.arrivals; studio.images.building(); seen = studio.arrivals) {
        studio.arrivals.wait(seen);
    }
    EXPECT_EQ(studio.frame(), 1);
}

TEST(Fusion, GoesOnUnfusedIfTheSandboxFails) {
    Studio studio({.program = "/bin/false"});
    const Wire grey = Studio::grey(studio.stage(), 0.2);
    studio.images.set_output(studio.apply("invert", {studio.apply("copy", {grey}), 1.0})); // In no cache.
    EXPECT_EQ(studio.frame(), 4);
    EXPECT_EQ(studio.corner()[0], 204);
}

TEST(Fusion, CutsAVeryLongChainIntoBoundedKernels) {
    Studio studio;
    studio.images.set_size({2, 2}, {2, 2});
    const image::Operator& copy = image::find_operator("copy");
    constexpr int length = 100'000;
    Wire chain = studio.apply("solid", {glm::dvec4(1, 0, 1, 1)});
    for (int count = 0; count < length; ++count) {
        chain = studio.stage().apply(copy, {chain});
    }
    studio.images.set_output(chain);
    studio.images.begin_frame(true);
    studio.images.wait();
    EXPECT_EQ(studio.frame(), (length / image::Plan::most_weight) + 1);
    EXPECT_EQ(studio.corner(), (Bytes4{255, 0, 255, 255}));
}

} // namespace
} // namespace ghost::test
