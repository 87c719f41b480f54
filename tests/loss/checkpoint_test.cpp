#include "clock/timeline.hpp"
#include "engine/gpu_checkpoint.hpp"
#include "engine/offline.hpp"
#include "engine/suspicion.hpp"
#include "faulty.hpp"
#include "support/allocations.hpp"
#include "support/program.hpp"

#include <algorithm>
#include <random>

namespace ghost::test {
namespace {

Rgba middle(const io::Picture& picture) { return pixel(picture, picture.size.width / 2, picture.size.height / 2); }

TEST(Checkpoint, AHeldShowComesBackAndStepsOnAsItWouldHave) {
    Faulty show(feedback_show);
    const std::vector<io::Picture> frames = render(Scratch(), feedback_show, 14);
    const auto expect_frame = [&](int run) {
        EXPECT_EQ(middle(show.client.screenshot()), middle(frames[run - 1])) << run;
    };
    show.step(10);
    show.await_checkpoint();
    show.set("submit 1 lost sticky");
    expect_frame(10);
    show.step(1);
    expect_frame(11);

    show.await_checkpoint();
    show.set("submit 1 lost sticky"); // In the step itself.
    show.step(1);
    expect_frame(12);
    EXPECT_EQ(show.recoveries(), 2);

    show.set("");
    show.await_checkpoint();
    show.kill_engine();
    expect_frame(12);
    show.step(2);
    expect_frame(14);
}

TEST(Checkpoint, APlayingShowCarriesOnFromARecentOne) {
    Faulty show(feedback_show, {"show.json", "--offscreen"});
    const auto red = [&] { return middle(show.client.screenshot())[0]; };
    ASSERT_TRUE(eventually([&] { return red() > 100; }));
    const int earlier = red();
    std::this_thread::sleep_for(std::chrono::seconds(2));
    show.set("submit 1 lost sticky");
    EXPECT_GE(red(), earlier);
    EXPECT_EQ(show.recoveries(), 1);
    show.set("");
    show.kill_engine();
    EXPECT_GE(red(), earlier);
}

TEST(Checkpoint, FitsANewSizeAndIsNotForAnotherShow) {
    Faulty show(feedback_show);
    show.step(20);
    const Rgba before = middle(show.client.screenshot());
    show.await_checkpoint();
    show.client.patch(R"([{"op": "replace", "path": "/size", "value": [40, 50]}])");
    show.kill_engine();
    EXPECT_EQ(middle(show.client.screenshot()), before);

    show.client.call("show_open", {{"file", (show.folder / "show.json").string()}, {"discard", true}});
    const std::string fresh = show.client.screenshot_png();
    show.set("submit 1 lost");
    EXPECT_EQ(show.client.screenshot_png(), fresh);
    EXPECT_LT(middle(show.client.screenshot())[0], before[0] / 2);
}

/// Runs frames until a checkpoint has been begun and has arrived, and returns how many allocations that took.
std::uint64_t run_a_cycle(engine::Engine& engine, engine::GpuCheckpoint& checkpoint, SharedMemory& memory,
                          clock::Timeline& timeline) {
    const std::uint64_t before = allocations();
    const std::int64_t first = timeline.frames_run();
    for (engine::CheckpointStore store(memory); store.moment().frames_run <= first;) {
        engine.run(timeline.advance(), engine::Patience::exact);
        checkpoint.record(timeline.frames_run(), false);
        engine.submit();
        checkpoint.sent();
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    return allocations() - before;
}

TEST(Checkpoint, AllocatesNothingOnceSteady) {
    // NOLINTBEGIN(concurrency-mt-unsafe): no other thread reads variables
    const std::string validate = std::getenv("GHOSTLIGHT_VALIDATE");
    setenv("GHOSTLIGHT_VALIDATE", "0", 1); // The layer allocates.
    engine::Offline offline(show::Document::parse(std::string(feedback_show), "show.json"), {}, Clock::now());
    setenv("GHOSTLIGHT_VALIDATE", validate.c_str(), 1);
    // NOLINTEND(concurrency-mt-unsafe)
    offline.run(4, 0);
    SharedMemory memory("test");
    SharedMemory view{Descriptor(dup(memory.descriptor()))};
    engine::GpuCheckpoint checkpoint(offline.engine(), memory);
    clock::Timeline timeline(offline.engine().settings());
    run_a_cycle(offline.engine(), checkpoint, view, timeline);
    run_a_cycle(offline.engine(), checkpoint, view, timeline);
    EXPECT_EQ(run_a_cycle(offline.engine(), checkpoint, view, timeline), 0);
}

TEST(CheckpointStore, KeepsTheLatestWholeWhereverAWriteStops) {
    using Entry = engine::CheckpointStore::Entry;
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the same on every run
    SharedMemory memory("test");
    std::vector<Entry> latest;
    for (std::uint64_t round = 1; round < 500; ++round) {
        engine::CheckpointStore store(memory);
        std::vector<Entry> next;
        std::ranges::copy_if(latest, std::back_inserter(next), [&](const Entry&) { return random() % 2 == 0; });
        const std::size_t kept = next.size();
        next.resize(kept + (random() % 4));
        for (Entry& entry : std::span(next).subspan(kept)) {
            entry = {.key = random(), .bytes = 1 + (random() % 1000)};
        }
        store.plan(next, {});
        for (const Entry& entry : std::span(next).subspan(kept)) {
            std::ranges::fill(store.bytes(entry), static_cast<std::byte>(entry.key));
            ASSERT_LT(entry.offset, 30'000);
        }
        if (random() % 3 != 0) {
            store.commit();
            latest = next;
        }
        ASSERT_TRUE(std::ranges::equal(store.entries(), latest, {}, &Entry::key, &Entry::key));
        for (const Entry& entry : store.entries()) {
            ASSERT_EQ(std::ranges::count(store.bytes(entry), static_cast<std::byte>(entry.key)), entry.bytes);
        }
    }
}

TEST(Suspicion, BlamesAPassThatLosesTheDeviceOnlyNowAndThen) {
    engine::Suspicion suspicion;
    Clock::time_point now = Clock::now();
    int losses = 0;
    for (bool blamed = false; !blamed && losses < 20; ++losses) {
        now += std::chrono::seconds(5);
        const bool isolated = suspicion.decoys(now).has_value();
        blamed = suspicion.lost(isolated, isolated ? 7 : 0, now);
        suspicion.survived();
    }
    EXPECT_EQ(losses, 7);
    EXPECT_FALSE(suspicion.decoys(now));
}

} // namespace
} // namespace ghost::test
