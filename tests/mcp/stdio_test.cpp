#include "mcp/shows.hpp"
#include "support/program.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>

#include <random>

namespace ghost::test {
namespace {

using testing::HasSubstr;

Launch host(const Scratch& folder) {
    return {.arguments = {ghostlight_program(), "play", "show.json", "--offscreen", "--paused", "--mcp", "stdio"},
            .folder = folder.path()};
}

TEST(Stdio, AFileOfRequestsIsAnsweredAsItWasTyped) {
    const SmallShow folder;
    const std::string requests = "\xEF\xBB\xBF" + to_text(plain_request(1, "ping")) + "\r\n\r\n  \n" +
                                 to_text(plain_request(2, "tools/call", tool("show_get", {{"path", "/size"}})));
    const Descriptor input(open(folder.write("requests", requests).c_str(), O_RDONLY | O_CLOEXEC));
    Launch launch = host(folder);
    launch.input = input.get();
    const Finished finished = run_process(launch, std::chrono::minutes(2));
    EXPECT_EQ(finished.exit.code, 0) << finished.errors;
    const std::size_t end = finished.output.find('\n');
    EXPECT_EQ(Json::parse(finished.output.substr(0, end)).at("id"), 1);
    EXPECT_EQ(Json::parse(finished.output.substr(end)).at("result").at("structuredContent").at("value"),
              Json({16, 16}));
}

TEST(Stdio, WithNoInputTheHostSaysNothingAndExits) {
    const SmallShow folder;
    const Finished finished = run_process(host(folder), std::chrono::minutes(2));
    EXPECT_EQ(finished.exit.code, 0) << finished.errors;
    EXPECT_EQ(finished.output, "");
}

TEST(Stdio, WhatALibraryPrintsGoesToStandardError) {
    const SmallShow folder;
    McpClient client(folder);
    client.call("status");
    const std::string printed = "/proc/" + std::to_string(client.process_id()) + "/fd/";
    EXPECT_EQ(std::filesystem::read_symlink(printed + "1"), std::filesystem::read_symlink(printed + "2"));
}

TEST(Stdio, ClosingTheInputEndsTheHostWhateverIsUnderWay) {
    const SmallShow folder;
    McpClient client(folder);
    client.call("status");
    const int brief = client.send("clock_step", {{"frames", 2}});
    const int endless = client.send("clock_step", {{"frames", 1'000'000'000}});
    client.send("events", {{"wait_ms", hour_ms}});
    client.close_input();
    EXPECT_EQ(client.wait_for_exit().code, 0);
    EXPECT_EQ(client.receive(brief).at("frame"), 2);
    EXPECT_EQ(client.response(endless).at("result").at("isError"), true);
}

TEST(Stdio, QuitIsAnsweredBeforeTheHostExits) {
    const SmallShow folder;
    McpClient client(folder);
    const int quit = client.send("quit");
    EXPECT_EQ(client.wait_for_exit().code, 0);
    EXPECT_EQ(client.receive(quit), Json::object());
}

TEST(Stdio, ALargePatchIsAppliedAndAnOversizedOneRefused) {
    const SmallShow folder;
    McpClient client(folder);
    const auto padded = [&](int id, std::size_t mebibytes) {
        std::string line = R"({"jsonrpc":"2.0","method":"tools/call","params":{"name":"show_patch","arguments":)"
                           R"({"patch":[{"op":"add","path":"/fps","value":30})";
        line.append(mebibytes << 20, ' ').append(R"(]}},"id":)" + std::to_string(id) + "}\n");
        client.write(line);
        return client.response(id);
    };
    EXPECT_THAT(to_text(padded(101, 128).at("error")), HasSubstr("128 MiB"));
    EXPECT_EQ(padded(102, 50).at("result").at("structuredContent").at("revision"), 1);
}

TEST(Stdio, NoMessageReachesTenMebibytes) {
    const Scratch folder;
    const Size size{1700, 1700};
    std::vector<std::uint32_t> noise(size.area());
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the same picture on every run
    std::ranges::generate(noise, [&] { return static_cast<std::uint32_t>(random()); });
    folder.write("noise.png", io::encode_png(std::as_bytes(std::span(noise)), size, false));
    const std::string slashes(1'500'000, '\\'); // Twice as long as JSON, and twice again as text.
    folder.write("show.json", to_text({{"ghostlight", 1},
                                       {"size", {size.width, size.height}},
                                       {"output", "noise"},
                                       {"nodes",
                                        {{"noise", {{"type", "image.file"}, {"inputs", {{"file", "noise.png"}}}}},
                                         {"in", {{"type", "string.value"}, {"inputs", {{"text", slashes}}}}}}}}));
    McpClient client(folder);
    EXPECT_EQ(client.screenshot().size.width, 850);
    EXPECT_TRUE(client.call("show_get", {{"path", "/nodes/in/inputs/text"}}).at("value") == slashes);
    EXPECT_THAT(client.longest_message(), testing::AllOf(testing::Gt(8 << 20), testing::Lt(10 << 20)));
}

TEST(Stdio, AClientThatDoesNotReadHoldsUpOnlyItself) {
    const SmallShow folder;
    std::string requests;
    for (int id = 0; id < 100'000; ++id) { // Their replies would come to a gigabyte.
        requests += to_text(plain_request(id, "tools/list")) + '\n';
    }
    const Descriptor input(open(folder.write("requests", requests).c_str(), O_RDONLY | O_CLOEXEC));
    const Pipe unread = make_pipe();
    Launch launch{.arguments = {ghostlight_program(), "play", "show.json", "--offscreen", "--mcp", "stdio", "--frames",
                                "30", "--screenshot", "last.png"},
                  .folder = folder.path(),
                  .input = input.get(),
                  .output = unread.write.get()};
    Process process(launch);
    EXPECT_EQ(process.wait(Clock::now() + std::chrono::minutes(2)).value_or(Exit{1}).code, 0);
    EXPECT_EQ(io::read_png(folder / "last.png").size.width, 16);
    EXPECT_LT(lseek(input.get(), 0, SEEK_CUR), std::ssize(requests) / 10);
}

TEST(Stdio, PipelinedRequestsAreAllAnsweredAndApplyInOrder) {
    const SmallShow folder;
    McpClient client(folder);
    std::vector<int> reads;
    for (int value = 0; value < 500; ++value) {
        client.send("show_patch", set_input("a", value));
        reads.push_back(client.send("show_get", {{"path", "/nodes/sum/inputs/a"}}));
    }
    for (int value = 0; const int read : reads) {
        EXPECT_EQ(client.receive(read).at("value"), value++);
    }
}

} // namespace
} // namespace ghost::test
