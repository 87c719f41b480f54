#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace ghost::keeper::mcp {

struct HttpRequest {
    std::string_view method;
    std::string_view path;
    std::function<std::string(const char* name)> header; ///< Empty if absent.
    std::string body;
};

struct HttpResponse {
    int status = 200;
    std::string json;
    std::vector<std::pair<std::string, std::string>> headers;
    /// Makes the body an event stream. It is called for each further part, and gives nothing at the end.
    std::function<std::optional<std::string>()> events;
};

struct HttpHandlers {
    /// Waits for the next request to begin. False ends the connection.
    std::function<bool()> wait;
    /// May turn a request away before its body is read.
    std::function<std::optional<HttpResponse>(const HttpRequest&)> screen;
    std::function<HttpResponse(HttpRequest)> respond;
};

/// Speaks HTTP/1.1 on a connected socket until the connection ends.
void serve_connection(int socket, const HttpHandlers& handlers);

} // namespace ghost::keeper::mcp
