#include "mcp/shows.hpp"

#include <gmock/gmock.h>

#include <random>

namespace ghost::test {
namespace {

using testing::HasSubstr;

class Protocol : public testing::Test {
protected:
    Json answer(const std::string& line) {
        client.write(line + '\n');
        return client.next_message();
    }
    Json result(const Json& request) { return answer(to_text(request)).at("result"); }
    Json error(const Json& request) { return answer(to_text(request)).at("error"); }

    /// A `status` is answered after all that the keeper had to say before it.
    void expect_silence() {
        const int id = client.send("status");
        EXPECT_EQ(client.next_message().value("id", Json()), id);
    }

    SmallShow folder;
    McpClient client{folder};
};

TEST_F(Protocol, EachVersionHasItsOwnOpeningAndResults) {
    const Json found = result(stateless_request("a", "server/discover"));
    EXPECT_EQ(found.at("supportedVersions"), Json({"2026-07-28", "2025-11-25", "2025-06-18"}));
    EXPECT_EQ(found.at("resultType"), "complete");
    EXPECT_EQ(found.at("_meta").at("io.modelcontextprotocol/serverInfo").at("name"), "ghostlight");
    EXPECT_EQ(found.at("ttlMs"), 0);

    const auto agreed = [&](const char* asked) {
        return result(plain_request(1, "initialize", {{"protocolVersion", asked}})).at("protocolVersion");
    };
    EXPECT_EQ(agreed("2025-06-18"), "2025-06-18");
    EXPECT_EQ(agreed("2025-11-25"), "2025-11-25");
    EXPECT_EQ(agreed("2024-11-05"), "2025-11-25");
    EXPECT_EQ(result(plain_request(2, "ping")), Json::object());

    Json request = stateless_request(3, "tools/list");
    request["params"]["_meta"].erase("io.modelcontextprotocol/clientCapabilities");
    EXPECT_EQ(error(request).at("code"), -32602);
    request["params"]["_meta"]["io.modelcontextprotocol/protocolVersion"] = "2031-01-01";
    EXPECT_EQ(error(request).at("code"), -32022);
    EXPECT_EQ(error(request).at("data"),
              Json({{"supported", found.at("supportedVersions")}, {"requested", "2031-01-01"}}));

    const Json nowhere{{"uri", "ghostlight://nowhere"}};
    EXPECT_EQ(error(stateless_request(4, "resources/read", nowhere)).at("code"), -32602);
    EXPECT_EQ(error(plain_request(4, "resources/read", nowhere)).at("code"), -32002);
    EXPECT_EQ(error(stateless_request(5, "resources/subscribe", nowhere)).at("code"), -32601);
}

TEST_F(Protocol, ToolsSayWhatTheyTakeAndDo) {
    std::map<std::string, Json> tools;
    const Json listed = result(stateless_request(1, "tools/list"));
    for (const Json& one : listed.at("tools")) {
        EXPECT_NE(one.at("description"), "");
        EXPECT_EQ(one.at("inputSchema").at("type"), "object");
        tools[one.at("name")] = one.at("annotations");
    }
    EXPECT_EQ(tools.at("status").at("readOnlyHint"), true);
    EXPECT_EQ(tools.at("show_patch").at("readOnlyHint"), false);
    EXPECT_EQ(tools.at("show_patch").at("destructiveHint"), false);
    EXPECT_EQ(tools.at("quit").at("destructiveHint"), true);
    EXPECT_THAT(to_text(error(stateless_request(2, "tools/call", tool("statos")))), HasSubstr("status"));
    EXPECT_THAT(client.refusal("clock_step", {{"frames", "two"}}), HasSubstr("frames"));
    EXPECT_THAT(client.refusal("status", Json::array()), HasSubstr("object"));
}

TEST_F(Protocol, MalformedMessagesAreRefusedWithTheirIdIfItCanBeRead) {
    const std::string deep = std::string(1'000'000, '[') + std::string(1'000'000, ']');
    const std::vector<std::tuple<std::string, int, Json>> cases{
        {"hello", -32700, nullptr},
        {R"({"jsonrpc":"2.0","id":1,"method":)", -32700, nullptr},
        {"{\"jsonrpc\":\"2.0\",\"id\":2,\"params\":{\"a\":\"\xff\"}}", -32700, 2},
        {R"({"jsonrpc":"2.0","method":"ping","params":{"a":"\"}","a":1},"id":"x"})", -32700, "x"},
        {R"({"jsonrpc":"2.0","method":"ping","params":{"a":)" + deep + R"(},"id":3})", -32700, 3},
        {R"([{"jsonrpc":"2.0","id":1,"method":"ping"}])", -32600, nullptr},
        {"7", -32600, nullptr},
        {R"({"jsonrpc":"2.0","id":null,"method":"ping"})", -32600, nullptr},
        {R"({"id":4,"method":"ping"})", -32600, 4},
        {R"({"jsonrpc":"2.0","id":5})", -32600, 5},
        {R"({"jsonrpc":"2.0","id":6,"method":"dance"})", -32601, 6},
        {R"({"jsonrpc":"2.0","id":7,"method":"ping","params":[]})", -32602, 7},
        {R"({"jsonrpc":"2.0","id":8,"method":"tools/call"})", -32602, 8}};
    for (const auto& [line, code, id] : cases) {
        const Json reply = answer(line);
        EXPECT_EQ(reply.at("error").at("code"), code) << line.substr(0, 80);
        EXPECT_EQ(reply.value("id", Json()), id) << line.substr(0, 80);
    }
    client.write(
        "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/news\"}\n{\"jsonrpc\":\"2.0\",\"id\":9,\"result\":{}}\n");
    expect_silence();
}

