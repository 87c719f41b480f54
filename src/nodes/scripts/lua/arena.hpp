#pragma once

#include <cstddef>
#include <vector>

namespace ghost::nodes::lua {

/// All the memory of one interpreter, which can be put back as it was with one copy.
class Arena {
public:
    static constexpr std::size_t capacity = std::size_t{512} << 20; ///< Of addresses. Only what is touched is memory.

    Arena();
    ~Arena();
    Arena(const Arena&) = delete;
    Arena& operator=(const Arena&) = delete;

    /// As `realloc`, told the old size. Null if `size` is 0, or if there is no room.
    void* resize(void* block, std::size_t old_size, std::size_t size);
    /// The bytes that have been handed out, those that wait to be used again included.
    std::size_t used() const;

    void freeze();
    /// Undoes all since `freeze`.
    void rewind();

private:
    struct Header;

    std::byte* bytes_;
    std::vector<std::byte> frozen_;
};

} // namespace ghost::nodes::lua
