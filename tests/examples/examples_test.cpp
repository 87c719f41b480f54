#include "base/files.hpp"
#include "show/document.hpp"
#include "support/program.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <functional>
#include <numeric>

namespace ghost::test {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t file_limit = 1 << 20;
constexpr int frames = 12;

/// The JSON files in examples/. The shows are at the top, and their subpatches in folders below.
template <typename Listing>
std::vector<std::string> listed() {
    const fs::path folder = source_folder() / "examples";
    std::vector<std::string> names;
    for (const fs::directory_entry& entry : Listing(folder)) {
        if (entry.path().extension() == ".json" && entry.path().stem().extension() != ".venue" &&
            entry.path().parent_path() != folder / "plugin") { // It has its own test.
            names.push_back(entry.path().lexically_relative(folder));
        }
    }
    std::ranges::sort(names);
    return names;
}

std::vector<io::Picture> draw(const fs::path& show, const std::string& start) {
    const Scratch folder;
    const Finished finished = ghostlight(folder, {"render", show, "--frames", std::to_string(frames), "--size",
                                                  "160x90", "--start", start, "--out", "%d.png"});
    EXPECT_EQ(finished.exit.code, 0) << finished.errors;
    std::vector<io::Picture> pictures;
    pictures.reserve(frames);
    for (int frame = 0; frame < frames; ++frame) {
        pictures.push_back(io::read_png(folder / (std::to_string(frame) + ".png")));
    }
    return pictures;
}

/// Each pixel's strongest channel.
std::vector<int> brightness(const io::Picture& picture) {
    std::vector<int> levels;
    for (std::uint32_t y = 0; y < picture.size.height; ++y) {
        for (std::uint32_t x = 0; x < picture.size.width; ++x) {
            const Rgba color = pixel(picture, x, y);
            levels.push_back(std::max({color[0], color[1], color[2]}));
        }
    }
    return levels;
}

double mean_brightness(const io::Picture& picture) {
    const std::vector<int> levels = brightness(picture);
    return std::reduce(levels.begin(), levels.end(), 0.0) / static_cast<double>(levels.size());
}

void expect_tidy(const fs::path& file) {
    const Finished finished = ghostlight(Scratch(), {"validate", file, "--json"});
    EXPECT_EQ(finished.exit.code, 0);
    EXPECT_THAT(finished.output, testing::HasSubstr(R"("errors":[],"warnings":[])"));
    const std::string text = read_file(file, file_limit);
    EXPECT_EQ(text, show::Document::read(file).text());
    EXPECT_THAT(text, testing::HasSubstr("\n  \"about\": \""));
}

void expect_alive(const std::vector<io::Picture>& pictures) {
    const std::vector<int> early = brightness(pictures[frames / 2]);
    std::vector<int> late = brightness(pictures.back());
    const std::size_t hundredth = late.size() / 100;

    const std::size_t moved =
        std::transform_reduce(early.begin(), early.end(), late.begin(), std::size_t{0}, std::plus(),
                              [](int before, int after) { return std::abs(after - before) > 2 ? 1U : 0U; });
    EXPECT_GT(moved, hundredth) << "it stands still";

    std::ranges::sort(late);
    EXPECT_GT(late[late.size() - hundredth] - late[hundredth], 64) << "it is flat";

    for (int frame = 1; frame < frames; ++frame) {
        EXPECT_NEAR(mean_brightness(pictures[frame]), mean_brightness(pictures[frame - 1]), 12) << "it flashes";
    }
}

class Example : public testing::TestWithParam<std::string> {
protected:
    static fs::path file() { return source_folder() / "examples" / GetParam(); }
};

TEST_P(Example, MovesAndRepeatsExactly) {
    const std::vector<io::Picture> first = draw(file(), "0");
    expect_alive(first);
    EXPECT_TRUE(
        std::ranges::equal(first, draw(file(), "0"), std::ranges::equal, &io::Picture::bytes, &io::Picture::bytes));
}

TEST_P(Example, StillMovesAfterADay) { expect_alive(draw(file(), "86400")); }

INSTANTIATE_TEST_SUITE_P(Every, Example, testing::ValuesIn(listed<fs::directory_iterator>()));

TEST(Examples, AreValidDescribedAndInTheSavedForm) {
    const std::vector<std::string> names = listed<fs::recursive_directory_iterator>();
    EXPECT_THAT(names, testing::Contains("demo.json"));
    for (const std::string& name : names) {
        SCOPED_TRACE(name);
        expect_tidy(source_folder() / "examples" / name);
    }
}

TEST(Starter, IsTidyAndMoves) {
    const Scratch folder;
    ASSERT_EQ(ghostlight(folder, {"new", "mine"}).exit.code, 0);
    expect_tidy(folder / "mine/show.json");
    expect_alive(draw(folder / "mine/show.json", "0"));
}

} // namespace
} // namespace ghost::test
