#include "base/fit.hpp"
#include "loss/faulty.hpp"
#include "stage.hpp"

#include <fmt/format.h>

#include <random>

namespace ghost::test {
namespace {

using namespace std::chrono_literals;

enum class Fault : std::uint8_t { thrown, slow, crash, hang, lost, killed, stopped };
/// The watchdog takes most of a second to notice a hang or a stop.
constexpr std::array weights{25, 25, 14, 3, 14, 16, 3};
constexpr Size picture{128, 72};

class Chaos : public Stage {
protected:
    /// Takes screenshots for as long as it lives. The middle half of each side never holds a bar.
    std::jthread watch() {
        return std::jthread([this](const std::stop_token& stop) {
            for (; !stop.stop_requested(); std::this_thread::sleep_for(2ms)) {
                const std::uint64_t before = covers_;
                const WindowPixels now = pixels();
                // An empty one was taken across a resize.
                if (before % 2 == 0 && covers_ == before && now.size.area() != 0) {
                    ++screenshots;
                    blanks += middle_is_whole(now) ? 0 : 1;
                }
            }
        });
    }

    void cause(Fault fault) {
        const Json before = status();
        if (fault >= Fault::killed) {
            kill(before["engine_pid"], fault == Fault::killed ? SIGKILL : SIGSTOP);
        } else if (fault == Fault::lost) {
            layer.set(fmt::format("{} 1 lost sticky", std::array{"submit", "present", "acquire"}[random() % 3]));
        } else {
            set("fault", "mode", std::array{"throw", "slow", "crash", "hang"}[static_cast<int>(fault)]);
        }
        disturb();
        eventually("the fault to tell", [&] {
            const Json now = status();
            if (fault == Fault::lost) {
                return now["gpu"]["recoveries"] > before["gpu"]["recoveries"];
            }
            return fault >= Fault::crash ? now["restarts"] > before["restarts"] && now["gpu"]["state"] == "ok"
                                         : now["frame"] > before["frame"].get<int>() + 1 &&
                                               (fault == Fault::slow || !now["errors"].empty());
        });
        layer.set(""); // A new engine would count calls anew.
        await_motion();
        set("fault", "mode", "none");
        // Twenty engines in a row that are killed young mean giving up, which is not the subject here.
        if (fault >= Fault::killed && ++kills_ % 15 == 0) {
            std::this_thread::sleep_for(1100ms);
        }
    }

    std::mt19937 random{4}; // NOLINT(bugprone-random-generator-seed): the same faults on every run
    Faults layer{""};
    Json edits = Json::object();
    std::atomic<int> screenshots = 0;
    std::atomic<int> blanks = 0;

private:
    static bool middle_is_whole(const WindowPixels& now) {
        for (std::uint32_t y = now.size.height / 4; y < now.size.height * 3 / 4; y += 3) {
            for (std::uint32_t x = now.size.width / 4; x < now.size.width * 3 / 4; x += 3) {
                if (!is_moving_show(now.at(x, y))) {
                    return false;
                }
            }
        }
        return true;
    }

    /// What else may happen while the fault is under way.
    void disturb() {
        if (random() % 2 == 0) {
            const std::string name = fmt::format("edit{}", edits.size());
            edits[name] = random() % 1000;
            host->patch(fmt::format(
                R"([{{"op": "add", "path": "/nodes/{}", "value": {{"type": "math.add", "inputs": {{"a": {}}}}}}}])",
                name, edits[name].dump()));
        }
        const auto choice = random() % 6;
        if (choice == 0) {
            size_ = {picture.width + static_cast<std::uint32_t>(random() % 24),
                     picture.height + static_cast<std::uint32_t>(random() % 14)};
            display.resize(window, size_);
        } else if (choice == 1) {
            ++covers_; // Until the window has heard of it, the screen holds what covered it.
            expose();
        }
        eventually("the whole picture", [&] { return shows(size_, fit_inside(picture, size_)); });
        covers_ += covers_ % 2;
    }

    Size size_ = picture;
    std::atomic<std::uint64_t> covers_ = 0; ///< Odd while the window is covered.
    int kills_ = 0;
};

TEST_F(Chaos, TwoHundredFaultsLeaveNoBlankFrameAndLoseNoEdit) {
    play(moving_show(picture), {}, layer.environment());
    await_motion();
    std::discrete_distribution<int> faults(weights.begin(), weights.end());
    {
        const std::jthread watcher = watch();
        for (int count = 0; count < 200; ++count) {
            const int fault = faults(random);
            ASSERT_NO_THROW(cause(static_cast<Fault>(fault)))
                << "fault " << count << " of kind " << fault << host->log();
            ASSERT_EQ(blanks, 0) << "fault " << count << " of kind " << fault;
        }
    }
    RecordProperty("screenshots", screenshots);
    RecordProperty("restarts", status()["restarts"].get<int>());
    RecordProperty("recoveries", status()["gpu"]["recoveries"].get<int>());
    EXPECT_GT(screenshots, 400);
    EXPECT_EQ(blanks, 0);
    for (const auto& [name, value] : edits.items()) {
        EXPECT_EQ(host->call("pin_get", {{"pin", name}})["value"][0], value);
    }
    eventually("no errors", [&] { return status()["errors"].empty(); });
}

} // namespace
} // namespace ghost::test
