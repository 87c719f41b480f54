#include "output/dmx/lamp_board.hpp"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace ghost::output::dmx {

void Bell::ring() {
    ++rings_;
    syscall(SYS_futex, &rings_, FUTEX_WAKE, INT32_MAX);
}

void Bell::wait(std::uint32_t rings, Clock::time_point deadline) {
    const auto seconds = std::chrono::floor<std::chrono::seconds>(deadline.time_since_epoch());
    const timespec until{seconds.count(), std::chrono::nanoseconds(deadline.time_since_epoch() - seconds).count()};
    syscall(SYS_futex, &rings_, FUTEX_WAIT_BITSET, rings, &until, nullptr, FUTEX_BITSET_MATCH_ANY);
}

void LampBoard::post(std::uint64_t order, std::span<const std::byte> colors) {
    Copy& copy = copies_[(posts_ + 1) % 2];
    copy.order = order;
    std::memcpy(copy.colors.data(), colors.data(), std::min(colors.size(), sizeof copy.colors));
    ++posts_;
    bell.ring();
}

bool LampBoard::read(std::uint64_t order, std::span<Color> colors) const {
    bool right = false;
    for (std::uint64_t posts = UINT64_MAX; posts != posts_;) {
        posts = posts_;
        const Copy& copy = copies_[posts % 2];
        right = copy.order == order;
        std::ranges::copy(std::span(copy.colors).first(colors.size()), colors.begin());
        std::atomic_thread_fence(std::memory_order_acquire);
    }
    return right;
}

} // namespace ghost::output::dmx
