#include "mcp/http_host.hpp"
#include "support/program.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

namespace ghost::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

Json stateless_call(std::string_view name, const Json& arguments = Json::object(), std::string_view client = "test") {
    return stateless_request(1, "tools/call", tool(name, arguments), client);
}

Json plain_call(std::string_view name, const Json& arguments = Json::object()) {
    return plain_request(1, "tools/call", tool(name, arguments));
}

class Http : public testing::Test {
protected:
    int status_with(const Headers& changes) { return host.post(stateless_call("status"), changes).status; }

    void wait_for_frames() {
        while (host.post(stateless_call("status")).content().at("frame") == 0) {
        }
    }

    Scratch state;
    HttpHost host{state};
};

TEST_F(Http, OnlyThisMachineWithTheTokenIsServed) {
    EXPECT_EQ(status_with({}), 200);
    std::string wrong = host.token();
    wrong.back() ^= 1;
    for (const std::string& given : {std::string(), std::string("Bearer"), "Bearer " + wrong,
                                     "Bearer " + host.token() + "0", "Basic " + host.token()}) {
        EXPECT_EQ(host.post(stateless_call("quit"), {{"Authorization", given}}).status, 401);
    }
    for (const char* name : {"", "show.example", "localhost.example", "127.0.0.1.example:80", "localhost:1@example"}) {
        EXPECT_EQ(status_with({{"Host", name}}), 403) << name;
        EXPECT_EQ(status_with({{"Origin", fmt::format("http://{}", name)}}), 403) << name;
    }
    EXPECT_EQ(status_with({{"Origin", "null"}}), 403);
    EXPECT_EQ(status_with({{"Host", "LocalHost:80"}, {"Origin", "http://localhost:5173"}}), 200);

    std::stringstream sockets;
    sockets << std::ifstream("/proc/net/tcp").rdbuf();
    EXPECT_THAT(sockets.str(), HasSubstr(fmt::format("0100007F:{:04X} 00000000:0000 0A", host.port())));
}

TEST_F(Http, BadRequestsGetTheirStatusAndCode) {
    const auto expect = [&](const Json& body, const Headers& changes, int status, int code) {
        const Wire::Response response = host.post(body, changes);
        EXPECT_EQ(response.status, status) << to_text(response.body);
        EXPECT_EQ(response.body.at("error").at("code"), code) << to_text(response.body);
    };
    for (const char* header : {"MCP-Protocol-Version", "Mcp-Method", "Mcp-Name"}) {
        expect(stateless_call("quit"), {{header, ""}}, 400, -32020);
        expect(stateless_call("quit"), {{header, "2025-11-25"}}, 400, -32020);
    }
    expect(plain_call("quit"), {{"MCP-Protocol-Version", "2026-07-28"}}, 400, -32602);
    expect(plain_call("quit"), {{"MCP-Protocol-Version", "1999-01-01"}}, 400, -32022);
    expect(plain_call("quit"), {{"Mcp-Session-Id", "stale"}}, 404, -32600);
    expect(plain_call("quit"), {{"Content-Type", "text/plain"}}, 415, -32600);
    expect(stateless_request(1, "dance"), {}, 404, -32601);
    expect(plain_request(1, "dance"), {}, 200, -32601);
    expect("{", {}, 400, -32700);
    expect("", {}, 400, -32700);
    expect(std::string((128 << 20) + 1, ' '), {}, 413, -32600);
    EXPECT_EQ(host.send(nullptr, {}, "GET /mcp").response().status, 405);
    EXPECT_EQ(host.send(nullptr, {}, "GET /").response().status, 404);
    EXPECT_EQ(host.send(nullptr, {}, "not http").response().status, 400);
    EXPECT_EQ(status_with({{"Mcp-Name", "=?base64?c3RhdHVz?="}, {"Mcp-Session-Id", "ignored"}}), 200);
}

TEST_F(Http, OneConnectionCarriesManyRequestsAndTheLastIsQuit) {
    Wire wire(host.port());
    const std::string ping = to_text(plain_request(7, "ping"));
    wire.write(host.request({{"jsonrpc", "2.0"}, {"method", "notifications/initialized"}}) +
               host.request(fmt::format("{:x}\r\n{}\r\n0\r\n\r\n", ping.size(), ping),
                            {{"Content-Length", ""}, {"Transfer-Encoding", "chunked"}}) +
               host.request(stateless_call("quit")));
    EXPECT_EQ(wire.response().status, 202);
    EXPECT_EQ(wire.response().body.at("id"), 7);
    EXPECT_EQ(wire.response().content(), Json::object());
    EXPECT_EQ(host.process().wait(Clock::now() + std::chrono::minutes(2)).value_or(Exit{1}).code, 0);
}

TEST_F(Http, EachClientUndoesItsOwnEdits) {
    const auto name = [](const char* given) { return Headers{{"Ghostlight-Client", given}}; };
    const std::vector<std::pair<std::string, Headers>> clients{
        {"", host.initialize()}, {"", host.initialize()}, {"a", {}}, {"b", {}}, {"a", name("c")}};
    const auto call = [&](std::size_t index, const char* command, const Json& arguments) {
        const auto& [client, headers] = clients[index];
        return host.post(client.empty() ? plain_call(command, arguments) : stateless_call(command, arguments, client),
                         headers);
    };
    for (std::size_t index = 0; index < clients.size(); ++index) {
        const Json add{{"op", "add"}, {"path", fmt::format("/nodes/n{}", index)}, {"value", {{"type", "math.add"}}}};
        call(index, "show_patch", {{"patch", Json::array({add})}});
    }
    EXPECT_THAT(to_text(call(0, "show_changes", Json::object()).content()),
                testing::Not(HasSubstr(clients[1].second.at("Mcp-Session-Id"))));
    for (std::size_t index = 0; index < clients.size(); ++index) {
        call(index, "undo", Json::object());
        const Json nodes = call(index, "show_get", {{"path", "/nodes"}}).content().at("value");
        EXPECT_FALSE(nodes.contains(fmt::format("n{}", index)));
        EXPECT_EQ(nodes.size(), clients.size() - index);
    }
}

