#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace ghost::control {

/// What a node can be woken by.
using Topic = std::uint64_t;

/// Something that a device said, or that is to be said to one.
struct Event {
    /// Recordings hold these numbers.
    enum class Kind : std::uint8_t {
        osc,    ///< `name` is the address, and `text` has each string and a NUL. To be sent, it starts with a type tag.
        midi,   ///< `name` is the port, and `text` a channel message.
        port,   ///< The MIDI port `name` has gone.
        key,    ///< `numbers` are its code, and whether it is down.
        button, ///< Likewise.
        pointer, ///< `numbers` are x and y as in Desk, and the picture's width over its height.
        wheel,   ///< `numbers` is the notches.
        stream,  ///< `text` is this frame's bytes of the stream `name`.
        // A node begins or ceases to need `name`: `numbers` are 1 or -1, and a UDP port.
        hear_osc,
        hear_midi,
        reach_osc,
        reach_midi,
    };

    Kind kind = Kind::osc;
    Topic topic = 0; ///< The same for all the events of one control. For those to be sent, their destination.
    std::string_view name;
    std::span<const double> numbers;
    std::string_view text;
    bool unclaimed = false; ///< No node was listening when it came.

    std::span<const std::uint8_t> midi() const {
        return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
    }
};

/// Events, one after another in a block of bytes that can be copied anywhere.
class Events {
public:
    void add(const Event& event);
    void add(const Events& others) { words_.append_range(others.words_); }
    void clear() { words_.clear(); }
    bool empty() const { return words_.empty(); }

    std::span<const std::byte> bytes() const { return std::as_bytes(std::span(words_)); }
    /// Throws Error unless these are the bytes of events that a device could have caused.
    void assign(std::span<const std::byte> bytes);

    /// Its views last until the next change.
    Event at(std::uint32_t place) const;
    /// Calls `visit(event, place)` for each, oldest first.
    void for_each(auto&& visit) const {
        for (std::uint32_t place = 0; place < words_.size(); place += length(place)) {
            visit(at(place), place);
        }
    }

private:
    std::uint32_t length(std::uint32_t place) const;

    std::vector<double> words_;
};

namespace topic {

constexpr Topic mouse = 1;
constexpr Topic any_key = 2;
constexpr Topic midi_ports = 3;   ///< A port has gone.
constexpr Topic midi_silence = 4; ///< That, or a channel's notes have all been ended.
constexpr int any_number = 128;

constexpr Topic key(std::uint8_t code) { return 256 + code; }
/// `kind` is from io/midi/status.hpp: `note_on` for all that is about notes. Channel 0 is any. The two halves of a
/// 14-bit controller share a topic.
Topic midi(std::uint8_t kind, int channel, int number = any_number);
Topic osc(std::string_view address);
Topic stream(std::string_view name);

} // namespace topic

/// `bytes` must be a channel message.
Event midi_event(std::string_view port, std::span<const std::uint8_t> bytes);

} // namespace ghost::control
