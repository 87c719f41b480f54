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

} // namespace ghost::keeper::mcp
