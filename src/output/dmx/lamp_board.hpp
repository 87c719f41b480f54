#pragma once

#include "base/time.hpp"
#include "output/dmx/universes.hpp"

#include <atomic>

namespace ghost::output::dmx {

/// Wakes a thread, which may be another process's. All zeros is a valid one.
class Bell {
public:
    void ring();
    /// Read it before looking at what the bell tells of.
    std::uint32_t rings() const { return rings_; }
    /// Until it has rung again.
    void wait(std::uint32_t rings, Clock::time_point deadline);

private:
    std::atomic<std::uint32_t> rings_;
};

/// The LEDs' colours, as an engine leaves them for the keeper. One that dies in the middle leaves the frame before.
class LampBoard {
public:
    /// `order` is that of their venue.
    void post(std::uint64_t order, std::span<const std::byte> colors);
    std::uint64_t posts() const { return posts_; }
    /// False, with `colors` spoilt, if the latest are of another order.
    bool read(std::uint64_t order, std::span<Color> colors) const;

    Bell bell;

private:
    struct Copy {
        std::uint64_t order;
        std::array<Color, most::lamps> colors;
    };

    std::atomic<std::uint64_t> posts_; ///< The latest is `copies_[posts_ % 2]`.
    std::array<Copy, 2> copies_;
};

} // namespace ghost::output::dmx
