#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ghost::editor {

/// A view of JSON text that has been checked. What is missing or of another kind reads as empty, 0 or false.
struct Value {
    std::string_view text;

    /// Whether it is there, and not null.
    explicit operator bool() const { return !text.empty() && text != "null"; }
    bool is_list() const { return text.starts_with('['); }
    bool is_string() const { return text.starts_with('"'); }
    bool is_number() const;

    Value operator[](std::string_view key) const;
    Value at(std::size_t index) const;
    std::vector<Value> items() const;
    std::vector<std::pair<std::string, Value>> members() const;

    double number(double otherwise = 0) const;
    float real(float otherwise = 0) const { return static_cast<float>(number(otherwise)); }
    int integer(int otherwise = 0) const;
    bool flag() const { return text == "true" || number() != 0; }
    std::string string() const;
    /// A list's, or the one that it is.
    std::vector<double> numbers() const;
    std::vector<std::string> strings() const;
};

// These write JSON.

std::string quote(std::string_view text);
/// With six significant digits, unless it is whole. NaN and infinity become 0.
std::string spell(double number);
std::string spell(std::span<const double> numbers);
std::string list_of(std::span<const std::string> values);

/// A JSON Patch under construction.
class Patch {
public:
    Patch& add(std::string_view path, std::string_view value);
    Patch& replace(std::string_view path, std::string_view value);
    Patch& remove(std::string_view path);
    Patch& move(std::string_view from, std::string_view path);
    Patch& append(const Patch& other);

    bool empty() const { return operations_.empty(); }
    std::string text() const { return list_of(operations_); }

private:
    std::vector<std::string> operations_;
};

std::string node_path(std::string_view node);
std::string input_path(std::string_view node, std::string_view input);

} // namespace ghost::editor
