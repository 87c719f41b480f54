#pragma once

#include "base/json.hpp"
#include "base/process.hpp"
#include "io/png.hpp"
#include "support/scratch.hpp"

#include <nlohmann/json.hpp>

#include <deque>

namespace ghost::test {

/// Runs `ghostlight play ... --mcp stdio` and is its client, in protocol 2026-07-28. The host is killed with this
/// object. Whatever waits throws Error after two minutes, or when the host's output closes.
class McpClient {
public:
    /// `arguments` follow `play`. The host starts in `folder`, and `environment` is as in Launch.
    explicit McpClient(const Scratch& folder,
                       const std::vector<std::string>& arguments = {"show.json", "--offscreen", "--paused"},
                       std::vector<std::string> environment = {});

    /// A tool's structured reply. Throws Error with the tool's own text if it fails.
    Json call(std::string_view tool, const Json& arguments = Json::object()) { return receive(send(tool, arguments)); }
    /// `show_patch`, with the operations as JSON text.
    Json patch(std::string_view operations);
    /// The text with which a tool fails. Throws if it does not.
    std::string refusal(std::string_view tool, const Json& arguments = Json::object());
    io::Picture screenshot(const Json& arguments = Json::object()) { return decode(screenshot_png(arguments)); }
    std::string screenshot_png(const Json& arguments = Json::object());

    /// `call` in two halves. Replies may be received in any order.
    int send(std::string_view tool, const Json& arguments = Json::object());
    Json receive(int id);
    void cancel(int id);

    /// Any request, with the protocol's metadata added, and its whole response.
    int request(std::string_view method, Json parameters = Json::object());
    Json response(int id);
    /// Bytes as they are. What the host says meanwhile is kept.
    void write(std::string_view bytes);
    /// The oldest message that has not been received.
    Json next_message();
    /// The length of the longest line that the host has sent.
    std::size_t longest_message() const { return longest_; }

    int process_id() const { return process_->id(); }
    void close_input() { input_ = Descriptor(); }
    Exit wait_for_exit();
    /// What the host has printed on standard error.
    std::string log() const;

private:
    static io::Picture decode(std::string png) { return io::decode_png(std::move(png), "the screenshot"); }
    Json result(int id);
    bool read_some();
    void read_or_fail();

    Scratch own_;
    Descriptor input_;
    Descriptor output_;
    std::unique_ptr<Process> process_;
    std::string partial_;
    std::deque<Json> messages_;
    std::size_t longest_ = 0;
    int last_id_ = 0;
};

/// A request of protocol 2026-07-28.
Json stateless_request(const Json& id, std::string_view method, Json parameters = Json::object(),
                       std::string_view client = "test");

} // namespace ghost::test
