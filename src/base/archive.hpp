#pragma once

#include "base/error.hpp"

#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

/// Plain data as bytes, for another process of the same build. A type is stored as it lies in memory if it can be;
/// else it is a string, a vector, or a struct for which `members` gives a tuple of references.
namespace ghost {

template <typename Value>
void append(std::string& bytes, const Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
        bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (requires { value.data(); }) {
        append(bytes, value.size());
        if constexpr (std::is_trivially_copyable_v<typename Value::value_type>) {
            bytes.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof value[0]);
        } else {
            for (const auto& element : value) {
                append(bytes, element);
            }
        }
    } else {
        std::apply([&](const auto&... member) { (append(bytes, member), ...); }, members(const_cast<Value&>(value)));
    }
}

inline void require_bytes(std::string_view bytes, std::size_t count) {
    if (bytes.size() < count) {
        fail("a message from another process is cut short");
    }
}

inline void take_bytes(std::string_view& bytes, void* to, std::size_t count) {
    require_bytes(bytes, count);
    bytes.remove_prefix(bytes.copy(static_cast<char*>(to), count));
}

template <typename Value>
void take(std::string_view& bytes, Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
        take_bytes(bytes, &value, sizeof value);
    } else if constexpr (requires { value.data(); }) {
        std::size_t size = 0;
        take(bytes, size);
        require_bytes(bytes, size);
        value.resize(size);
        if constexpr (std::is_trivially_copyable_v<typename Value::value_type>) {
            take_bytes(bytes, value.data(), size * sizeof value[0]);
        } else {
            for (auto& element : value) {
                take(bytes, element);
            }
        }
    } else {
        std::apply([&](auto&... member) { (take(bytes, member), ...); }, members(value));
    }
}

} // namespace ghost

/// Defines `members` for a struct, given any name for each of its members. A wrong count does not compile.
#define GHOST_MEMBERS(Type, ...)                                                                                       \
    inline auto members(std::add_lvalue_reference_t<Type> value) {                                                     \
        auto& [__VA_ARGS__] = value;                                                                                   \
        return std::tie(__VA_ARGS__);                                                                                  \
    }
