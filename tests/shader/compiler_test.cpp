#include "base/error.hpp"
#include "base/files.hpp"
#include "base/jobs.hpp"
#include "shader/compiler.hpp"
#include "support/scratch.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>
#include <sstream>

namespace ghost::shader {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::uint32_t marker = 0x12340000;

/// A shader whose SPIR-V holds the word `marker + number`.
Source storing(std::uint32_t number) {
    return {fmt::format("#version 460\nlayout(local_size_x = 1) in;\nlayout(binding = 0) buffer B {{ uint x; }};\n"
                        "void main() {{ x = {}u; }}\n",
                        marker + number)};
}

/// A shader with a macro that expands to 2^40 copies of `statement`.
Source exploding(std::string_view statement) {
    std::string text = fmt::format("#version 460\nfloat x;\n#define M0 {}\n", statement);
    for (int level = 1; level <= 40; ++level) {
        text += fmt::format("#define M{0} M{1} M{1}\n", level, level - 1);
    }
    return {text + "void main() { M40 }\n", "bomb.comp"};
}

/// Runs the real sandbox through a script that notes each start.
class Shader : public testing::Test {
protected:
    Shader() {
        fs::remove_all(cache_folder());
        folder.write("starts", "");
        fs::create_symlink(sandbox_program(), folder / "real");
        write_program("");
    }

    void write_program(std::string_view comment) const {
        folder.write("sandbox",
                     fmt::format("#!/bin/sh\ncd \"${{0%/*}}\"\necho $$ >>starts\nexec ./real \"$@\"\n#{}", comment));
        fs::permissions(options.program, fs::perms::owner_all);
    }

    std::vector<int> started() const {
        std::istringstream lines(read_file(folder / "starts", 1 << 20));
        return {std::istream_iterator<int>(lines), {}};
    }

    void wait_for_a_start() const {
        while (started().empty()) {
            std::this_thread::sleep_for(2ms);
        }
    }

    static std::vector<fs::path> cached() { return {fs::directory_iterator(cache_folder() / "shaders"), {}}; }

