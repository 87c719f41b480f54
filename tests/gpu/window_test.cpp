#include "gpu/window.hpp"
#include "kit.hpp"
#include "support/display.hpp"

namespace ghost::test {
namespace {

using namespace gpu;
using Outcome = Window::Outcome;

/// On the CPU driver, since Xvfb offers a GPU's driver no way to present.
struct Presenting : testing::TestWithParam<const char*> {
    /// Presents until the condition holds, since the driver shows a picture in its own time.
    bool present_until(auto&& condition) {
        for (const auto deadline = Clock::now() + std::chrono::seconds(30); Clock::now() < deadline;) {
            const Outcome outcome = window->present(picture);
            gpu.submit();
            if (condition(outcome)) {
                return true;
            }
        }
        return false;
    }

    /// Whether the picture comes to lie at this corner and size, with black around it.
    bool comes_to_show(std::uint32_t left, std::uint32_t top, Size size) {
        return present_until([&](Outcome) {
            const WindowPixels seen = display->pixels(id);
            const std::uint32_t right = left + size.width - 1;
            const std::uint32_t bottom = top + size.height - 1;
            return seen.at(left, top) == 0xbc4010 && seen.at(right, bottom) == 0x0000ff &&
                   std::ranges::count(seen.colors, 0) == static_cast<std::ptrdiff_t>(seen.size.area() - size.area());
        });
    }

    std::unique_ptr<Display> display = std::make_unique<Display>();
    Variable display_name{"DISPLAY", display->name().c_str()};
    Variable off{"GHOSTLIGHT_GPU_OFF", GetParam()};
    std::uint32_t id = display->create_window({200, 200});
    Gpu gpu{"cpu"};
    Image picture = gpu.create_image({{4, 2}, Format::rgba8},
                                     contents<std::uint32_t>({0xff1040bc, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, 0xffff0000}));
    std::unique_ptr<Window> window = std::make_unique<Window>(gpu, id);
};
INSTANTIATE_TEST_SUITE_P(Off, Presenting, testing::Values("", "mailbox"));

TEST_P(Presenting, FitsThePictureThroughResizesHidingAndARebuild) {
    EXPECT_TRUE(comes_to_show(0, 50, {200, 100}));
    display->resize(id, {300, 60});
    EXPECT_TRUE(comes_to_show(90, 0, {120, 60}));

    display->set_mapped(id, false);
    EXPECT_TRUE(present_until([](Outcome outcome) { return outcome == Outcome::skipped; }));
    display->resize(id, {80, 40});
    display->set_mapped(id, true);
    EXPECT_TRUE(comes_to_show(0, 0, {80, 40}));

    window->present(picture); // This frame is never sent.
    gpu.rebuild();
    display->resize(id, {40, 40});
    EXPECT_TRUE(comes_to_show(0, 10, {40, 20}));
}

TEST_P(Presenting, ReportsAWindowThatHasVanished) {
    EXPECT_TRUE(comes_to_show(0, 50, {200, 100}));
    window->present(picture);
    display->destroy(id);
    gpu.submit();
    EXPECT_TRUE(present_until([](Outcome outcome) { return outcome == Outcome::gone; }));
    EXPECT_THAT([&] { Window(gpu, id); }, fails_with("does not exist"));
    window.reset();
    EXPECT_THAT(fetch<float>(gpu, chain(gpu, gpu.create_image(small_floats), 1)), testing::Each(1));
}

TEST_P(Presenting, ReportsADisplayThatHasVanished) {
    EXPECT_TRUE(comes_to_show(0, 50, {200, 100}));
    display.reset();
    EXPECT_TRUE(present_until([](Outcome outcome) { return outcome == Outcome::gone; }));
}

TEST(Window, SaysWhyItCannotPresent) {
    Display display;
    const std::uint32_t id = display.create_window({8, 8});
    const auto open_on = [&](const char* name) {
        return [=] {
            const Variable display_name("DISPLAY", name);
            const Variable off("GHOSTLIGHT_GPU_OFF", "present");
            Gpu gpu;
            const Window window(gpu, id);
        };
    };
    EXPECT_THAT(open_on(nullptr), fails_with("cannot connect"));
    EXPECT_THAT(open_on(display.name().c_str()), fails_with("cannot present"));
}

} // namespace
} // namespace ghost::test
