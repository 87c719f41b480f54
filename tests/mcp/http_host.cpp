#include "mcp/http_host.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "support/program.hpp"

#include <fmt/format.h>
#include <netinet/in.h>
#include <sys/socket.h>

namespace ghost::test {
namespace {

void read_into(std::string& text, const Descriptor& from) {
    std::array<char, 4096> block;
    const bool ready = wait_for(from.get(), POLLIN, Clock::now() + std::chrono::minutes(2));
    const ssize_t got = ready ? read(from.get(), block.data(), block.size()) : 0;
    if (got <= 0) {
        fail("nothing comes after \"{}\"", text);
    }
    text.append(block.data(), got);
}

} // namespace

Wire::Wire(int port) : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    const sockaddr_in address{AF_INET, htons(static_cast<std::uint16_t>(port)), {htonl(INADDR_LOOPBACK)}};
    if (connect(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
        fail_errno("cannot connect");
    }
}

void Wire::write(std::string_view bytes) const {
    if (::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL) != std::ssize(bytes)) {
        fail_errno("cannot send");
    }
}

std::string Wire::read_until(std::string_view end) {
    while (!unread_.contains(end)) {
        read_into(unread_, socket_);
    }
    std::string text = unread_.substr(0, unread_.find(end));
    unread_.erase(0, text.size() + end.size());
    return text;
}

Wire::Response Wire::response() {
    read_until("HTTP/1.1 ");
    Response response{std::stoi(read_until("\r\n"))};
    for (std::string line; !(line = read_until("\r\n")).empty();) {
        response.headers[line.substr(0, line.find(':'))] = line.substr(line.find(':') + 2);
    }
    if (const std::size_t size = std::stoul("0" + response.headers["Content-Length"]); size != 0) {
        while (unread_.size() < size) {
            read_into(unread_, socket_);
        }
        response.body = Json::parse(unread_.substr(0, size));
        unread_.erase(0, size);
    }
    return response;
}

Json Wire::event() {
    read_until("data: ");
    return Json::parse(read_until("\n"));
}

HttpHost::HttpHost(const Scratch& state, int port)
    : token_file_(state / "ghostlight/token"),
      process_(new Process({.arguments = {ghostlight_program(), "play", "show.json", "--offscreen", "--paused", "--mcp",
                                          std::to_string(port)},
                            .environment = {"XDG_STATE_HOME=" + state.path().string()},
                            .folder = folder_.path(),
                            .errors = log_.write.get()})) {
    log_.write = Descriptor();
}

int HttpHost::port() {
    constexpr std::string_view address = "http://127.0.0.1:";
    if (port_ == 0) {
        std::string log;
        while (!log.contains(address) || !log.ends_with('\n')) {
            read_into(log, log_.read);
        }
        if (log.contains(token())) {
            fail("the token is in the log");
        }
        port_ = std::stoi(log.substr(log.find(address) + address.size()));
    }
    return port_;
}

std::string HttpHost::token() const { return read_file(token_file_, 4096); }

std::string HttpHost::request(const Json& body, const Headers& changes, std::string_view start) const {
    const std::string text = body.is_string() ? body.get<std::string>() : body.is_null() ? "" : to_text(body);
    Headers headers = changes;
    headers.insert({{"Host", "127.0.0.1"},
                    {"Authorization", "Bearer " + token()},
                    {"Accept", "application/json, text/event-stream"},
                    {"Content-Type", "application/json"},
                    {"Content-Length", std::to_string(text.size())}});
    if (body.contains("/params/_meta"_json_pointer)) {
        headers.insert({{"MCP-Protocol-Version", "2026-07-28"},
                        {"Mcp-Method", body.at("method").get<std::string>()},
                        {"Mcp-Name", body.at("params").value("name", "")}});
    }
    std::string request = fmt::format("{} HTTP/1.1\r\n", start);
    for (const auto& [name, value] : headers) {
        request += value.empty() ? "" : fmt::format("{}: {}\r\n", name, value);
    }
    return request + "\r\n" + text;
}

Wire HttpHost::send(const Json& body, const Headers& changes, std::string_view start) {
    Wire wire(port());
    wire.write(request(body, changes, start));
    return wire;
}

Headers HttpHost::initialize() {
    const Wire::Response response = post(plain_request(0, "initialize", {{"protocolVersion", "2025-11-25"}}));
    return {{"Mcp-Session-Id", response.headers.at("Mcp-Session-Id")}};
}

} // namespace ghost::test
