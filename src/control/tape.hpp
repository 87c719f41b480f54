#pragma once

#include "base/shared_memory.hpp"

#include <cstdint>
#include <string>

namespace ghost::control {

/// The ring of shared memory by which records pass from an engine to the keeper, which writes them. What an engine has
/// put there outlives it.
class Tape {
public:
    // NOLINTNEXTLINE(performance-enum-size): it fills its place in a record that is copied as bytes
    enum class State : std::uint32_t { off, on, overrun, failed };
    static constexpr std::size_t capacity = std::size_t{64} << 20;

    explicit Tape(SharedMemory& memory) : memory_(memory) {}

    State state();
    void set_state(State state);

    /// For the engine. If they do not fit, the recording ends as `overrun`.
    void put(std::string_view records);
    /// For the keeper: appends all that has been put.
    void take(std::string& records);

private:
    struct Shared;

    Shared& shared();

    SharedMemory& memory_;
};

} // namespace ghost::control
