#include "keeper/mcp/results.hpp"

#include "engine/command.hpp"
#include "keeper/mcp/message.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace ghost::keeper::mcp {
namespace {

// A reply goes once as it is, and once as a string, which escapes make at most twice as long.
static_assert(3 * engine::most_reply_bytes <= most_png_bytes / 3 * 4);

constexpr std::string_view instructions =
    "Ghostlight is playing a show: a graph of nodes, held in one JSON document, whose output node is the picture. "
    "To build or change it: 1. show_get reads the document. 2. node_types lists the node types and their pins; give "
    "`type` a family, such as image, for a shorter list. 3. show_patch edits the document with a JSON Patch; its "
    "description has the format and an example. Edits apply at once, and undo takes back your own. 4. screenshot shows "
    "the picture, pin_get reads a value, and status lists the nodes that are failing. 5. clock_pause and clock_step "
    "run exact frames, and clock_resume plays on. 6. show_save writes the file; until then it is untouched.";

std::string members(const Json& object) {
    const std::string text = to_text(object);
    return text.substr(1, text.size() - 2);
}

std::string offer() {
    return members({{"capabilities", {{"tools", Json::object()}, {"resources", {{"subscribe", true}}}}},
                    {"instructions", instructions}});
}

} // namespace

std::string_view server_info() {
    return R"({"name":"ghostlight","title":"Ghostlight","version":")" GHOSTLIGHT_VERSION R"("})";
}

std::string initialize_result(std::string_view requested_version) {
    return fmt::format(R"("protocolVersion":"{}","serverInfo":{},{})",
                       requested_version == versions[2] ? versions[2] : versions[1], server_info(), offer());
}

std::string discover_result() { return members({{"supportedVersions", versions}}) + "," + offer(); }

std::string tools_result() {
    using Effect = engine::Command::Effect;
    Json tools = Json::array();
    for (const engine::Command& command : engine::commands()) {
        tools.push_back({{"name", command.name},
                         {"description", command.doc},
                         {"inputSchema", command.schema()},
                         {"annotations",
                          {{"readOnlyHint", command.effect == Effect::reads},
                           {"destructiveHint", command.effect == Effect::destroys},
                           {"openWorldHint", false}}}});
    }
    return members({{"tools", std::move(tools)}});
}

std::string resources_result() {
    Json list = Json::array();
    for (const Resource& resource : resources) {
        list.push_back({{"uri", resource.uri},
                        {"name", resource.name},
                        {"description", resource.doc},
                        {"mimeType", "application/json"}});
    }
    return members({{"resources", std::move(list)}});
}

std::string call_result(engine::Reply reply) {
    if (!reply.error.empty()) {
        return fmt::format(R"("content":[{{"type":"text","text":{0}}}],"structuredContent":{{"error":{0}}},)"
                           R"("isError":true)",
                           to_text(reply.error));
    }
    std::erase(reply.json, '\r'); // As space between a client's tokens; it would end a line of an event stream.
    std::string result = R"("content":[)";
    if (!reply.png.empty()) {
        result += fmt::format(R"({{"type":"image","mimeType":"image/png","data":"{}"}},)", base64(reply.png));
    }
    result += R"({"type":"text","text":)";
    show::json::write_string(result, reply.json);
    result.append(R"(}],"structuredContent":)").append(reply.json).append(R"(,"isError":false)");
    return result;
}

std::string read_result(const Resource& resource, std::string_view json) {
    return members(
        {{"contents", Json::array({{{"uri", resource.uri}, {"mimeType", "application/json"}, {"text", json}}})}});
}

std::string base64(std::string_view bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text((bytes.size() + 2) / 3 * 4, '=');
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
        std::uint32_t bits = 0;
        for (std::size_t byte = 0; byte < count; ++byte) {
            bits |= std::uint32_t{static_cast<std::uint8_t>(bytes[at + byte])} << (16 - (8 * byte));
        }
        for (std::size_t digit = 0; digit <= count; ++digit) {
            text[(at / 3 * 4) + digit] = digits[(bits >> (18 - (6 * digit))) & 63];
        }
    }
    return text;
}

} // namespace ghost::keeper::mcp
