#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace ghost::engine {

struct Reply {
    std::string json = "{}"; ///< An object, on one line. Paging keeps it under `most_reply_bytes`.
    std::string png;         ///< A screenshot's picture.
    std::string error;       ///< Empty unless the command failed.
};

/// Small enough that an MCP reply, which holds it twice, stays under the 10 MiB that clients take.
constexpr std::size_t most_reply_bytes = std::size_t{3} << 20;

/// One use of a command.
struct Request {
    std::string command;
    std::string arguments = "{}";          ///< The text of a JSON object.
    std::string client;                    ///< Whose undo history it belongs to.
    std::size_t most_png_bytes = SIZE_MAX; ///< A screenshot is scaled down until it fits.
    /// Called once, on the keeper's thread, unless the request is cancelled. It must not block.
    std::function<void(Reply)> done;
};

using RequestId = std::uint64_t;

} // namespace ghost::engine
