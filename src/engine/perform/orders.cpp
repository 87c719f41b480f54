#include "engine/perform/orders.hpp"

#include "base/error.hpp"

#include <ranges>

namespace ghost::engine {

Message OrderBook::add(const control::Events& events, std::uint64_t taken) {
    forget(taken);
    if (orders_.size() >= most_waiting) {
        fail("{} commands are already waiting for a frame to run", most_waiting);
    }
    ++serial_;
    const std::span bytes = events.bytes();
    orders_.push_back({serial_, std::to_string(serial_), {reinterpret_cast<const char*>(bytes.data()), bytes.size()}});
    return orders_.back().message();
}

std::vector<Message> OrderBook::waiting(std::uint64_t taken) {
    forget(taken);
    return {std::from_range, orders_ | std::views::transform(&Entry::message)};
}

void OrderBook::forget(std::uint64_t taken) {
    while (!orders_.empty() && orders_.front().serial <= taken) {
        orders_.pop_front();
    }
}

} // namespace ghost::engine
