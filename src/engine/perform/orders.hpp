#pragma once

#include "control/event.hpp"
#include "engine/message.hpp"

#include <deque>
#include <string>

namespace ghost::engine {

/// The keeper's list of the orders (nodes/perform/order.hpp) that no committed frame has taken. An engine counts those
/// that it takes in the Standing, which is committed with the nodes' state, and a new engine is sent the rest. So an
/// order that has been acknowledged acts exactly once, whenever an engine dies.
class OrderBook {
public:
    static constexpr std::size_t most_waiting = 4096;

    /// `taken` is the Standing's count. Returns the message for the engine. Throws Error if too many are waiting.
    Message add(const control::Events& events, std::uint64_t taken);
    std::vector<Message> waiting(std::uint64_t taken);
    void clear() { orders_.clear(); }

private:
    struct Entry {
        std::uint64_t serial;
        std::string serial_text;
        std::string bytes;

        Message message() const { return {Message::Kind::order, {serial_text, bytes}}; }
    };

    void forget(std::uint64_t taken);

    std::deque<Entry> orders_;
    std::uint64_t serial_ = 0;
};

} // namespace ghost::engine
