#include "editor/model/value.hpp"

#include "show/json_text.hpp"
#include "show/operation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace ghost::editor {

namespace json = show::json;

bool Value::is_number() const { return !text.empty() && (text[0] == '-' || (text[0] >= '0' && text[0] <= '9')); }

Value Value::operator[](std::string_view key) const {
    return {json::is_object(text) ? json::find(json::members(text), key) : std::string_view()};
}

Value Value::at(std::size_t index) const {
    const std::vector<Value> all = items();
    return index < all.size() ? all[index] : Value{};
}

std::vector<Value> Value::items() const {
    std::vector<Value> all;
    for (const json::Member& member : json::members(is_list() ? text : "[]")) {
        all.push_back({member.value});
    }
    return all;
}

std::vector<std::pair<std::string, Value>> Value::members() const {
    std::vector<std::pair<std::string, Value>> all;
    for (const json::Member& member : json::members(json::is_object(text) ? text : "{}")) {
        all.emplace_back(json::unquote(member.key), Value{member.value});
    }
    return all;
}

double Value::number(double otherwise) const {
    return is_number() ? json::number(text).value_or(otherwise) : otherwise;
}

int Value::integer(int otherwise) const { return static_cast<int>(std::clamp(number(otherwise), -2e9, 2e9)); }

std::string Value::string() const { return is_string() ? json::unquote(text) : ""; }

std::vector<double> Value::numbers() const {
    std::vector<double> all;
    for (const Value item : is_number() ? std::vector{*this} : items()) {
        all.push_back(item.number());
    }
    return all;
}

std::vector<std::string> Value::strings() const {
    std::vector<std::string> all;
    for (const Value item : is_string() ? std::vector{*this} : items()) {
        all.push_back(item.string());
    }
    return all;
}

std::string quote(std::string_view text) {
    std::string quoted;
    json::write_string(quoted, text);
    return quoted;
}

std::string spell(double number) {
    if (!std::isfinite(number) || number == 0) {
        return "0";
    }
    return std::abs(number) >= 1000 || number == std::round(number) ? fmt::format("{:.12g}", number)
                                                                    : fmt::format("{:.6g}", number);
}

std::string spell(std::span<const double> numbers) {
    std::vector<std::string> values;
    for (const double number : numbers) {
        values.push_back(spell(number));
    }
    return list_of(values);
}

std::string list_of(std::span<const std::string> values) {
    std::string list = "[";
    for (const std::string& value : values) {
        list.append(list.size() > 1 ? ", " : "").append(value);
    }
    return list + ']';
}

Patch& Patch::add(std::string_view path, std::string_view value) {
    operations_.push_back(fmt::format(R"({{"op":"add","path":{},"value":{}}})", quote(path), value));
    return *this;
}

Patch& Patch::replace(std::string_view path, std::string_view value) {
    operations_.push_back(fmt::format(R"({{"op":"replace","path":{},"value":{}}})", quote(path), value));
    return *this;
}

Patch& Patch::remove(std::string_view path) {
    operations_.push_back(fmt::format(R"({{"op":"remove","path":{}}})", quote(path)));
    return *this;
}

Patch& Patch::move(std::string_view from, std::string_view path) {
    operations_.push_back(fmt::format(R"({{"op":"move","from":{},"path":{}}})", quote(from), quote(path)));
    return *this;
}

Patch& Patch::append(const Patch& other) {
    operations_.append_range(other.operations_);
    return *this;
}

std::string node_path(std::string_view node) { return show::path_to("/nodes", node); }

std::string input_path(std::string_view node, std::string_view input) {
    return show::path_to(node_path(node) + "/inputs", input);
}

} // namespace ghost::editor
