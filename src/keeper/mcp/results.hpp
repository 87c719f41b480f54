#pragma once

#include "engine/request.hpp"

#include <array>

/// What the server offers, and how its results read. Each result is given as the members of a JSON object, on one line.
namespace ghost::keeper::mcp {

/// In base64 this comes to 9.3 MiB, and the official clients drop a message of 10 MiB.
constexpr std::size_t most_png_bytes = std::size_t{7} << 20;

struct Resource {
    std::string_view uri;
    std::string_view name;
    std::string_view doc;
    std::string_view command; ///< Whose reply it holds.
    std::string_view feed;    ///< The command that waits for it to change.
    std::string_view counter; ///< The member of that command's reply to pass as `after`.
};

inline constexpr std::array<Resource, 3> resources{{
    {"ghostlight://show", "show", "The show's document and its revision, as show_get gives them.", "show_get",
     "show_changes", "revision"},
    {"ghostlight://changes", "changes", "The patches applied to the show, as show_changes gives them.", "show_changes",
     "show_changes", "revision"},
    {"ghostlight://events", "events", "What has happened, as the tool events gives it.", "events", "events", "cursor"},
}};

/// The server's name and version, as a whole object.
std::string_view server_info();

std::string initialize_result(std::string_view requested_version);
std::string discover_result();
std::string tools_result();
std::string resources_result();
std::string call_result(engine::Reply reply);
std::string read_result(const Resource& resource, std::string_view json);

std::string base64(std::string_view bytes);

} // namespace ghost::keeper::mcp
