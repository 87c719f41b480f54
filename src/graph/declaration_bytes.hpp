#pragma once

#include "graph/declarer.hpp"

#include <cstring>

/// Declarations as bytes, between two processes of one program.
namespace ghost::graph {

struct ByteWriter {
    void copy(const void* from, std::size_t size) { bytes.append(static_cast<const char*>(from), size); }

    std::string bytes;
};

struct ByteReader {
    void copy(void* to, std::size_t size) { bytes.remove_prefix(bytes.copy(static_cast<char*>(to), size)); }

    std::string_view bytes;
};

/// Writes the values, or reads them.
template <typename Stream, typename... Values>
void transfer(Stream& stream, Values&... values) {
    const auto one = [&stream]<typename T>(T& value) {
        if constexpr (std::is_trivially_copyable_v<T>) {
            stream.copy(&value, sizeof value);
        } else if constexpr (std::is_same_v<T, DeclaredPin>) {
            transfer(stream, value.name, value.type, value.value, value.text, value.note, value.choices, value.low,
                     value.high, value.single);
        } else if constexpr (std::is_same_v<T, Declaration>) {
            transfer(stream, value.inputs, value.outputs, value.timed, value.paced, value.file, value.id);
        } else {
            std::size_t size = value.size();
            transfer(stream, size);
            value.resize(size);
            for (auto& element : value) {
                transfer(stream, element);
            }
        }
    };
    (one(values), ...);
}

} // namespace ghost::graph
