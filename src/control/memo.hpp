#pragma once

#include "base/shared_memory.hpp"
#include "control/service.hpp"

namespace ghost::control {

/// What outlives an engine: the desk, and the events of the last frame, which the next engine draws again. Nodes keep
/// their own values.
class Memo {
public:
    explicit Memo(SharedMemory& memory) : memory_(memory) {}

    /// Set by the keeper before any engine starts: they are to open no port and no device.
    bool& isolated();

    /// After a frame that had events has run, and before it is committed.
    void save(const Service& service, std::int64_t frames_run);
    /// To the last frame that was committed.
    void restore(Service& service, std::int64_t frames_run);

private:
    struct Shared;

    std::span<std::byte> room(std::size_t slot, std::size_t bytes);

    SharedMemory& memory_;
};

} // namespace ghost::control
