#include "control/tape.hpp"

#include <array>
#include <atomic>

namespace ghost::control {

struct Tape::Shared {
    std::atomic<State> state;
    std::atomic<std::uint64_t> put; ///< Bytes, ever; likewise the next.
    std::atomic<std::uint64_t> taken;
    std::array<char, capacity> ring;
};

Tape::Shared& Tape::shared() { return memory_.as<Shared>(); }

Tape::State Tape::state() { return memory_.as<std::atomic<State>>(); }

void Tape::set_state(State state) { shared().state = state; }

void Tape::put(std::string_view records) {
    auto& [state, put, taken, ring] = shared();
    if (records.size() > capacity - (put - taken)) {
        state = State::overrun;
    }
    if (state == State::on) {
        const std::size_t before_end = records.copy(&ring[put % capacity], capacity - (put % capacity));
        records.substr(before_end).copy(ring.data(), capacity);
        put += records.size();
    }
}

void Tape::take(std::string& records) {
    auto& [state, put, taken, ring] = shared();
    const std::size_t size = put - taken;
    const std::string_view all(ring.data(), capacity);
    const std::string_view before_end = all.substr(taken % capacity, size);
    records.append(before_end).append(all.substr(0, size - before_end.size()));
    taken += size;
}

} // namespace ghost::control
