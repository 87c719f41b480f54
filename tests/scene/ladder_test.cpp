// PerfGuard's steps and presets, on a playing 3D scene.
#include "engine/guard/qualities.hpp"
#include "engine/offline.hpp"
#include "studio.hpp"
#include "support/mcp_client.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <ranges>
#include <thread>

namespace ghost::test {
namespace {

std::string turning_scene(std::string_view preset) {
    SceneStudio studio;
    studio.add("time.clock", "", "time");
    const std::string turn = studio.add("vector.join3", R"("y": @time.seconds)");
    studio.add("scene.render",
               fmt::format(R"("preset": "{}", "size": [32, 24], "bloom": 1, "scene": [{}, {}, {}])", preset,
                           studio.add("scene.object", fmt::format(R"("mesh": {}, "scale": 2, "rotation": {})",
                                                                  studio.add("mesh.box"), turn)),
                           studio.add("light.sun"), studio.add("scene.clouds")),
               "out");
    std::string show = studio.show("out");
    return show.insert(1, R"("fps": 240, "guard": {"budget_ms": 5000}, )");
}

struct Playing {
    explicit Playing(std::string_view preset) : client(with(turning_scene(preset))) { client.call("clock_resume"); }

    const Scratch& with(const std::string& show) const {
        folder.write("show.json", show);
        return folder;
    }
    void set(const std::string& key, const Json& value) {
        client.call("show_patch", {{"patch", {{{"op", "add"}, {"path", "/guard/" + key}, {"value", value}}}}});
    }
    Json until(const std::function<bool(const Json&)>& holds) {
        const auto deadline = Clock::now() + std::chrono::seconds(60);
        Json guard;
        while (!holds(guard = client.call("status")["guard"]) && Clock::now() < deadline) {
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
        }
        return guard;
    }

    Scratch folder;
    McpClient client;
};

TEST(Ladder, AllEightStepsAreTakenInOrderAndReleased) {
    Playing show("ultra");
    show.set("budget_ms", 0.01);
    EXPECT_EQ(show.until([](const Json& guard) { return guard["steps"].size() == 8; })["steps"],
              Json({"gi_low", "reflections_screen", "ao_horizon", "clouds_quarter", "shadows_pcf", "render_scale_80",
                    "splats_off", "emergency_present"}));
    show.set("budget_ms", 5000);
    EXPECT_EQ(show.until([](const Json& guard) { return guard["level"] == "full"; })["steps"], Json::array());
    EXPECT_THAT(show.client.call("status")["errors"], testing::IsEmpty());
}

TEST(Ladder, APresetIsRehearsedAndThenRefusedOrTaken) {
    Playing show("show");
    show.set("budget_ms", 0.05);
    show.set("preset", "ultra");
    EXPECT_EQ(show.until([](const Json& guard) { return !guard["preset_refused"].is_null(); })["preset"], "balanced");
    show.set("budget_ms", 5000);
    EXPECT_EQ(show.until([](const Json& guard) { return guard["preset"] == "ultra"; })["preset"], "ultra");
    EXPECT_THAT(show.client.call("status")["errors"], testing::IsEmpty());
}

TEST(Ladder, AStepFadesInAndOut) {
    SceneStudio studio;
    studio.add_props();
    studio.add("time.clock", "", "time");
    // A mirror shows a card that is behind the camera, and that creeps along.
    const std::string creeping = studio.add("vector.join3", R"("x": @time.seconds, "z": 1)");
    studio.add("scene.render",
               fmt::format(R"("camera": @flat, "preset": "ultra", "curve": "none", "size": 16, "scene": [{}, {}, {}])",
                           studio.card(R"("metallic": 1, "roughness": 0)", R"("scale": 2)"),
                           studio.card(R"("unlit": true, "double_sided": true)",
                                       R"("scale": [4, 1.1, 1], "position": )" + creeping),
                           studio.add("light.ambient", R"("intensity": 0)")),
               "out");
    engine::Offline offline(show::Document::parse(studio.show("out"), "show.json"), {}, Clock::now());
    image::Compositor& images = offline.engine().images();
    std::vector<gpu::Readback> pictures;
    offline.run(54, 0, [&](std::int64_t frame, bool /*changed*/) {
        pictures.push_back(offline.engine().gpu().read_back(images.picture()));
        image::Quality quality = images.quality();
        quality.economies.reflections_screen = frame >= 9 && frame < 31;
        images.set_quality(quality);
        return Clock::duration();
    });
    const auto level_in = [&](std::size_t frame) {
        return std::to_integer<int>(pictures[frame].wait()[std::size_t{4} * (32 * 96 + 48)]);
    };
    const int lost = level_in(9) - level_in(31);
    EXPECT_GT(lost, 40);
    EXPECT_NEAR(level_in(53), level_in(9), 2);
    for (std::size_t frame = 10; frame < pictures.size(); ++frame) {
        EXPECT_NEAR(level_in(frame), level_in(frame - 1), 0.3 * lost) << frame;
    }
}

TEST(Ladder, EachStepChangesThePicture) {
    SceneStudio studio;
    studio.add("time.clock", "", "time");
    const std::string box = studio.add("mesh.box");
    const std::string things = studio.add(
        "scene.object",
        fmt::format(
            R"("mesh": {}, "material": {}, "position": [[0, -1.5, 0], [0, 0, 0]], "scale": [[9, 1, 9], [1, 2, 1]], "rotation": {})",
            box, studio.add("material.pbr", R"("roughness": 0.2)"),
            studio.add("vector.join3", R"("y": @time.seconds)")));
    studio.add("scene.render",
               fmt::format(R"("preset": "ultra", "size": [48, 32], "bloom": 1, "scene": [{}, {}, {}])", things,
                           studio.add("light.sun", R"("direction": [-1, -1, 0.5], "size": 20, "intensity": 4)"),
                           studio.add("scene.clouds", R"("shadow": 0)")),
               "out");
    const auto picture_with = [&](const std::function<void(image::Quality&)>& change) {
        engine::Offline offline(show::Document::parse(studio.show("out"), "show.json"), {}, Clock::now());
        image::Quality quality;
        change(quality);
        offline.engine().images().set_quality(quality);
        offline.run(1, 0);
        const gpu::Readback picture = offline.engine().gpu().read_back(offline.engine().images().picture());
        offline.engine().gpu().submit();
        return std::vector(std::from_range, picture.wait());
    };
    const std::vector full = picture_with([](image::Quality&) {});
    for (const engine::StepOwner& owner : engine::step_owners()) {
        const std::vector less = picture_with(owner.take);
        const auto differs = [](std::byte a, std::byte b) {
            return std::abs(std::to_integer<int>(a) - std::to_integer<int>(b)) > 1;
        };
        EXPECT_GT(std::ranges::count(std::views::zip_transform(differs, full, less), true), 10) << name(owner.step);
    }
}

TEST(Ladder, ProbesRestWhileOnlyTheCameraMoves) {
    const Scratch folder;
    const Finished finished =
        ghostlight(folder, {"bench", "probes", "--size", "64x36", "--frames", "2", "--pictures", ".", "--json"},
                   {"GHOSTLIGHT_VALIDATE=0"});
    ASSERT_EQ(finished.exit.code, 0) << finished.output << finished.errors;
    EXPECT_EQ(Json::parse(finished.output)["quality"]["relit_while_still"], 0);
    EXPECT_TRUE(std::filesystem::exists(folder / "probes-last.png"));
}

} // namespace
} // namespace ghost::test
