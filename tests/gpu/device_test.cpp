#include "base/files.hpp"
#include "base/process.hpp"
#include "kit.hpp"
#include "shaders/test_add_image.hpp"
#include "shaders/test_texts.hpp"
#include "support/scratch.hpp"

#include <fstream>
#include <thread>

namespace ghost::test {
namespace {

using namespace gpu;
using testing::Each;
using testing::HasSubstr;

void expect_to_draw(Gpu& gpu) {
    EXPECT_THAT(fetch<float>(gpu, chain(gpu, gpu.create_image(small_floats), 2)), Each(2));
}

/// Death tests then start the program anew, and what they leave in the temporary folder is removed.
struct FreshDeathTests {
    FreshDeathTests() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }

    Scratch folder;
    Variable temporary{"TMPDIR", folder.path().c_str()};
};

TEST(Device, IsChosenByPartOfItsNameInAnyCase) {
    const std::string best = Gpu().name();
    std::string part = best.substr(1, 6);
    std::ranges::transform(part, part.begin(), [](char c) { return static_cast<char>(std::toupper(c)); });
    EXPECT_EQ(Gpu(part).name(), best);
    EXPECT_THAT([] { Gpu("Voodoo"); }, fails_with("no usable GPU matches \"Voodoo\""));
    EXPECT_THAT([] { Gpu("Voodoo"); }, fails_with(best));
}

TEST(Device, TheBundledDriverNeedsNoneFromTheSystem) {
    const Variable drivers("VK_DRIVER_FILES", "/dev/null/none.json");
    EXPECT_TRUE(Gpu().is_cpu());
    Gpu gpu("cpu");
    EXPECT_THAT(gpu.name(), HasSubstr("llvmpipe"));
    expect_to_draw(gpu);
}

TEST(Device, TheBundledDriverIsLoadedOnlyToBeUsed) {
    const FreshDeathTests fresh;
    const auto exit_with_verdict = [] {
        const bool is_cpu = Gpu().is_cpu();
        std::string mapped;
        std::getline(std::ifstream("/proc/self/maps"), mapped, '\0');
        std::_Exit(mapped.contains("libvulkan_lvp") == is_cpu ? 0 : 1);
    };
    EXPECT_EXIT(exit_with_verdict(), testing::ExitedWithCode(0), "");
}

TEST(Device, HavingNoneIsExplained) {
    // A copy of this program has no bundled driver beside it.
    const Scratch elsewhere;
    std::filesystem::create_directory(elsewhere / "bin");
    std::filesystem::copy(program_file(), elsewhere / "bin/copy");
    const Finished run = run_process({.arguments = {elsewhere / "bin/copy", "--gtest_filter=Frame.EachSees*"},
                                      .environment = {"VK_DRIVER_FILES=/dev/null/none.json"}},
                                     std::chrono::seconds(60));
    EXPECT_THAT(run.output, HasSubstr("there is no Vulkan device; install"));
}

TEST(Device, BadSettingsAreNamed) {
    const auto open_with = [](const char* name, const char* value) {
        return [=] {
            const Variable variable(name, value);
            const Gpu gpu;
        };
    };
    EXPECT_THAT(open_with("GHOSTLIGHT_GPU_OFF", "mailbox,timestamp"), fails_with("did you mean \"timestamps\""));
    EXPECT_THAT(open_with("GHOSTLIGHT_GPU_MEMORY_MB", "1GB"), fails_with("whole number"));
    const Variable validate("GHOSTLIGHT_VALIDATE", "0");
    EXPECT_THAT(open_with("GHOSTLIGHT_GPU_OFF", "barriers"), fails_with("only for use with"));
}

TEST(Device, ARebuildRefillsEverythingUnderTheSameHandles) {
    Gpu gpu;
    const Image loaded = gpu.create_image(small_floats, contents(std::vector(small_floats.size.area(), 7.0F)));
    const Image drawn = gpu.create_image(small_floats);
    const Buffer words = gpu.create_buffer(8, contents<std::uint32_t>({1, 2}));
    const Buffer zeros = gpu.create_buffer(8);
    const Pipeline own = gpu.create_pipeline("own", {std::from_range, shaders::test_add_image.words});
    const ReadImage index = add(gpu, loaded, drawn, 1);
    gpu.fill(any_label, zeros, 9);
    const Readback sent = gpu.read_back(drawn);
    gpu.submit();

    for (std::uint32_t epoch = 1; epoch <= 2; ++epoch) {
        const Readback unsent = gpu.read_back(chain(gpu, loaded, 2));
        gpu.rebuild();
        EXPECT_EQ(gpu.epoch(), epoch);
        EXPECT_TRUE(unsent.ready());
        EXPECT_THROW(unsent.wait(), DeviceLost);
        EXPECT_THAT(fetch<float>(gpu, drawn), Each(0));

        Pass pass = gpu.pass(any_label);
        EXPECT_EQ(pass.read(loaded), index);
        pass.dispatch(own, cover(small_floats.size, {8, 8}), AddImage{index, pass.write(drawn), {2}});
        EXPECT_THAT(fetch<float>(gpu, drawn), Each(9));
        mix(gpu, words, zeros, zeros, 2);
        EXPECT_THAT(fetch<std::uint32_t>(gpu, zeros), testing::ElementsAre(4, 7));
    }
    EXPECT_THAT(values<float>(sent), Each(8));
}

TEST(Validation, CatchesAMissingBarrierBetweenBindlessPasses) {
    if (!validating()) {
        GTEST_SKIP() << "needs the validation layer";
    }
    const FreshDeathTests fresh;
    const Variable off("GHOSTLIGHT_GPU_OFF", "barriers");
    // Each frame has dispatches alone, so only they can be what the layer objects to.
    const auto images = [] {
        Gpu gpu;
        const Image image = gpu.transient_image(small_floats);
        Pass pass = gpu.pass(any_label);
        pass.write(image);
        pass.dispatch(gpu.pipeline(shaders::test_add_image), {0}, AddImage{});
        chain(gpu, image, 1);
        gpu.finish();
    };
    const auto buffers = [] {
        Gpu gpu;
        const Buffer buffer = gpu.transient_buffer(4);
        Pass pass = gpu.pass(any_label);
        pass.write(buffer);
        pass.dispatch(gpu.pipeline(shaders::test_add_image), {0}, AddImage{});
        mix(gpu, buffer, buffer, gpu.transient_buffer(4), 1);
        gpu.finish();
    };
    EXPECT_DEATH(images(), "SYNC-HAZARD-READ-AFTER-WRITE");
    EXPECT_DEATH(buffers(), "SYNC-HAZARD-READ-AFTER-WRITE");
}

TEST(Validation, FailsWithoutItsLayer) {
    const Scratch empty;
    const Variable validate("GHOSTLIGHT_VALIDATE", "1");
    const Variable added("VK_ADD_LAYER_PATH", nullptr);
    const Variable layers("VK_LAYER_PATH", empty.path().c_str());
    EXPECT_THAT([] { Gpu(); }, fails_with("validation layer was not found"));
}

TEST(Pipelines, AreMadeOnOtherThreadsWhileFramesRun) {
    Gpu gpu;
    std::vector<Pipeline> made(8);
    {
        std::vector<std::jthread> threads;
        threads.reserve(made.size());
        for (Pipeline& pipeline : made) {
            threads.emplace_back([&gpu, &pipeline] {
                pipeline = gpu.create_pipeline("copy", {std::from_range, shaders::test_add_image.words});
            });
        }
        expect_to_draw(gpu);
    }
    gpu.destroy(made[0]); // Perhaps while it is being built.
    gpu.wait_for_pipelines();
    EXPECT_THAT([&] { gpu.ready(made[0]); }, fails_with("does not exist"));
    EXPECT_TRUE(std::ranges::all_of(std::span(made).subspan(1), [&](Pipeline each) { return gpu.ready(each); }));
    EXPECT_EQ(gpu.pipeline(shaders::test_add_image), gpu.pipeline(shaders::test_add_image));
    EXPECT_THAT([&] { gpu.create_pipeline("junk", {1, 2, 3}); }, fails_with("\"junk\" is not SPIR-V"));
}

TEST(Pipelines, TheCacheSurvivesCorruptionAndAnUnwritableFolder) {
    const Scratch home;
    const auto run = [](const std::filesystem::path& cache) {
        const Variable folder("XDG_CACHE_HOME", cache.c_str());
        Gpu gpu;
        expect_to_draw(gpu);
        gpu.wait_for_pipelines();
    };
    run(home.path());
    const auto file = std::filesystem::directory_iterator(home / "ghostlight/pipelines")->path();
    std::string damaged = read_file(file, 1 << 26);
    damaged.back() ^= 1;
    for (const std::string& content : {damaged, std::string("short")}) {
        write_file(file, content, Durability::crash);
        run(home.path());
        EXPECT_NE(read_file(file, 1 << 26), content);
    }
    run(home.write("a file", ""));
}

TEST(Shaders, TextsAreEmbeddedUnderTheirIncludePaths) {
    ASSERT_EQ(shaders::test_texts.size(), 2);
    EXPECT_EQ(shaders::test_texts[0].path, "gpu/bindless.glsl");
    EXPECT_THAT(std::string(shaders::test_texts[0].text), HasSubstr("#include \"gpu/shared.h\"\n"));
}

} // namespace
} // namespace ghost::test
