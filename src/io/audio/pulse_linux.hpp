#pragma once

#include "io/audio/devices.hpp"

#include <pulse/pulseaudio.h>

#include <array>
#include <optional>
#include <utility>

/// PulseAudio's protocol, which PipeWire also speaks. SDL's driver for it will not do: it crashes on a server that has
/// no output, and drops the wrong device when one is unplugged.
///
/// All of this is for one thread, which also runs the callbacks. Only `Server::turn` waits.
namespace ghost::audio::pulse {

struct Device : DeviceInfo {
    std::uint32_t index = 0;
    pa_channel_map positions{};
};

/// One connection, and the devices that it knows.
class Server {
public:
    /// Throws Error if libpulse is missing. It never starts a server.
    Server();
    ~Server();
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;

    /// Serves the streams and the connection, for 20 ms at most.
    void turn();

    /// It was not there, or has gone.
    bool is_lost() const;
    /// Nothing until it has answered.
    const std::optional<std::vector<Device>>& devices() const { return devices_; }
    /// Whether they have been listed anew since the last call.
    bool take_news() { return std::exchange(news_, false); }

    pa_context* context() const { return context_; }

private:
    void list();

    pa_mainloop* loop_;
    pa_context* context_;
    std::optional<std::vector<Device>> devices_;
    std::vector<Device> listed_; ///< So far.
    bool subscribed_ = false;
    bool stale_ = true;
    bool listing_ = false;
    bool news_ = false;
};

/// A port on a device. The server and the port must outlive it.
class Stream {
public:
    Stream(const Server& server, const Device& device, Port& port);
    ~Stream();
    Stream(const Stream&) = delete;
    Stream& operator=(const Stream&) = delete;

    std::uint32_t device() const { return device_; }
    Port::State state() const;

private:
    void fill(std::size_t bytes);
    void drain();
    /// As much of `samples_` as there are whole frames in that many bytes.
    std::span<float> room_for(std::size_t bytes);

    Port& port_;
    std::uint32_t device_;
    int channels_;
    pa_stream* stream_ = nullptr;
    Clock::time_point called_ = Clock::now();
    std::array<float, 8192> samples_{};
};

} // namespace ghost::audio::pulse
