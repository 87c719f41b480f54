#include "support/mcp_client.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "support/program.hpp"

#include <fcntl.h>

#include <algorithm>

namespace ghost::test {
namespace {

Clock::time_point patience() { return Clock::now() + std::chrono::minutes(2); }

std::string from_base64(std::string_view text) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string bytes;
    std::size_t bits = 0;
    int count = 0;
    for (const char digit : text.substr(0, text.find('='))) {
        bits = (bits << 6) | digits.find(digit);
        count += 6;
        if (count >= 8) {
            count -= 8;
            bytes += static_cast<char>(bits >> count);
        }
    }
    return bytes;
}

} // namespace

Json stateless_request(const Json& id, std::string_view method, Json parameters, std::string_view client) {
    parameters["_meta"] = {{"io.modelcontextprotocol/protocolVersion", "2026-07-28"},
                           {"io.modelcontextprotocol/clientInfo", {{"name", client}, {"version", "1"}}},
                           {"io.modelcontextprotocol/clientCapabilities", Json::object()}};
    return {{"jsonrpc", "2.0"}, {"id", id}, {"method", method}, {"params", std::move(parameters)}};
}

McpClient::McpClient(const Scratch& folder, const std::vector<std::string>& arguments,
                     std::vector<std::string> environment) {
    std::signal(SIGPIPE, SIG_IGN);
    Pipe input = make_pipe();
    Pipe output = make_pipe();
    const Descriptor errors(open(own_.write("log", "").c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    Launch launch{.arguments = {ghostlight_program(), "play", "--mcp", "stdio"},
                  .environment = std::move(environment),
                  .folder = folder.path(),
                  .input = input.read.get(),
                  .output = output.write.get(),
                  .errors = errors.get()};
    launch.arguments.append_range(arguments);
    process_ = std::make_unique<Process>(launch);
    input_ = std::move(input.write);
    output_ = std::move(output.read);
    fcntl(input_.get(), F_SETFL, O_NONBLOCK);
}

Json McpClient::patch(std::string_view operations) { return call("show_patch", {{"patch", Json::parse(operations)}}); }

std::string McpClient::refusal(std::string_view tool, const Json& arguments) {
    const Json reply = response(send(tool, arguments));
    if (!reply.value("/result/isError"_json_pointer, false)) {
        fail("{} was not refused: {}", tool, to_text(reply));
    }
    return reply.at("result").at("content").at(0).at("text");
}

std::string McpClient::screenshot_png(const Json& arguments) {
    return from_base64(result(send("screenshot", arguments)).at("content").at(0).at("data").get<std::string>());
}

int McpClient::send(std::string_view tool, const Json& arguments) {
    return request("tools/call", {{"name", tool}, {"arguments", arguments}});
}

Json McpClient::receive(int id) { return std::move(result(id).at("structuredContent")); }

Json McpClient::result(int id) {
    Json reply = response(id);
    if (reply.contains("error")) {
        throw Error(reply["error"].at("message").get<std::string>());
    }
    if (reply.at("result").at("isError") == true) {
        throw Error(reply["result"].at("content").at(0).at("text").get<std::string>());
    }
    return std::move(reply["result"]);
}

void McpClient::cancel(int id) {
    write(to_text({{"jsonrpc", "2.0"}, {"method", "notifications/cancelled"}, {"params", {{"requestId", id}}}}) + '\n');
}

int McpClient::request(std::string_view method, Json parameters) {
    write(to_text(stateless_request(++last_id_, method, std::move(parameters))) + '\n');
    return last_id_;
}

Json McpClient::response(int id) {
    for (std::size_t index = 0;; ++index) {
        while (index == messages_.size()) {
            read_or_fail();
        }
        if (messages_[index].value("id", Json()) == id) {
            Json found = std::move(messages_[index]);
            messages_.erase(messages_.begin() + static_cast<std::ptrdiff_t>(index));
            return found;
        }
    }
}

Json McpClient::next_message() {
    while (messages_.empty()) {
        read_or_fail();
    }
    Json first = std::move(messages_.front());
    messages_.pop_front();
    return first;
}

void McpClient::write(std::string_view bytes) {
    while (!bytes.empty()) {
        std::array<pollfd, 2> watched{{{input_.get(), POLLOUT}, {output_.get(), POLLIN}}};
        if (poll_until(watched, patience()) && watched[0].revents == 0) {
            read_or_fail();
            continue;
        }
        const ssize_t wrote = ::write(input_.get(), bytes.data(), bytes.size());
        if (wrote < 0) {
            fail_errno("the host takes no input. It printed:\n{}", log());
        }
        bytes.remove_prefix(wrote);
    }
}

bool McpClient::read_some() {
    std::array<char, 65536> block;
    const ssize_t got =
        wait_for(output_.get(), POLLIN, patience()) ? read(output_.get(), block.data(), block.size()) : 0;
    std::string_view bytes(block.data(), std::max<ssize_t>(got, 0));
    for (std::size_t end = 0; (end = bytes.find('\n')) != std::string_view::npos; bytes.remove_prefix(end + 1)) {
        partial_ += bytes.substr(0, end);
        longest_ = std::max(longest_, partial_.size());
        messages_.push_back(Json::parse(std::exchange(partial_, {})));
    }
    partial_ += bytes;
    return got > 0;
}

void McpClient::read_or_fail() {
    if (!read_some()) {
        fail("the host does not answer. It printed:\n{}", log());
    }
}

Exit McpClient::wait_for_exit() {
    while (read_some()) {
    }
    const std::optional<Exit> exit = process_->wait(patience());
    if (!exit) {
        fail("the host does not exit. It printed:\n{}", log());
    }
    return *exit;
}

std::string McpClient::log() const { return read_file(own_ / "log", SIZE_MAX); }

} // namespace ghost::test
