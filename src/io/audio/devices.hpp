#pragma once

#include "base/time.hpp"

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

/// Sound devices. One thread, started on first use, talks to the sound server and runs the callbacks.
namespace ghost::audio {

constexpr int most_channels = 8; ///< Of an input.

enum class Direction : std::uint8_t { input, output };

struct DeviceInfo {
    std::string name;
    std::string id; ///< The server's own name for it.
    Direction direction = Direction::input;
    int channels = 0;
    int rate = 0;
    bool is_default = false;
};

/// Asks the sound server, and so blocks. Empty if there is none.
std::vector<DeviceInfo> list_devices();

/// One use of a device, which is opened whenever it is there.
class Port {
public:
    enum class State : std::uint8_t { opening, open, no_server, absent, refused, stalled };

    /// `device` is part of a name, in either case; an id; or empty for the default. Of several, the shortest name is
    /// taken. `buffer` is in samples.
    Port(Direction direction, std::string device, int buffer)
        : direction_(direction), device_(std::move(device)), buffer_(buffer) {}
    virtual ~Port() = default;

    Direction direction() const { return direction_; }
    const std::string& device() const { return device_; }
    int buffer() const { return buffer_; }
    State state() const { return state_; }
    /// Why no sound is flowing, for the user. Empty while it is, and until the first try has ended.
    std::string problem() const;

    /// Called before the first `process` after each opening, and never beside one.
    virtual void start(int channels) = 0;
    /// The audio callback, which must not lock or allocate. The samples are interleaved, at `sample_rate`. An output's
    /// are all for it to fill.
    virtual void process(std::span<float> samples, Clock::time_point now) = 0;

private:
    friend class Devices;

    Direction direction_;
    std::string device_;
    int buffer_;
    std::atomic<State> state_ = State::opening;
};

/// Keeps a port connected. Neither making nor destroying it waits for the device.
class Connection {
public:
    /// `changed` is called, from another thread, when the port's state has. It is not called after destruction.
    explicit Connection(std::shared_ptr<Port> port, std::function<void()> changed = {});
    ~Connection();
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
};

} // namespace ghost::audio
