#pragma once

#include "mcp/shows.hpp"

#include <map>

namespace ghost::test {

using Headers = std::map<std::string, std::string>;

/// A connection to a port of this machine. Whatever waits throws Error after two minutes.
class Wire {
public:
    explicit Wire(int port);

    void write(std::string_view bytes) const;
    /// What has come up to the next `end`, which is consumed too.
    std::string read_until(std::string_view end);

    struct Response {
        int status = 0;
        Headers headers;
        Json body; ///< Null if there is none, or if it is a stream.

        const Json& content() const { return body.at("result").at("structuredContent"); }
    };
    Response response();
    /// The next message of an event stream.
    Json event();

private:
    Descriptor socket_;
    std::string unread_;
};

/// `ghostlight play --mcp PORT` on a small held show, with `state` as its XDG state folder.
class HttpHost {
public:
    explicit HttpHost(const Scratch& state, int port = 0);

    /// Waits until it is listening.
    int port();
    Process& process() { return *process_; }
    std::string token() const;

    /// A request with the headers that a client sends with `body`. An empty value among `changes` removes one.
    std::string request(const Json& body, const Headers& changes = {}, std::string_view start = "POST /mcp") const;
    /// Sends it on a new connection.
    Wire send(const Json& body, const Headers& changes = {}, std::string_view start = "POST /mcp");
    Wire::Response post(const Json& body, const Headers& changes = {}) { return send(body, changes).response(); }

    /// The header of a new session.
    Headers initialize();

private:
    SmallShow folder_;
    std::filesystem::path token_file_;
    Pipe log_ = make_pipe();
    std::unique_ptr<Process> process_;
    int port_ = 0;
};

} // namespace ghost::test
