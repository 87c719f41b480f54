#pragma once

#include <cstdint>
#include <memory>

namespace ghost::keeper {
class Keeper;
}

namespace ghost::keeper::mcp {

/// Serves MCP on threads of its own. Destroy it once the keeper has run: it then delivers the last replies.
class Transport {
public:
    virtual ~Transport() = default;
};

/// Takes standard output for itself, and sends whatever else is printed there to standard error. Tells the keeper to
/// quit when standard input closes.
std::unique_ptr<Transport> serve_stdio(Keeper& keeper);

/// Streamable HTTP on 127.0.0.1, at a free port if `port` is 0. Logs the address. Throws Error.
std::unique_ptr<Transport> serve_http(Keeper& keeper, std::uint16_t port);

} // namespace ghost::keeper::mcp
