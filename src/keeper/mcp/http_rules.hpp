#pragma once

#include "keeper/mcp/http_connection.hpp"
#include "keeper/mcp/message.hpp"

/// What an HTTP request must be like to be served.
namespace ghost::keeper::mcp {

HttpResponse refuse(int status, const std::string& reason, std::string_view id = {});

/// A refusal, unless the request comes from this machine, has the token, and asks for what we serve.
std::optional<HttpResponse> screen(const HttpRequest& request);

/// Throws Refusal unless the headers that repeat parts of a request are there and agree with it.
void check_headers(const HttpRequest& request, const Message& message);

} // namespace ghost::keeper::mcp
