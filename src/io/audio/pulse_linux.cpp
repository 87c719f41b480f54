#include "io/audio/pulse_linux.hpp"

#include "io/audio/library_linux.hpp"
#include "io/audio/samples.hpp"

#include <poll.h>

#include <cstring>

namespace ghost::audio::pulse {
namespace {

struct Library : SharedLibrary {
    using SharedLibrary::SharedLibrary;

    GHOST_IMPORT(pa_mainloop_new);
    GHOST_IMPORT(pa_mainloop_free);
    GHOST_IMPORT(pa_mainloop_get_api);
    GHOST_IMPORT(pa_mainloop_set_poll_func);
    GHOST_IMPORT(pa_mainloop_iterate);
    GHOST_IMPORT(pa_context_new);
    GHOST_IMPORT(pa_context_connect);
    GHOST_IMPORT(pa_context_disconnect);
    GHOST_IMPORT(pa_context_unref);
    GHOST_IMPORT(pa_context_get_state);
    GHOST_IMPORT(pa_context_subscribe);
    GHOST_IMPORT(pa_context_set_subscribe_callback);
    GHOST_IMPORT(pa_context_get_sink_info_list);
    GHOST_IMPORT(pa_context_get_source_info_list);
    GHOST_IMPORT(pa_context_get_server_info);
    GHOST_IMPORT(pa_operation_unref);
    GHOST_IMPORT(pa_stream_new);
    GHOST_IMPORT(pa_stream_connect_playback);
    GHOST_IMPORT(pa_stream_connect_record);
    GHOST_IMPORT(pa_stream_disconnect);
    GHOST_IMPORT(pa_stream_unref);
    GHOST_IMPORT(pa_stream_get_state);
    GHOST_IMPORT(pa_stream_set_state_callback);
    GHOST_IMPORT(pa_stream_set_write_callback);
    GHOST_IMPORT(pa_stream_set_read_callback);
    GHOST_IMPORT(pa_stream_write);
    GHOST_IMPORT(pa_stream_peek);
    GHOST_IMPORT(pa_stream_drop);
};

const Library& library() {
    static const Library loaded("libpulse.so.0");
    return loaded;
}

/// Its callback is still called.
void let_go(pa_operation* operation) {
    if (operation != nullptr) {
        library().pa_operation_unref(operation);
    }
}

template <Direction Way, typename Info>
void add_device(pa_context* /*context*/, const Info* info, int /*last*/, void* devices) {
    if (info != nullptr) {
        static_cast<std::vector<Device>*>(devices)->push_back(
            {{info->description == nullptr ? info->name : info->description, info->name, Way,
              info->sample_spec.channels, static_cast<int>(info->sample_spec.rate)},
             info->index,
             info->channel_map});
    }
}

} // namespace

Server::Server()
    : loop_(library().pa_mainloop_new()),
      context_(loop_ == nullptr ? nullptr
                                : library().pa_context_new(library().pa_mainloop_get_api(loop_), "Ghostlight")) {
    if (context_ == nullptr) {
        return;
    }
    library().pa_mainloop_set_poll_func(
        loop_,
        [](pollfd* watched, unsigned long count, int ms, void*) {
            return poll(watched, count, ms < 0 ? 20 : std::min(ms, 20));
        },
        nullptr);
    library().pa_context_set_subscribe_callback(
        context_,
        [](pa_context*, pa_subscription_event_type_t, std::uint32_t, void* self) {
            static_cast<Server*>(self)->stale_ = true;
        },
        this);
    library().pa_context_connect(context_, nullptr, PA_CONTEXT_NOAUTOSPAWN, nullptr);
}

Server::~Server() {
    if (context_ != nullptr) {
        library().pa_context_disconnect(context_);
        library().pa_context_unref(context_);
    }
    if (loop_ != nullptr) {
        library().pa_mainloop_free(loop_);
    }
}

bool Server::is_lost() const {
    return context_ == nullptr || !PA_CONTEXT_IS_GOOD(library().pa_context_get_state(context_));
}

void Server::turn() {
    library().pa_mainloop_iterate(loop_, 1, nullptr);
    if (stale_ && !listing_ && library().pa_context_get_state(context_) == PA_CONTEXT_READY) {
        list();
    }
}

/// The server answers in order, so no change can fall between the subscription and the lists.
void Server::list() {
    if (!std::exchange(subscribed_, true)) {
        constexpr int changes = PA_SUBSCRIPTION_MASK_SINK | PA_SUBSCRIPTION_MASK_SOURCE | PA_SUBSCRIPTION_MASK_SERVER;
        let_go(
            library().pa_context_subscribe(context_, static_cast<pa_subscription_mask_t>(changes), nullptr, nullptr));
    }
    stale_ = false;
    listing_ = true;
    let_go(library().pa_context_get_source_info_list(context_, add_device<Direction::input>, &listed_));
    let_go(library().pa_context_get_sink_info_list(context_, add_device<Direction::output>, &listed_));
    const auto finish = [](pa_context*, const pa_server_info* info, void* self) {
        Server& server = *static_cast<Server*>(self);
        server.listing_ = false;
        if (info == nullptr) { // It timed out, and so will have the lists.
            server.stale_ = true;
            server.listed_.clear();
            return;
        }
        for (Device& device : server.listed_) {
            const char* usual =
                device.direction == Direction::input ? info->default_source_name : info->default_sink_name;
            device.is_default = usual != nullptr && device.id == usual;
        }
        server.devices_ = std::exchange(server.listed_, {});
        server.news_ = true;
    };
    let_go(library().pa_context_get_server_info(context_, finish, this));
}

Stream::Stream(const Server& server, const Device& device, Port& port)
    : port_(port), device_(device.index),
      channels_(port.direction() == Direction::input ? std::min(device.channels, most_channels) : 2) {
    const bool input = port.direction() == Direction::input;
    const pa_sample_spec format{PA_SAMPLE_FLOAT32NE, sample_rate, static_cast<std::uint8_t>(channels_)};
    pa_channel_map positions = device.positions;
    positions.channels = format.channels;
    stream_ =
        library().pa_stream_new(server.context(), input ? "Input" : "Show", &format, input ? &positions : nullptr);
    if (stream_ == nullptr) {
        return;
    }
    port_.start(channels_);
    const auto bytes = static_cast<std::uint32_t>(sizeof(float) * channels_ * port.buffer());
    const pa_buffer_attr buffer{UINT32_MAX, bytes, UINT32_MAX, UINT32_MAX, bytes};
    // The buffer is the whole latency, the card's included. No other device may stand in for one that goes.
    const auto flags = static_cast<pa_stream_flags_t>(PA_STREAM_ADJUST_LATENCY | PA_STREAM_DONT_MOVE |
                                                      (input ? PA_STREAM_NO_REMAP_CHANNELS : PA_STREAM_NOFLAGS));
    if (input) {
        library().pa_stream_set_read_callback(
            stream_, [](pa_stream*, std::size_t, void* self) { static_cast<Stream*>(self)->drain(); }, this);
        library().pa_stream_connect_record(stream_, device.id.c_str(), &buffer, flags);
    } else {
        library().pa_stream_set_write_callback(
            stream_, [](pa_stream*, std::size_t wanted, void* self) { static_cast<Stream*>(self)->fill(wanted); },
            this);
        library().pa_stream_connect_playback(stream_, device.id.c_str(), &buffer, flags, nullptr, nullptr);
    }
}

Stream::~Stream() {
    if (stream_ == nullptr) {
        return;
    }
    library().pa_stream_set_read_callback(stream_, nullptr, nullptr);
    library().pa_stream_set_write_callback(stream_, nullptr, nullptr);
    // One that the server has yet to make cannot be disconnected until it has.
    if (library().pa_stream_disconnect(stream_) != 0) {
        library().pa_stream_set_state_callback(
            stream_, [](pa_stream* stream, void*) { library().pa_stream_disconnect(stream); }, nullptr);
    }
    library().pa_stream_unref(stream_);
}

Port::State Stream::state() const {
    const pa_stream_state_t state = stream_ == nullptr ? PA_STREAM_FAILED : library().pa_stream_get_state(stream_);
    if (!PA_STREAM_IS_GOOD(state)) {
        return Port::State::refused;
    }
    if (Clock::now() - called_ > std::chrono::seconds(3)) {
        return Port::State::stalled;
    }
    return state == PA_STREAM_READY ? Port::State::open : Port::State::opening;
}

std::span<float> Stream::room_for(std::size_t bytes) {
    return std::span(samples_).first(std::min(bytes / sizeof(float), samples_.size()) / channels_ * channels_);
}

void Stream::fill(std::size_t bytes) {
    called_ = Clock::now();
    for (std::span room = room_for(bytes); !room.empty(); room = room_for(bytes -= room.size_bytes())) {
        port_.process(room, called_);
        library().pa_stream_write(stream_, room.data(), room.size_bytes(), nullptr, 0, PA_SEEK_RELATIVE);
    }
}

void Stream::drain() {
    called_ = Clock::now();
    const void* data = nullptr;
    for (std::size_t bytes = 0; library().pa_stream_peek(stream_, &data, &bytes) == 0 && bytes != 0;) {
        const auto* from = static_cast<const char*>(data); // Null for a hole.
        for (std::span room = room_for(bytes); from != nullptr && !room.empty();
             room = room_for(bytes -= room.size_bytes())) {
            std::memcpy(room.data(), std::exchange(from, from + room.size_bytes()), room.size_bytes());
            port_.process(room, called_);
        }
        library().pa_stream_drop(stream_);
    }
}

} // namespace ghost::audio::pulse
