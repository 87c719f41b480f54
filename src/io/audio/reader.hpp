#pragma once

#include <cstdint>
#include <span>

namespace ghost::audio {

/// Samples that can be read in any order, at their own rate. Reading may block.
class Reader {
public:
    virtual ~Reader() = default;

    virtual int channels() const = 0;
    /// Samples in each channel.
    virtual std::int64_t length() const = 0;

    /// Fills `samples` from sample `first` of each channel on, interleaved, with full scale at 1. Before the start and
    /// after the end there is silence. Reading on from the last call is fastest. Throws Error if that part is damaged
    /// or holds what is not a number; other parts can still be read.
    virtual void read(std::int64_t first, std::span<float> samples) = 0;
};

} // namespace ghost::audio
