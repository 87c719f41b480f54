#pragma once

#include "base/descriptor.hpp"

#include <cstddef>
#include <span>

namespace ghost {

/// Memory that outlives a process, as long as another holds its descriptor. It starts empty, and grows with zeros.
class SharedMemory {
public:
    /// `name` is only for tools that list a process's memory.
    explicit SharedMemory(const char* name);
    /// The memory whose descriptor was passed to this process.
    explicit SharedMemory(Descriptor descriptor) : descriptor_(std::move(descriptor)) {}
    ~SharedMemory();
    SharedMemory(const SharedMemory&) = delete;
    SharedMemory& operator=(const SharedMemory&) = delete;

    int descriptor() const { return descriptor_.get(); }

    /// The first `bytes` of it. Asking for more than before may move it. Throws Error if there is no such memory.
    std::span<std::byte> map(std::size_t bytes) {
        if (bytes > mapped_.size()) {
            grow(bytes);
        }
        return mapped_.first(bytes);
    }

    /// The start of it as a T, for which all zeros must be a valid value.
    template <typename T>
    T& as() {
        return *reinterpret_cast<T*>(map(sizeof(T)).data());
    }

private:
    void grow(std::size_t bytes);

    Descriptor descriptor_;
    std::span<std::byte> mapped_;
};

} // namespace ghost
