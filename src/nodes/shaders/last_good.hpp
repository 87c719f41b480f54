#pragma once

#include "base/shared_memory.hpp"

#include <map>
#include <mutex>
#include <string>

namespace ghost::nodes {

/// The last version of each file that compiled, in memory that outlives the engine, which may die at any point.
/// Any thread may use it.
class LastGood {
public:
    explicit LastGood(SharedMemory& memory) : memory_(memory) {}

    /// Empty if there is none.
    std::string find(const std::string& file);
    void keep(const std::string& file, std::string_view bytes);

private:
    /// From each file to its latest version in the log.
    std::map<std::string_view, std::string_view> read();
    void append(std::string_view file, std::string_view bytes);

    std::mutex mutex_;
    SharedMemory& memory_;
    std::size_t compact_at_ = 0; ///< Bytes.
};

} // namespace ghost::nodes
