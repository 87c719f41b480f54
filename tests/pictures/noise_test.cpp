#include "gallery.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace ghost::test {
namespace {

/// The mean of `measure(x, y)`, which may also look one pixel to the right.
double mean(const std::function<double(std::uint32_t, std::uint32_t)>& measure) {
    double sum = 0;
    for (std::uint32_t y = 0; y < gallery_size.height; ++y) {
        for (std::uint32_t x = 0; x + 1 < gallery_size.width; ++x) {
            sum += measure(x, y);
        }
    }
    return sum / ((gallery_size.width - 1) * gallery_size.height);
}

double difference(const io::Picture& a, const io::Picture& b, std::uint32_t shift = 0, int channel = 0) {
    return mean([&](auto x, auto y) { return std::abs(pixel(a, x, y)[0] - pixel(b, x + shift, y)[channel]); });
}

std::vector<io::Picture> noises(const std::vector<std::string>& inputs) {
    std::vector<Exhibit> exhibits;
    exhibits.reserve(inputs.size());
    for (const std::string& each : inputs) {
        exhibits.push_back({"image.noise", R"("scale": 3, "octaves": 2, )" + each});
    }
    return render_gallery(exhibits);
}

TEST(Noise, EveryKindIsCentredVariedAndItsOwn) {
    std::vector<std::string> inputs;
    for (const char* kind : {"smooth", "ridged", "billow", "cells", "patches", "grain"}) {
        inputs.push_back(fmt::format(R"("kind": "{}")", kind));
    }
    const std::vector<io::Picture> pictures = noises(inputs);
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        SCOPED_TRACE(inputs[index]);
        const io::Picture& picture = pictures.at(index);
        EXPECT_NEAR(mean([&](auto x, auto y) { return pixel(picture, x, y)[0]; }), 128, 25);
        EXPECT_GT(mean([&](auto x, auto y) { return std::abs(pixel(picture, x, y)[0] - 128); }), 25);
        EXPECT_EQ(difference(picture, picture, 0, 2), 0);
        const double unrelated = difference(picture, pictures[(index + 1) % inputs.size()]);
        EXPECT_GT(unrelated, 30);
        EXPECT_EQ(difference(picture, picture, 1) < unrelated * 0.7, index + 1 < inputs.size()); // Only grain is rough.
    }
}

TEST(Noise, EvolvesSmoothlyForEverAndFollowsItsSeed) {
    const std::vector<io::Picture> pictures =
        noises({R"("evolve": 0)", R"("evolve": 0.01)", R"("evolve": 1)", R"("evolve": 767999999.99)", R"("seed": 1)",
                R"("warp": 1)", R"("colored": true)", R"("offset": [0.03125, 0])"});
    const io::Picture& first = pictures.at(0);
    for (const int near : {1, 3}) {
        EXPECT_THAT(difference(first, pictures.at(near)), testing::AllOf(testing::Gt(0.2), testing::Lt(4)));
    }
    for (const int far : {2, 4, 5}) {
        EXPECT_GT(difference(first, pictures.at(far)), 25);
    }
    EXPECT_GT(difference(pictures.at(6), pictures.at(6), 0, 1), 25);
    EXPECT_LT(difference(first, pictures.at(7), 1), 0.1);
}

} // namespace
} // namespace ghost::test
