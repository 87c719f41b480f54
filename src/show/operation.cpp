#include "show/operation.hpp"

#include "base/hash.hpp"
#include "base/limits.hpp"
#include "base/nearest.hpp"
#include "show/json_text.hpp"
#include "show/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace ghost::show {
namespace {

using Kind = Operation::Kind;

constexpr std::array<std::string_view, 6> kind_names{"add", "remove", "replace", "move", "copy", "test"};

Operation read_operation(Source& source, std::string_view text, std::size_t number) {
    const auto refuse = [&](std::string_view at, std::string_view message) {
        source.refuse(at, fmt::format("operation {}: {}", number, message));
    };
    if (!json::is_object(text)) {
        refuse(text, R"(it must be an object, such as {"op": "remove", "path": "/nodes/blur"})");
    }
    const auto members = json::members(text);
    const auto required = [&](std::string_view key) {
        const std::string_view value = json::find(members, key);
        if (value.empty()) {
            refuse(text, fmt::format(R"("{}" is missing)", key));
        }
        if (key != "value" && !json::is_string(value)) {
            refuse(value, fmt::format(R"("{}" must be a string, not {})", key, json::excerpt(value)));
        }
        return value;
    };
    const std::string name = json::unquote(required("op"));
    const auto* const known = std::ranges::find(kind_names, name);
    if (known == kind_names.end()) {
        Nearest nearest(name);
        std::ranges::for_each(kind_names, [&](std::string_view kind) { nearest.offer(kind); });
        refuse(required("op"), fmt::format(R"("op" must be add, remove, replace, move, copy or test, not {}{})",
                                           json::excerpt(required("op")), nearest.hint()));
    }
    Operation operation{.kind = static_cast<Kind>(known - kind_names.begin()), .path = json::unquote(required("path"))};
    if (operation.has_from()) {
        operation.from = json::unquote(required("from"));
    }
    if (operation.has_value()) {
        json::write(operation.value, required("value"));
    }
    if (const std::string_view before = json::find(members, "before"); json::is_string(before)) {
        operation.before = json::unquote(before);
    }
    if (const std::string_view expect = json::find(members, "expect"); json::is_string(expect)) {
        operation.expect = json::unquote(expect);
    }
    return operation;
}

} // namespace

std::string_view Operation::name() const { return kind_names[std::to_underlying(kind)]; }

std::string fingerprint(std::string_view value) { return fmt::format("{:x}", hash(value)); }

std::vector<Operation> read_operations(std::string_view patch, std::string_view file) {
    std::string padded;
    padded.reserve(patch.size() + read_padding);
    padded += patch;
    Source source(padded, file, Origin::file);
    // The list and an operation are two levels around a value that may be a whole show.
    const std::string_view list = check_json(source, limits::json_depth + 2);
    if (!json::is_array(list)) {
        source.refuse(list, "a patch must be a list of operations, in [ and ]");
    }
    std::vector<Operation> operations;
    for (const json::Member& element : json::members(list)) {
        operations.push_back(read_operation(source, element.value, operations.size() + 1));
    }
    return operations;
}

std::string write_operations(std::span<const Operation> operations, Layout layout) {
    const bool lines = layout == Layout::line_each && !operations.empty();
    std::string out = lines ? "[\n  " : "[";
    for (const Operation& operation : operations) {
        if (&operation != operations.data()) {
            out += lines ? ",\n  " : ", ";
        }
        json::write_string(out += R"({"op": )", operation.name());
        if (operation.has_from()) {
            json::write_string(out += R"(, "from": )", operation.from);
        }
        json::write_string(out += R"(, "path": )", operation.path);
        if (operation.has_value()) {
            (out += R"(, "value": )") += operation.value;
        }
        if (operation.before) {
            json::write_string(out += R"(, "before": )", *operation.before);
        }
        if (!operation.expect.empty()) {
            json::write_string(out += R"(, "expect": )", operation.expect);
        }
        out += '}';
    }
    out += lines ? "\n]" : "]";
    return out;
}

Pointer read_pointer(std::string_view path) {
    if (!path.empty() && path[0] != '/') {
        fail(R"(a path starts with a slash, as in "/{}")", path);
    }
    Pointer pointer;
    for (std::size_t at = 0; at < path.size(); ++at) {
        if (path[at] == '/') {
            pointer.emplace_back();
        } else if (path[at] != '~') {
            pointer.back() += path[at];
        } else if (const std::string_view escape = path.substr(at, 2); escape == "~0" || escape == "~1") {
            pointer.back() += path[++at] == '0' ? '~' : '/';
        } else {
            fail("in a path, a name's ~ is written ~0 and its / is written ~1");
        }
        if (pointer.size() > limits::json_depth) {
            fail("the path is deeper than the limit of {}", limits::json_depth);
        }
    }
    return pointer;
}

std::string path_to(std::string_view path, std::string_view token) {
    std::string out(path);
    out += '/';
    for (const char& letter : token) {
        out += letter == '~' ? "~0" : letter == '/' ? "~1" : std::string_view(&letter, 1);
    }
    return out;
}

} // namespace ghost::show