TEST_F(Protocol, DamagedRequestsNeverDisturbTheHost) {
    constexpr std::string_view letters = "{}[]\",:\\ 0-e\xc3";
    const std::string whole = to_text(stateless_request("id", "tools/call", tool("show_get", {{"path", "/nodes"}})));
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the same cases on every run
    for (int round = 0; round < 2000; ++round) {
        std::string line = whole;
        line.replace(random() % line.size(), random() % 12, random() % 3, letters[random() % letters.size()]);
        client.write(line + '\n');
    }
    EXPECT_EQ(client.call("status").at("show").at("revision"), 0);
}

TEST_F(Protocol, ACancelledRequestStopsAndGetsNoReply) {
    const int poll = client.send("show_changes", {{"wait_ms", hour_ms}});
    EXPECT_EQ(error(plain_request(poll, "ping")).at("code"), -32600);
    client.cancel(poll);
    client.cancel(client.send("clock_step", {{"frames", 1'000'000'000}}));
    client.call("show_patch", set_input("a", 1));
    EXPECT_LT(client.call("clock_step").at("frame"), 1'000'000'000);
    expect_silence();
}

TEST_F(Protocol, LongPollsHoldUpNothingAndAreLimited) {
    std::vector<int> polls(64);
    std::ranges::generate(polls, [&] { return client.send("show_changes", {{"wait_ms", hour_ms}}); });
    EXPECT_THAT(to_text(client.response(client.send("events", {{"wait_ms", 1}}))), HasSubstr("at most 64"));
    client.call("show_patch", set_input("a", 1));
    for (const int poll : polls) {
        EXPECT_EQ(client.receive(poll).at("revision"), 1);
    }
    EXPECT_EQ(client.call("events", {{"wait_ms", 1}}).at("missed"), false);
}

TEST_F(Protocol, AListenerHearsWhatItAskedForUntilItOrTheShowEnds) {
    const auto listen = [&](const char* uri) {
        const int id = client.request(
            "subscriptions/listen",
            {{"notifications", {{"toolsListChanged", true}, {"resourceSubscriptions", Json::array({uri, "x:y"})}}}});
        const Json acknowledged = client.next_message();
        EXPECT_EQ(acknowledged.at("method"), "notifications/subscriptions/acknowledged");
        EXPECT_EQ(acknowledged.at("params").at("notifications"), Json({{"resourceSubscriptions", Json::array({uri})}}));
        return id;
    };
    const auto notice = [](const char* uri, int id) {
        return Json{{"uri", uri}, {"_meta", {{"io.modelcontextprotocol/subscriptionId", id}}}};
    };
    client.call("show_patch", set_input("a", 1));
    const int changes = listen("ghostlight://changes");
    const int events = listen("ghostlight://events");
    expect_silence();
    client.call("show_patch", set_input("a", 2));
    EXPECT_EQ(client.next_message().at("params"), notice("ghostlight://changes", changes));

    client.cancel(changes);
    client.call("show_patch", set_input("a", 3));
    client.call("show_save");
    EXPECT_EQ(client.next_message().at("params"), notice("ghostlight://events", events));
    EXPECT_THAT(to_text(result(stateless_request("r", "resources/read", {{"uri", "ghostlight://events"}}))),
                HasSubstr("saved"));
    client.call("quit");
    EXPECT_EQ(client.response(events).at("result").at("_meta").at("io.modelcontextprotocol/subscriptionId"), events);
}

TEST_F(Protocol, AnOlderClientSubscribesAndUnsubscribes) {
    const Json show{{"uri", "ghostlight://show"}};
    result(plain_request("s", "resources/subscribe", show));
    result(plain_request("s", "resources/subscribe", show));
    client.call("show_patch", set_input("a", 1));
    EXPECT_EQ(client.next_message().at("params"), show);
    result(plain_request("u", "resources/unsubscribe", show));
    client.call("show_patch", set_input("a", 2));
    expect_silence();
}

} // namespace
} // namespace ghost::test
