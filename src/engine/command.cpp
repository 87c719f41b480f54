#include "engine/command.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/nearest.hpp"
#include "show/json_text.hpp"
#include "show/reader.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace ghost::engine {
namespace {

namespace text = show::json;
using Kind = Parameter::Kind;

template <typename Named>
std::string hint(std::string_view typed, std::span<const Named> all) {
    Nearest nearest(typed);
    std::ranges::for_each(all, [&](const Named& one) { nearest.offer(one.name); });
    return nearest.hint();
}

void check(const Parameter& parameter, std::string_view value) {
    const auto refuse = [&](std::string_view expected) {
        fail("\"{}\" must be {}, not {}", parameter.name, expected, text::excerpt(value));
    };
    if (parameter.kind == Kind::string && !text::is_string(value)) {
        refuse("a string");
    } else if (parameter.kind == Kind::boolean && value != "true" && value != "false") {
        refuse("true or false");
    } else if (parameter.kind == Kind::patch && !text::is_array(value)) {
        refuse("a list of operations");
    } else if (parameter.kind == Kind::list && !text::is_array(value)) {
        refuse("a list");
    } else if (parameter.kind == Kind::integer || parameter.kind == Kind::number) {
        const auto number = text::number(value);
        const bool whole = parameter.kind == Kind::integer;
        if (!number || (whole && *number != std::floor(*number)) || *number < static_cast<double>(parameter.least)) {
            refuse((whole ? "a whole number from " : "a number from ") + std::to_string(parameter.least));
        } else if (*number > static_cast<double>(parameter.most)) {
            refuse("at most " + std::to_string(parameter.most));
        }
    }
}

} // namespace

Call::Call(RequestId id, Request request) : id_(id), request_(std::move(request)) {
    const auto found = std::ranges::find(commands(), request_.command, &Command::name);
    if (found == commands().end()) {
        fail("there is no command \"{:.80}\"{}", request_.command, hint(request_.command, commands()));
    }
    command_ = &*found;
    const std::span parameters(command_->parameters);
    places_.resize(parameters.size());

    request_.arguments.reserve(request_.arguments.size() + show::read_padding);
    show::Source source(request_.arguments, "arguments", show::Origin::file);
    const std::string_view object = show::check_json(source, limits::json_depth + 3);
    if (!text::is_object(object)) {
        fail("the arguments must be a JSON object");
    }
    for (const text::Member& member : text::members(object)) {
        const std::string name = text::unquote(member.key);
        const auto parameter = std::ranges::find(parameters, name, &Parameter::name);
        if (parameter == parameters.end()) {
            fail("{} has no argument \"{:.80}\"{}", command_->name, name, hint(name, parameters));
        }
        if (member.value != "null") {
            check(*parameter, member.value);
            places_[parameter - parameters.begin()] = {member.value.data() - request_.arguments.data(),
                                                       member.value.size()};
        }
    }
    for (const Parameter& parameter : parameters) {
        if (parameter.required && json(parameter.name).empty()) {
            fail("{} needs the argument \"{}\"", command_->name, parameter.name);
        }
    }
}

std::string_view Call::json(std::string_view name) const {
    const auto& [start, size] =
        places_.at(std::ranges::find(command_->parameters, name, &Parameter::name) - command_->parameters.begin());
    return std::string_view(request_.arguments).substr(start, size);
}

std::optional<std::string> Call::string(std::string_view name) const {
    return json(name).empty() ? std::nullopt : std::optional(text::unquote(json(name)));
}

std::optional<std::int64_t> Call::integer(std::string_view name) const {
    return json(name).empty() ? std::nullopt : std::optional<std::int64_t>(text::number(json(name)));
}

std::optional<double> Call::number(std::string_view name) const {
    return json(name).empty() ? std::nullopt : text::number(json(name));
}

Json Command::schema() const {
    static const Json operation = Json::parse(R"({"type": "object", "required": ["op", "path"], "properties": {
        "op": {"type": "string", "enum": ["add", "remove", "replace", "move", "copy", "test"]},
        "path": {"type": "string", "description": "A JSON Pointer, such as /nodes/blur/inputs/sigma"},
        "from": {"type": "string", "description": "For move and copy"},
        "value": {"description": "Any JSON value, for add, replace and test"}}})");
    Json schema{{"type", "object"}, {"properties", Json::object()}, {"additionalProperties", false}};
    for (const Parameter& parameter : parameters) {
        constexpr std::array types{"string", "integer", "boolean", "array", "number", "array"};
        Json& property = schema["properties"][parameter.name] = {{"type", types[std::to_underlying(parameter.kind)]},
                                                                 {"description", parameter.doc}};
        if (parameter.kind == Kind::patch) {
            property["items"] = operation;
        } else if (parameter.kind == Kind::list) {
            property["items"] = {{"anyOf", {{{"type", "number"}}, {{"type", "boolean"}}, {{"type", "string"}}}}};
        } else if (parameter.kind == Kind::integer || parameter.kind == Kind::number) {
            property["minimum"] = parameter.least;
            if (parameter.most != Parameter{}.most) {
                property["maximum"] = parameter.most;
            }
        }
        if (parameter.required) {
            schema["required"].push_back(parameter.name);
        }
    }
    return schema;
}

} // namespace ghost::engine
