#pragma once

#include "video/helper/protocol.hpp"

namespace ghost::video {

/// A part of a job's shared memory, which grows to hold it.
class Mapping {
public:
    /// Throws Error if there is no memory.
    Mapping(int descriptor, Extent part);
    ~Mapping();
    Mapping(const Mapping&) = delete;
    Mapping& operator=(const Mapping&) = delete;

    Extent extent() const { return {offset_, bytes_.size()}; }
    std::span<std::byte> bytes() const { return bytes_; }
    /// Gives the pages back to the system, for every process that maps them.
    void discard() const;

private:
    std::uint64_t offset_;
    std::span<std::byte> bytes_;
};

} // namespace ghost::video
