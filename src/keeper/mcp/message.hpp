#pragma once

#include "base/error.hpp"
#include "show/json_text.hpp"

#include <array>
#include <cstdint>

namespace ghost::keeper::mcp {

/// Newest first. The first has no handshake, and the others begin with `initialize`.
constexpr std::array<std::string_view, 3> versions{"2026-07-28", "2025-11-25", "2025-06-18"};

constexpr std::size_t most_request_bytes = std::size_t{128} << 20;
/// Of an id, a method, a client's name and the like, which are kept or sent back.
constexpr std::size_t most_name_bytes = 1024;

enum class Code : std::int16_t {
    parse_error = -32700,
    invalid_request = -32600,
    method_not_found = -32601,
    invalid_params = -32602,
    internal_error = -32603,
    resource_not_found = -32002, ///< Only in the versions with a handshake.
    header_mismatch = -32020,
    unsupported_version = -32022,
};

/// A JSON-RPC error. `id` and `data` are JSON text, and left out if empty.
struct Refusal : Error {
    Refusal(Code why, const std::string& message, std::string_view request = {}, std::string details = {})
        : Error(message), code(why), id(request), data(std::move(details)) {}

    std::string response() const;

    Code code;
    std::string id;
    std::string data;
};

Refusal too_large(std::string_view id = {});
Refusal unsupported_version(std::string_view requested, std::string_view id);

/// One message from a client, split into views of its text.
class Message {
public:
    /// Throws Refusal.
    explicit Message(std::string text);
    Message(const Message&) = delete;
    Message& operator=(const Message&) = delete;

    /// As JSON text. Empty for a notification or a response, neither of which is answered.
    std::string_view id() const { return id_; }
    const std::string& method() const { return method_; }
    /// The version that its own metadata names, if any.
    const std::string& version() const { return version_; }
    bool stateless() const { return version_ == versions[0]; }
    /// The name in its own metadata, if any.
    const std::string& client_name() const { return client_name_; }

    /// As it was written; empty if absent or null.
    std::string_view parameter(std::string_view key) const;
    /// Throws Refusal unless the parameter is a short string.
    std::string name(std::string_view key) const { return short_string(parameter(key), key); }

    [[noreturn]] void refuse(Code code, const std::string& message) const { throw Refusal(code, message, id_); }

private:
    void read_metadata();
    std::string short_string(std::string_view value, std::string_view key) const;

    std::string text_;
    std::string_view id_;
    std::string method_;
    std::string version_;
    std::string client_name_;
    std::vector<show::json::Member> parameters_;
};

/// Finds the id of a request that is too large or too odd to be read, so that its sender can match the refusal to it.
class IdFinder {
public:
    void add(std::string_view bytes);
    /// Empty if there is none.
    std::string id() const;

private:
    std::string outline_; ///< The text so far, with the members of the outermost object hollowed out.
    std::int64_t depth_ = 0;
    bool in_string_ = false;
    bool escaped_ = false;
};

} // namespace ghost::keeper::mcp
