#include "output/dmx/transmitter.hpp"

#include "base/hash.hpp"
#include "base/log.hpp"
#include "output/dmx/wires.hpp"

#include <bit>
#include <utility>

namespace ghost::output::dmx {
namespace {

using namespace std::chrono_literals;

/// Levels that stand still are sent this many times, and then at this interval, as both protocols ask.
constexpr int copies = 3;
constexpr Clock::duration keep_alive = 800ms;

/// A UUID, of the version that leaves its making to the maker.
Identity identity_of(std::string_view name) {
    std::array<char, 256> host{};
    gethostname(host.data(), host.size() - 1);
    const std::uint64_t first = hash(name, hash(host.data()));
    auto identity = std::bit_cast<Identity>(std::array{first, hash(name, first)});
    identity[6] = (identity[6] & 0x0f) | 0x80;
    identity[8] = (identity[8] & 0x3f) | 0x80;
    return identity;
}

} // namespace

struct Transmitter::Sending {
    /// All that the levels depend on.
    struct Cause {
        std::uint64_t posts = 0;
        double level = 1;
        bool stands_in = false;

        bool operator==(const Cause&) const = default;
    };

    void adopt(const Orders& next) {
        const std::shared_ptr<const Venue> old = std::exchange(orders, next).venue;
        if (!old || (old != next.venue && (old->fixtures != next.venue->fixtures || old->dmx != next.venue->dmx))) {
            auto made = std::make_unique<Wires>(*next.venue, identity);
            if (wires) {
                wires->part(made.get(), std::exchange(frame, frame + Wires::farewell_frames));
            }
            wires = std::move(made);
            order = next.venue->lamp_order();
            colors.clear();
            for (const Fixture& fixture : next.venue->fixtures) {
                colors.resize(colors.size() + fixture.lamps.size());
            }
        }
        sent.reset();
    }

    void show_safe_image() {
        const Bitmap none;
        const Bitmap& picture = orders.safe_image ? *orders.safe_image : none;
        const glm::vec2 zoom = picture.zoom(orders.canvas);
        auto color = colors.begin();
        for (const Fixture& fixture : orders.venue->fixtures) {
            for (const Lamp& lamp : fixture.lamps) {
                const glm::vec<3, std::uint16_t> code(picture.at(lamp.at, zoom) * 65535.0F);
                *color++ = {code.x, code.y, code.z};
            }
        }
    }

    /// False if there is nothing to send: no engine has drawn these fixtures yet.
    bool fill(const Cause& cause, const LampBoard& lamps) {
        if (cause.stands_in) {
            show_safe_image();
        } else if (cause.level > 0 && !lamps.read(order, colors)) {
            return false;
        }
        wires->universes().fill(colors, cause.level);
        return true;
    }

    Identity identity;
    Orders orders;
    std::unique_ptr<Wires> wires;
    std::uint64_t order = 0;
    std::vector<Color> colors;
    std::optional<Cause> sent;
    Wires::Tally tally;
    std::uint64_t frame = 0;
};

Transmitter::Transmitter(LampBoard& lamps, const MasterBoard& master, std::string name)
    : lamps_(lamps), master_(master),
      thread_([this, name = std::move(name)](const std::stop_token& stop) { run(stop, name); }) {}

Transmitter::~Transmitter() {
    thread_.request_stop();
    wake();
}

void Transmitter::set(const Orders& orders) {
    if (const std::scoped_lock lock(mutex_); std::exchange(orders_, orders) != orders) {
        wake();
    }
}

Transmitter::Status Transmitter::status() const {
    const std::scoped_lock lock(mutex_);
    return status_;
}

void Transmitter::run(const std::stop_token& stop, std::string_view name) {
    pthread_setname_np(pthread_self(), "ghostlight-dmx");
    Sending state{identity_of(name)};
    Clock::time_point allowed;
    Clock::time_point due;
    int repeats = 0;
    bool filled = false;
    for (std::uint32_t rings = lamps_.bell.rings(); !stop.stop_requested(); rings = lamps_.bell.rings()) {
        std::unique_lock lock(mutex_);
        const Orders orders = orders_;
        lock.unlock();
        if (orders != state.orders) {
            state.adopt(orders);
        }
        if (!state.wires) {
            lamps_.bell.wait(rings, Clock::time_point::max());
            continue;
        }
        const Clock::time_point now = Clock::now();
        const Clock::duration period = from_seconds(1 / orders.venue->dmx.rate);
        const Master master = master_.at(now);
        const Sending::Cause cause{lamps_.posts(), master.level(),
                                   !orders.drawing && (master.safe || (orders.given_up && orders.safe_image &&
                                                                       !orders.safe_image->rgba8.empty()))};
        const bool changed = state.sent != cause;
        const bool going_dark = cause.level == 0 && state.sent && state.sent->level != 0;
        if (const Clock::time_point next = changed ? allowed : due; now < next && !going_dark) {
            lamps_.bell.wait(rings, master_.fading(now) ? std::min(next, now + period) : next);
            continue;
        }
        if (changed) {
            filled = state.fill(cause, lamps_);
            repeats = copies;
            state.sent = cause;
        }
        allowed = std::max(std::min(allowed, now) + period, now + (period / 2));
        if (filled) {
            state.wires->send(state.frame++, std::min(allowed, now + 25ms), state.tally);
        }
        repeats = state.tally.error.empty() ? std::max(repeats - 1, 0) : copies; // Until every universe has had them.
        due = repeats > 0 ? allowed : now + keep_alive;
        lock.lock();
        if (!state.tally.error.empty() && status_.error.empty()) {
            log::error("{}", state.tally.error);
        }
        status_.universes = state.wires->universes().all().size();
        status_.frames += filled ? 1 : 0;
        status_.packets = state.tally.packets;
        status_.dropped = state.tally.dropped;
        status_.error = state.tally.error;
    }
    if (state.wires) {
        state.wires->part(nullptr, state.frame);
    }
}

} // namespace ghost::output::dmx
