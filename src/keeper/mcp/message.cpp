#include "keeper/mcp/message.hpp"

#include "base/json.hpp"
#include "base/limits.hpp"
#include "show/reader.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace ghost::keeper::mcp {
namespace {

namespace json = show::json;

/// Throws Error unless the text is JSON.
std::string_view checked(std::string& text) {
    constexpr std::uint32_t levels_above_a_value = 5; // The message, params, arguments, a patch and an operation.
    text.reserve(text.size() + show::read_padding);
    show::Source source(text, "message", show::Origin::file);
    return show::check_json(source, limits::json_depth + levels_above_a_value);
}

bool is_id(std::string_view value) {
    return value.size() <= most_name_bytes && (json::is_string(value) || json::number(value));
}

} // namespace

std::string Refusal::response() const {
    return fmt::format(R"({{"jsonrpc":"2.0",{}"error":{{"code":{},"message":{}{}}}}})",
                       id.empty() ? "" : R"("id":)" + id + ",", std::to_underlying(code),
                       to_text(std::string_view(what()).substr(0, 4 * most_name_bytes)),
                       data.empty() ? "" : R"(,"data":)" + data);
}

Refusal too_large(std::string_view id) {
    return {Code::invalid_request, fmt::format("the message is over the limit of {} MiB", most_request_bytes >> 20),
            id};
}

Refusal unsupported_version(std::string_view requested, std::string_view id) {
    return {Code::unsupported_version, fmt::format("protocol version \"{}\" is not supported", requested), id,
            to_text({{"supported", versions}, {"requested", requested}})};
}

Message::Message(std::string text) : text_(std::move(text)) {
    std::string_view object;
    try {
        object = checked(text_);
    } catch (const Error& error) {
        IdFinder finder;
        finder.add(text_);
        throw Refusal(Code::parse_error, error.what(), finder.id());
    }
    if (!json::is_object(object)) {
        refuse(Code::invalid_request, "a message must be one JSON object; MCP has no batches");
    }
    const auto members = json::members(object);
    const std::string_view method = json::find(members, "method");
    if (method.empty() && !(json::find(members, "result").empty() && json::find(members, "error").empty())) {
        return;
    }
    const std::string_view id = json::find(members, "id");
    if (!id.empty() && !is_id(id)) {
        refuse(Code::invalid_request,
               fmt::format("\"id\" must be a number or a string of at most {} bytes", most_name_bytes));
    }
    id_ = id;
    if (!json::equal(json::find(members, "jsonrpc"), "\"2.0\"")) {
        refuse(Code::invalid_request, R"("jsonrpc" must be "2.0")");
    }
    if (!json::is_string(method)) {
        refuse(Code::invalid_request, "\"method\" must be a string");
    }
    method_ = short_string(method, "method");
    const std::string_view parameters = json::find(members, "params");
    if (json::is_object(parameters)) {
        parameters_ = json::members(parameters);
    }
    if (id_.empty()) {
        return;
    }
    if (!json::is_object(parameters) && !parameters.empty() && parameters != "null") {
        refuse(Code::invalid_params, "\"params\" must be an object");
    }
    read_metadata();
}

void Message::read_metadata() {
    constexpr std::string_view version_key = "io.modelcontextprotocol/protocolVersion";
    constexpr std::string_view capabilities_key = "io.modelcontextprotocol/clientCapabilities";
    const auto metadata = json::members(parameter("_meta"));
    const std::string_view version = json::find(metadata, version_key);
    if (version.empty() && method_ != "server/discover" && method_ != "subscriptions/listen") {
        return;
    }
    version_ = short_string(version, version_key);
    if (!std::ranges::contains(versions, version_)) {
        throw unsupported_version(version_, id_);
    }
    if (stateless() && !json::is_object(json::find(metadata, capabilities_key))) {
        refuse(Code::invalid_params, fmt::format(R"("_meta" must have the object "{}")", capabilities_key));
    }
    const std::string_view client = json::find(metadata, "io.modelcontextprotocol/clientInfo");
    if (const std::string_view name = json::find(json::members(client), "name"); !name.empty()) {
        client_name_ = short_string(name, "name");
    }
}

std::string_view Message::parameter(std::string_view key) const {
    const std::string_view value = json::find(parameters_, key);
    return value == "null" ? "" : value;
}

std::string Message::short_string(std::string_view value, std::string_view key) const {
    if (!json::is_string(value) || value.size() > most_name_bytes) {
        refuse(Code::invalid_params,
               fmt::format("\"{}\" must be given, as a string of at most {} bytes", key, most_name_bytes));
    }
    return json::unquote(value);
}

void IdFinder::add(std::string_view bytes) {
    for (const char letter : bytes) {
        const std::int64_t depth_before = depth_;
        if (in_string_) {
            in_string_ = escaped_ || letter != '"';
            escaped_ = !escaped_ && letter == '\\';
        } else if (json::is_space(letter)) {
            continue;
        } else {
            in_string_ = letter == '"';
            depth_ += int{letter == '{' || letter == '['} - int{letter == '}' || letter == ']'};
        }
        if (std::min(depth_before, depth_) <= 1 && outline_.size() < 4 * most_name_bytes) {
            outline_ += letter;
        }
    }
}

std::string IdFinder::id() const {
    try {
        std::string outline = outline_;
        const std::string_view id = json::find(json::members(checked(outline)), "id");
        return std::string(is_id(id) ? id : "");
    } catch (const Error&) {
        return {};
    }
}

} // namespace ghost::keeper::mcp
