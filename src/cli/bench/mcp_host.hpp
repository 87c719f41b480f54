#pragma once

#include "base/files.hpp"
#include "base/log.hpp"
#include "cli/bench/subject.hpp"
#include "cli/bench/workload.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace ghost::cli::bench {

/// The shipped program, held, as an agent drives it.
class McpHost {
public:
    McpHost(const std::filesystem::path& show, const Setup& setup)
        : subject_({{program_file(), "play", show, "--offscreen", "--paused", "--mcp", "stdio", "--gpu", setup.gpu}}) {
        request("initialize", R"({"protocolVersion":"2025-11-25","capabilities":{},)"
                              R"("clientInfo":{"name":"bench","version":"1"}})");
        subject_.write_line(R"({"jsonrpc":"2.0","method":"notifications/initialized"})");
    }

    /// Leaves no journal of its edits.
    ~McpHost() {
        try {
            call("quit", R"({"discard":true})");
        } catch (const std::exception& error) {
            log::warning("{}", error.what());
        }
    }

    /// Returns the reply's JSON, with its picture as "png".
    Json call(std::string_view tool, std::string_view arguments = "{}") {
        Json result = request("tools/call", fmt::format(R"({{"name":"{}","arguments":{}}})", tool, arguments));
        if (result.value("isError", false)) {
            fail("{} failed: {}", tool, to_text(result["content"]));
        }
        for (Json& content : result["content"]) {
            if (content["type"] == "image") {
                result["structuredContent"]["png"] = std::move(content["data"]);
            }
        }
        return std::move(result["structuredContent"]);
    }

    std::int64_t step(std::int64_t frames) {
        return call("clock_step", fmt::format(R"({{"frames":{}}})", frames)).at("frame");
    }
    Usage usage() const { return subject_.usage(); }

private:
    Json request(std::string_view method, std::string_view parameters) {
        subject_.write_line(
            fmt::format(R"({{"jsonrpc":"2.0","id":{},"method":"{}","params":{}}})", ++last_id_, method, parameters));
        return std::move(Json::parse(subject_.read_line()).at("result"));
    }

    Subject subject_;
    int last_id_ = 0;
};

} // namespace ghost::cli::bench
