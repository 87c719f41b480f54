#pragma once

#include "output/bitmap.hpp"
#include "output/dmx/lamp_board.hpp"
#include "output/master.hpp"

#include <memory>
#include <mutex>
#include <thread>

namespace ghost::output::dmx {

/// Sends a venue's fixtures their colours, on a thread of its own and with the master applied. It runs in the keeper,
/// so that the fader and the blackout need no engine.
class Transmitter {
public:
    struct Orders {
        std::shared_ptr<const Venue> venue;
        std::shared_ptr<const Bitmap> safe_image;
        Size canvas;
        bool drawing = false;  ///< An engine is, and so it shows the safe image.
        bool given_up = false; ///< No engine will run.

        bool operator==(const Orders&) const = default;
    };
    struct Status {
        std::size_t universes = 0;
        std::uint64_t frames = 0;
        std::uint64_t packets = 0;
        std::uint64_t dropped = 0;
        std::string error;
    };

    /// `name` makes the identity by which sACN knows this sender from run to run.
    Transmitter(LampBoard& lamps, const MasterBoard& master, std::string name);
    /// Leaves the fixtures dark.
    ~Transmitter();

    void set(const Orders& orders);
    /// The master has changed.
    void wake() { lamps_.bell.ring(); }
    Status status() const;

private:
    struct Sending;

    void run(const std::stop_token& stop, std::string_view name);

    LampBoard& lamps_;
    const MasterBoard& master_;
    mutable std::mutex mutex_; ///< Guards the next two.
    Orders orders_;
    Status status_;
    std::jthread thread_;
};

} // namespace ghost::output::dmx
