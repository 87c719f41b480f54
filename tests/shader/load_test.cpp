#include "base/files.hpp"
#include "base/jobs.hpp"
#include "shader/compiler.hpp"
#include "support/eventually.hpp"
#include "support/scratch.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>

namespace ghost::shader {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// Runs the real sandbox through a script that notes each start, and holds it back while the file `hold` exists.
class Load : public testing::Test {
protected:
    Load() {
        folder.write("starts", "");
        fs::create_symlink(sandbox_program(), folder / "real");
        folder.write("sandbox", "#!/bin/sh\ncd \"${0%/*}\"\necho >>starts\nwhile [ -e hold ]; do sleep 0.01; done\n"
                                "exec ./real \"$@\"\n");
        fs::permissions(options.program, fs::perms::owner_all);
    }

    std::uintmax_t starts() const { return fs::file_size(folder / "starts"); }
    double first_default() const { return Compiler(options).load(look).inputs.at(0).value[0]; }

    test::Scratch folder;
    CompilerOptions options{.program = folder / "sandbox"};
    fs::path look = folder.write("look.fs", "/*{}*/\n#include \"lib.glsl\"\nvoid main() {}");
    fs::path library = folder.write("lib.glsl", "uniform float k = 1.;");
};

TEST_F(Load, TheCacheServesUntilAnySourceChangesOrAppears) {
    EXPECT_EQ(first_default(), 1);
    const Effect cached = Compiler(options).load(look);
    EXPECT_EQ(starts(), 1);
    EXPECT_THAT(cached.sources, ElementsAre(look, library));
    EXPECT_THAT(cached.absent, ElementsAre(folder / "look.vs", folder / "look.vert"));
    folder.write("lib.glsl", "uniform float k = 2.;");
    EXPECT_EQ(first_default(), 2);
    folder.write("look.vs", "uniform float first = 3.; void main() {}");
    EXPECT_EQ(first_default(), 3);
}

TEST_F(Load, AFailureSaysWhatToWatch) {
    const auto watched = [&](const fs::path& file) {
        try {
            Compiler(options).load(file);
        } catch (const LoadError& error) {
            return error.files();
        }
        return std::vector<std::string>();
    };
    folder.write("lib.glsl", "#include \"next.glsl\"");
    EXPECT_THAT(watched(look),
                testing::IsSupersetOf({look.string(), library.string(), (folder / "next.glsl").string()}));
    EXPECT_THAT(watched(folder / "none.fs"), ElementsAre(folder / "none.fs"));
}

TEST_F(Load, ALoadThatIsNoLongerWantedEnds) {
    Compiler compiler(options);
    folder.write("hold", "");
    const std::stop_source newer;
    const std::jthread saver([&] {
        EXPECT_TRUE(test::eventually([&] { return starts() == 1; }));
        newer.request_stop();
    });
    EXPECT_THAT([&] { compiler.load(look, {.stop = newer.get_token()}); },
                ThrowsMessage<LoadError>(HasSubstr("no longer wanted")));
    fs::remove(folder / "hold");
    EXPECT_EQ(compiler.load(look).inputs.size(), 1);
}

TEST_F(Load, ALiveLoadFromTheCacheLeavesASandboxReadyForEdits) {
    Compiler(options).load(look);
    Compiler compiler(options);
    compiler.load(look, {.live = true});
    ASSERT_TRUE(test::eventually([&] { return starts() == 2; }));
    folder.write("lib.glsl", "uniform float k = 2.;");
    EXPECT_EQ(compiler.load(look, {.live = true}).inputs.at(0).value[0], 2);
    EXPECT_EQ(starts(), 2);
}

TEST_F(Load, ManyFilesShareAFewSandboxes) {
    options.most_sandboxes = 2;
    Compiler compiler(options);
    Jobs jobs(8);
    for (int number = 0; number < 40; ++number) {
        const fs::path file =
            folder.write(fmt::format("{}.frag", number), fmt::format("uniform int k = {}; void main() {{}}", number));
        jobs.add([&, file, number] { EXPECT_EQ(compiler.load(file).inputs.at(0).value[0], number); });
    }
    jobs.wait();
    EXPECT_LE(starts(), 2);
}

} // namespace
} // namespace ghost::shader
