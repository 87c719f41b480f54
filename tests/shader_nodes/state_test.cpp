#include "clock/timeline.hpp"
#include "engine/offline.hpp"
#include "loss/faulty.hpp"
#include "shows.hpp"
#include "support/allocations.hpp"

namespace ghost::test {
namespace {

/// Red counts in a buffer, by twos, and green in a texture.
constexpr std::string_view counting = R"(
    @group(0) @binding(0) var<storage, read_write> counts: array<u32>;
    @group(0) @binding(1) var sums: texture_storage_2d<r32float, read_write>;
    @group(0) @binding(2) var out: texture_storage_2d<rgba8unorm, write>;
    @compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {
        counts[id.y * 16 + id.x] += 2;
        let sum = textureLoad(sums, id.xy).r + 1;
        textureStore(sums, id.xy, vec4f(sum));
        textureStore(out, id.xy, vec4f(f32(counts[id.y * 16 + id.x]), sum, 0, 255) / 255);
    })";
constexpr std::string_view counter = R"("counter": {"type": "shader.compute", "inputs": {"file": "a.wgsl"}})";

TEST(ShaderState, AdvancesOnceAFrameAndAHeldFrameLeavesNoTrace) {
    const Scratch folder;
    folder.write("a.fs", summing);
    folder.write("show.json", look_show("a.fs"));
    McpClient client(folder);
    EXPECT_EQ(look(client), (Rgb{1, 0, 0}));
    step(client, 5);
    EXPECT_EQ(look(client), (Rgb{5, 4, 0}));
    set(client, "rate", "100");
    EXPECT_EQ(look(client), (Rgb{104, 4, 0}));
    EXPECT_EQ(look(client, {{"alpha", true}}), (Rgb{104, 4, 0}));
    set(client, "rate", "2");
    step(client);
    EXPECT_EQ(look(client), (Rgb{7, 5, 0}));

    std::string edited(summing);
    folder.write("a.fs", edited.replace(edited.find("FRAMEINDEX, 0"), 13, "FRAMEINDEX, 9"));
    EXPECT_TRUE(shows(client, {7, 5, 9}));
    step(client);
    EXPECT_EQ(look(client), (Rgb{9, 6, 9}));
    set(client, "state_reset", "true");
    step(client, 2);
    EXPECT_EQ(look(client), (Rgb{4, 1, 9}));
}

TEST(ShaderState, AdvancesUnshownUnlessItRests) {
    const Scratch folder;
    folder.write("a.frag", glsl("1, 1, 1"));
    folder.write("a.fs", summing);
    folder.write("show.json", look_show("a.frag", "", R"("awake": {"type": "shader.pixel", "inputs": {"file": "a.fs"}},
        "resting": {"type": "shader.pixel", "inputs": {"file": "a.fs", "state_rests": true}})"));
    McpClient client(folder);
    step(client, 6);
    EXPECT_EQ(look(client, {{"node", "awake"}}), (Rgb{6, 5, 0}));
    EXPECT_EQ(look(client, {{"node", "resting"}}), (Rgb{1, 0, 0}));
}

TEST(ShaderState, SurvivesALostDeviceAndAKilledEngine) {
    Faulty show(R"({"ghostlight": 1, "nodes": {}})");
    show.folder.write("a.fs", summing);
    show.folder.write("a.wgsl", counting);
    show.client.call("show_open", {{"file", show.folder.write("shaders.json", look_show("a.fs", "", counter))}});
    const auto expect_frames = [&](int run) {
        EXPECT_EQ(look(show.client), (Rgb{run, run - 1, 0}));
        EXPECT_EQ(look(show.client, {{"node", "counter"}}), (Rgb{2 * run, run, 0}));
    };
    show.step(10);
    show.await_checkpoint();
    show.set("submit 1 lost sticky");
    expect_frames(10);
    EXPECT_EQ(show.recoveries(), 1);
    show.step(1);
    show.await_checkpoint();
    show.set("submit 1 lost sticky"); // In the step itself.
    show.step(1);
    expect_frames(12);
    show.set("");
    show.await_checkpoint();
    show.kill_engine();
    show.kill_engine();
    expect_frames(12);
    show.step(3);
    expect_frames(15);
}

TEST(ShaderState, TheWrongKindOfShaderIsAClearError) {
    const Scratch folder;
    folder.write("a.wgsl", counting);
    folder.write("show.json", look_show("a.wgsl"));
    EXPECT_THAT(ghostlight(folder, {"render", "show.json", "--frames", "1"}).errors,
                HasSubstr("a.wgsl is a compute shader; use shader.compute"));
}

TEST(ShaderState, ASteadyFrameAllocatesNothing) {
    const Scratch folder;
    folder.write("a.fs", summing);
    folder.write("a.wgsl", counting);
    engine::Offline offline(show::Document::read(folder.write("show.json", look_show("a.fs", "", counter))), {},
                            Clock::now());
    // The validation layers allocate in `submit`, which is left out.
    engine::Engine& engine = offline.engine();
    clock::Timeline timeline(engine.settings());
    std::uint64_t allocated = 0;
    for (int frame = 0; frame < 30; ++frame) {
        const std::uint64_t before = allocations();
        engine.run(timeline.advance(), frame < 10 ? engine::Patience::exact : engine::Patience::live);
        allocated += frame < 20 ? 0 : allocations() - before;
        engine.gpu().finish();
    }
    EXPECT_EQ(allocated, 0);
}

} // namespace
} // namespace ghost::test