TEST_F(Http, ASessionHasAStreamOfNoticesUntilItIsDeleted) {
    const Headers session = host.initialize();
    const Json show{{"uri", "ghostlight://show"}};
    host.post(plain_request(1, "resources/subscribe", show), session);
    host.post(stateless_call("show_patch", set_input("a", 1)));
    Wire stream = host.send(nullptr, session, "GET /mcp");
    EXPECT_EQ(stream.response().headers.at("Content-Type"), "text/event-stream");
    EXPECT_EQ(stream.event().at("params"), show);
    EXPECT_EQ(host.send(nullptr, session, "DELETE /mcp").response().status, 200);
    stream.read_until("\r\n0\r\n\r\n");
    EXPECT_EQ(host.post(plain_call("status"), session).status, 404);
}

TEST_F(Http, AListenerIsToldWhenTheShowEnds) {
    Wire stream = host.send(
        stateless_request("l", "subscriptions/listen",
                          {{"notifications", {{"resourceSubscriptions", Json::array({"ghostlight://show"})}}}}));
    EXPECT_EQ(stream.event().at("method"), "notifications/subscriptions/acknowledged");
    host.process().kill(SIGTERM);
    EXPECT_EQ(stream.event().at("id"), "l");
}

TEST_F(Http, AnAbandonedRequestIsCancelled) {
    {
        const Wire endless = host.send(stateless_call("clock_step", {{"frames", 1'000'000'000}}));
        wait_for_frames();
    }
    EXPECT_LT(host.post(stateless_call("clock_step")).content().at("frame"), 1'000'000'000);
}

TEST_F(Http, ASessionCancelsFromAnotherConnection) {
    const Headers session = host.initialize();
    Wire endless = host.send(plain_call("clock_step", {{"frames", 1'000'000'000}}), session);
    wait_for_frames();
    host.post({{"jsonrpc", "2.0"}, {"method", "notifications/cancelled"}, {"params", {{"requestId", 1}}}}, session);
    EXPECT_TRUE(endless.response().body.is_null());
    EXPECT_LT(host.post(stateless_call("clock_step")).content().at("frame"), 1'000'000'000);
}

TEST_F(Http, StalledConnectionsAndLongPollsStarveNoOne) {
    Wire poll = host.send(stateless_call("show_changes", {{"wait_ms", hour_ms}}));
    EXPECT_EQ(status_with({}), 200);
    const std::string request = host.request(stateless_call("events", {{"wait_ms", hour_ms}}));
    std::vector<Wire> others;
    for (std::size_t count = 0; count < 300; ++count) {
        others.emplace_back(host.port()).write(request.substr(0, count * 7 % request.size()));
    }
    host.post(stateless_call("show_patch", set_input("a", 1)));
    EXPECT_EQ(poll.response().content().at("revision"), 1);

    for (int count = 0; count < 300; ++count) {
        others.emplace_back(host.port()).write(request);
    }
    EXPECT_EQ(status_with({}), 200);
}

TEST_F(Http, APortInUseOrNoPortIsAClearError) {
    const SmallShow folder;
    const auto play = [&](const std::string& port) {
        return ghostlight(folder, {"play", "show.json", "--offscreen", "--frames", "1", "--mcp", port});
    };
    const Finished second = play(std::to_string(host.port()));
    EXPECT_EQ(second.exit.code, 1);
    EXPECT_THAT(second.errors, HasSubstr(fmt::format("port {}: Address already in use", host.port())));
    for (const char* port : {"65536", "http", "80x", ""}) {
        EXPECT_EQ(play(port).exit.code, 2) << port;
    }
}

TEST(Token, HostsThatStartTogetherShareAPrivateOne) {
    const Scratch state;
    std::array<HttpHost, 3> hosts{HttpHost(state), HttpHost(state), HttpHost(state)};
    hosts[0].port();
    const std::string first = hosts[0].token();
    for (HttpHost& host : hosts) {
        EXPECT_EQ(host.post(plain_request(1, "ping"), {{"Authorization", "Bearer " + first}}).status, 200);
    }
    EXPECT_THAT(first, testing::MatchesRegex("[0-9a-f]{64}"));
    EXPECT_EQ(fs::status(state / "ghostlight").permissions(), fs::perms(0700));
    EXPECT_EQ(fs::status(state / "ghostlight/token").permissions(), fs::perms(0600));
}

TEST(Token, TheUsersOwnIsKeptUnlessOthersCanReadIt) {
    const Scratch state;
    const fs::path file = state.write("ghostlight/token", "my-own-token\n");
    fs::permissions(file, fs::perms(0600));
    HttpHost host(state);
    const auto status = [&] {
        return host.post(plain_request(1, "ping"), {{"Authorization", "Bearer my-own-token"}}).status;
    };
    EXPECT_EQ(status(), 200);
    fs::permissions(file, fs::perms(0644));
    EXPECT_EQ(status(), 401);
    EXPECT_EQ(fs::status(file).permissions(), fs::perms(0600));
    EXPECT_EQ(host.post(plain_request(1, "ping")).status, 200);

    Wire wire(host.port());
    const std::string request = host.request(plain_request(1, "ping"));
    fs::remove(file);
    fs::create_directory(file);
    wire.write(request);
    EXPECT_THAT(to_text(wire.response().body), HasSubstr("token: Is a directory"));
}

} // namespace
} // namespace ghost::test
