#include "base/fit.hpp"
#include "loss/faulty.hpp"
#include "stage.hpp"

namespace ghost::test {
namespace {

class FailedGpu : public Stage {
protected:
    void fail_for_good(std::vector<std::string> options) {
        play(moving_show(), std::move(options), faults.environment());
        await_motion();
        faults.set("submit 30 lost sticky\ndevice 1 refused lasting");
        eventually("recovery to fail", [&] { return status()["gpu"]["state"] == "failed"; });
    }

    /// White letters on red, all over.
    bool shows_banner(Size size) {
        const WindowPixels now = pixels();
        const auto letters = std::ranges::count(now.colors, 0xffffff);
        return now.size == size && letters > std::ssize(now.colors) / 50 &&
               letters + std::ranges::count(now.colors, 0xdc0000) == std::ssize(now.colors);
    }

    Faults faults{""};
};

TEST_F(FailedGpu, TheOperatorSeesARedBannerUntilAnEngineDraws) {
    fail_for_good({});
    eventually("the banner", [&] { return shows_banner({128, 72}); });
    display.resize(window, {400, 90});
    eventually("a resized banner", [&] { return shows_banner({400, 90}); });
    faults.set("");
    eventually("the show", [&] { return shows({400, 90}, {160, 90}); });
    await_motion();
}

TEST_F(FailedGpu, AFullScreenHoldsItsPicture) {
    fail_for_good({"--fullscreen"});
    eventually("another engine to fail", [&] { return status()["restarts"] >= 2; });
    const auto holds = [&] { return shows(screen, fit_inside({128, 72}, screen)); };
    EXPECT_TRUE(holds());
    expose();
    eventually("the picture after an expose", holds);
}

} // namespace
} // namespace ghost::test
