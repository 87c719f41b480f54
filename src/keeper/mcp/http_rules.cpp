#include "keeper/mcp/http_rules.hpp"

#include "keeper/mcp/results.hpp"
#include "keeper/mcp/token.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ghost::keeper::mcp {
namespace {

std::string lower(std::string text) {
    std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return text;
}

/// With any port, since it may be reached through a tunnel.
bool is_loopback(std::string_view host) {
    const std::size_t last = host.find_last_not_of("0123456789");
    if (last != std::string_view::npos && host[last] == ':') {
        host = host.substr(0, last);
    }
    return host == "127.0.0.1" || host == "localhost" || host == "[::1]";
}

bool is_local_origin(std::string_view origin) {
    return std::ranges::any_of(std::array<std::string_view, 2>{"http://", "https://"}, [&](std::string_view scheme) {
        return origin.starts_with(scheme) && is_loopback(origin.substr(scheme.size()));
    });
}

bool has_token(const std::string& authorization) {
    constexpr std::string_view scheme = "bearer ";
    // Read each time, so that a token that has been replaced stops working in every host.
    return lower(authorization.substr(0, scheme.size())) == scheme &&
           is_secret(std::string_view(authorization).substr(scheme.size()), bearer_token());
}

HttpResponse with_header(HttpResponse response, const char* name, const char* value) {
    response.headers.emplace_back(name, value);
    return response;
}

} // namespace

HttpResponse refuse(int status, const std::string& reason, std::string_view id) {
    return {status, Refusal(Code::invalid_request, reason, id).response()};
}

std::optional<HttpResponse> screen(const HttpRequest& request) {
    if (!is_loopback(lower(request.header("Host")))) {
        return refuse(403, "the Host header must be 127.0.0.1 or localhost");
    }
    if (const std::string origin = request.header("Origin"); !origin.empty() && !is_local_origin(lower(origin))) {
        return refuse(403, "pages from other machines may not drive the show");
    }
    if (request.path != "/mcp") {
        return refuse(404, "MCP is served at /mcp");
    }
    if (!has_token(request.header("Authorization"))) {
        return with_header(refuse(401, "send \"Authorization: Bearer TOKEN\", with the token that is in "
                                       "ghostlight/token under the XDG state folder"),
                           "WWW-Authenticate", "Bearer");
    }
    const bool of_session =
        (request.method == "GET" || request.method == "DELETE") && !request.header("Mcp-Session-Id").empty();
    if (request.method != "POST" && !of_session) {
        return with_header(refuse(405, "use POST; GET and DELETE need a session"), "Allow", "POST");
    }
    if (request.method == "POST" && !lower(request.header("Content-Type")).starts_with("application/json")) {
        return refuse(415, "the Content-Type must be application/json");
    }
    return std::nullopt;
}

void check_headers(const HttpRequest& request, const Message& message) {
    const auto expect = [&](const char* name, const std::string& value) {
        const std::string given = request.header(name);
        if (given != value && given != "=?base64?" + base64(value) + "?=") {
            message.refuse(Code::header_mismatch,
                           fmt::format(R"(the header {} must be "{}", as in the body, not "{}")", name, value, given));
        }
    };
    const std::string version = request.header("MCP-Protocol-Version");
    if (message.stateless()) {
        expect("MCP-Protocol-Version", message.version());
        expect("Mcp-Method", message.method());
        if (message.method() == "tools/call" || message.method() == "resources/read") {
            expect("Mcp-Name", message.name(message.method() == "tools/call" ? "name" : "uri"));
        }
    } else if (message.method() == "initialize") {
        return; // The version is still to be agreed.
    } else if (!version.empty() && !std::ranges::contains(versions, version)) {
        throw unsupported_version(version, message.id());
    } else if (version == versions[0] && !message.id().empty()) {
        message.refuse(message.version().empty() ? Code::invalid_params : Code::header_mismatch,
                       fmt::format(R"("_meta" must give "io.modelcontextprotocol/protocolVersion" as "{}")", version));
    }
}

} // namespace ghost::keeper::mcp
