#pragma once

#include "base/json.hpp"
#include "base/time.hpp"
#include "engine/request.hpp"

#include <optional>
#include <span>
#include <vector>

namespace ghost::engine {

class Host;
class Session;

struct Parameter {
    enum class Kind : std::uint8_t { string, integer, boolean, patch, number, list };

    std::string_view name;
    Kind kind;
    std::string_view doc;
    bool required = false;
    std::int64_t least = 0;
    std::int64_t most = std::int64_t{1} << 53;
};

struct Command;

/// A request whose arguments fit its command's parameters. An argument that is null counts as absent.
class Call {
public:
    /// Throws Error if there is no such command or the arguments do not fit it.
    Call(RequestId id, Request request);

    RequestId id() const { return id_; }
    const Command& command() const { return *command_; }
    const Request& request() const { return request_; }
    /// When it reached this process.
    Clock::time_point made() const { return made_; }

    std::optional<std::string> string(std::string_view name) const;
    std::optional<std::int64_t> integer(std::string_view name) const;
    std::optional<double> number(std::string_view name) const;
    bool flag(std::string_view name) const { return json(name) == "true"; }
    /// The argument as it was written; empty if absent.
    std::string_view json(std::string_view name) const;

private:
    RequestId id_;
    Request request_;
    Clock::time_point made_ = Clock::now();
    const Command* command_;
    std::vector<std::pair<std::size_t, std::size_t>> places_; ///< For each parameter, in the arguments' text.
};

/// A handler throws Error to refuse. It returns nothing if the reply comes later, or from the other handler.
struct Command {
    enum class Effect : std::uint8_t { reads, changes, destroys };

    std::string_view name;
    std::string doc;
    Effect effect;
    std::vector<Parameter> parameters;
    std::optional<Reply> (*in_keeper)(Session&, const Call&) = nullptr; ///< Runs first.
    std::optional<Reply> (*in_engine)(Host&, const Call&) = nullptr;    ///< On the frame thread, between frames.
    /// Back in the keeper, it turns a reply of the engine's that is no error into the client's.
    Reply (*after_engine)(Session&, const Call&, const Reply&) = nullptr;

    /// The JSON Schema of the arguments.
    Json schema() const;
};

/// All that can be asked of a running show.
std::span<const Command> commands();

} // namespace ghost::engine