    test::Scratch folder;
    CompilerOptions options{.program = folder / "sandbox"};
};

TEST_F(Shader, CompilesToSpirv16WithTheProgramBesideUs) {
    const Spirv words = Compiler().compile(storing(1));
    ASSERT_THAT(words, Contains(marker + 1));
    EXPECT_EQ(words[0], 0x07230203U);
    EXPECT_EQ(words[1], 0x00010600U);
}

TEST_F(Shader, MistakesAreNamedAndCostNoProcess) {
    Compiler compiler(options);
    const auto refusal = [&](const std::string& text) {
        return [&compiler, text] { compiler.compile({text, "look.comp"}); };
    };
    EXPECT_THAT(refusal("#version 460\nvoid main() {\n  tyop = 1;\n}"),
                ThrowsMessage<Error>(AllOf(HasSubstr("look.comp:3:3"), HasSubstr("tyop"))));
    EXPECT_THAT(refusal("#version 460\n"), ThrowsMessage<Error>(HasSubstr("entry point")));
    const auto header = folder.write("header.glsl", "void main() {}\n");
    EXPECT_THAT(refusal(fmt::format("#version 460\n#extension GL_GOOGLE_include_directive : require\n#include \"{}\"\n",
                                    header.string())),
                ThrowsMessage<Error>(HasSubstr("#include")));
    // glslang accepts this, and only validation knows that Vulkan has no Kernel capability (6).
    EXPECT_THAT(refusal("#version 460\n#extension GL_EXT_spirv_intrinsics : require\n"
                        "spirv_instruction(capabilities = [6], id = 0) void nothing();\nvoid main() { nothing(); }"),
                ThrowsMessage<Error>(HasSubstr("not valid for Vulkan")));
    EXPECT_THAT(compiler.compile(storing(1)), Contains(marker + 1));
    EXPECT_EQ(started().size(), 1);
}

TEST_F(Shader, ManyThreadsShareAFewSandboxes) {
    options.most_sandboxes = 2;
    Compiler compiler(options);
    Jobs jobs(6);
    for (std::uint32_t job = 0; job < 24; ++job) {
        jobs.add([&, job] { EXPECT_THAT(compiler.compile(storing(job / 2)), Contains(marker + job / 2)); });
    }
    jobs.wait();
    EXPECT_LE(started().size(), 2);
}

TEST_F(Shader, ASandboxKilledWhileIdleIsReplacedUnnoticed) {
    Compiler compiler(options);
    compiler.compile(storing(1));
    kill(started().at(0), SIGKILL);
    EXPECT_THAT(compiler.compile(storing(2)), Contains(marker + 2));
}

TEST_F(Shader, ACrashCostsOneError) {
    Compiler compiler(options);
    const std::jthread killer([&] {
        wait_for_a_start();
        kill(started().at(0), SIGKILL);
    });
    EXPECT_THAT([&] { compiler.compile(exploding("")); },
                ThrowsMessage<Error>(HasSubstr("SIGKILL while compiling bomb.comp")));
    EXPECT_THAT(compiler.compile(storing(1)), Contains(marker + 1));
}

TEST_F(Shader, AHangEndsAtTheTimeLimit) {
    options.time_limit = 200ms;
    Compiler compiler(options);
    EXPECT_THAT([&] { compiler.compile(exploding("")); }, ThrowsMessage<Error>(HasSubstr("more than 0.2 s")));
    for (const int id : started()) {
        EXPECT_NE(kill(id, 0), 0);
    }
}

TEST_F(Shader, RunawayMemoryCostsOneError) {
    options.memory_bytes = 128 << 20;
    Compiler compiler(options);
    EXPECT_THAT([&] { compiler.compile(exploding("x += x * x;")); },
                ThrowsMessage<Error>(HasSubstr("more than 128 MiB")));
    EXPECT_THAT(compiler.compile(storing(1)), Contains(marker + 1));
}

TEST_F(Shader, StoppingEndsARunningCompile) {
    Compiler compiler(options);
    const std::jthread stopper([&] {
        wait_for_a_start();
        compiler.stop();
    });
    EXPECT_THAT([&] { compiler.compile(exploding("")); }, ThrowsMessage<Error>(HasSubstr("stopped")));
}

TEST_F(Shader, AMissingProgramIsNamed) {
    fs::remove(options.program);
    EXPECT_THAT([&] { Compiler(options).compile(storing(1)); }, ThrowsMessage<Error>(HasSubstr(options.program)));
}

TEST_F(Shader, ACacheHitStartsNoProcessUntilTheCompilerChanges) {
    const Spirv words = Compiler(options).compile(storing(1));
    EXPECT_EQ(Compiler(options).compile(storing(1)), words);
    EXPECT_EQ(started().size(), 1);
    write_program("a new version");
    EXPECT_EQ(Compiler(options).compile(storing(1)), words);
    EXPECT_EQ(started().size(), 2);
}

TEST_F(Shader, ADamagedCacheEntryIsMadeAgain) {
    Compiler compiler(options);
    const Spirv words = compiler.compile(storing(1));
    const fs::path file = cached().at(0);
    const std::string good = read_file(file, 1 << 20);
    std::string flipped = good;
    flipped[good.size() / 2] ^= 1;
    for (const std::string& damaged : {std::string(), good.substr(0, 5), good.substr(0, good.size() - 4), flipped}) {
        write_file(file, damaged, Durability::crash);
        EXPECT_EQ(compiler.compile(storing(1)), words);
        EXPECT_EQ(read_file(file, 1 << 20), good);
    }
}

TEST_F(Shader, WorksWithoutACacheFolder) {
    fs::create_directories(cache_folder());
    write_file(cache_folder() / "shaders", "a file is in the way", Durability::crash);
    EXPECT_THAT(Compiler(options).compile(storing(1)), Contains(marker + 1));
}

TEST_F(Shader, TheCacheStaysWithinItsSize) {
    options.cache_bytes = 8000;
    Compiler compiler(options);
    for (std::uint32_t number = 0; number < 30; ++number) {
        compiler.compile(storing(number));
        std::uintmax_t total = 0;
        for (const fs::path& file : cached()) {
            total += fs::file_size(file);
        }
        ASSERT_LE(total, options.cache_bytes);
    }
    EXPECT_THAT(cached().size(), AllOf(testing::Gt(5), testing::Lt(30)));
}

} // namespace
} // namespace ghost::shader
