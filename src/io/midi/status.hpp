#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

/// The channel messages of MIDI 1.0.
namespace ghost::io::midi {

constexpr std::uint8_t note_off = 0x80;
constexpr std::uint8_t note_on = 0x90;
constexpr std::uint8_t note_pressure = 0xa0;
constexpr std::uint8_t controller = 0xb0;
constexpr std::uint8_t program = 0xc0;
constexpr std::uint8_t pressure = 0xd0;
constexpr std::uint8_t bend = 0xe0;

constexpr std::uint8_t sustain = 64; ///< The controller of that pedal.
constexpr int fine_offset = 32;      ///< Each controller below this has its low seven bits this much higher.

constexpr std::uint8_t kind(std::uint8_t status) { return status & 0xf0; }
/// From 1 to 16, here and in `status`.
constexpr int channel(std::uint8_t status) { return (status & 0x0f) + 1; }
constexpr std::uint8_t status(std::uint8_t kind, int channel) { return static_cast<std::uint8_t>(kind + channel - 1); }

constexpr std::size_t length(std::uint8_t status) {
    return kind(status) == program || kind(status) == pressure ? 2 : 3;
}

/// Whether the bytes are exactly one of the messages above.
constexpr bool is_voice(std::span<const std::uint8_t> bytes) {
    return !bytes.empty() && bytes[0] >= note_off && bytes[0] < 0xf0 && bytes.size() == length(bytes[0]) &&
           std::ranges::max(bytes.subspan(1)) < 0x80;
}

/// These two take such a message. A note with a velocity of 0 ends.
constexpr bool starts_note(std::span<const std::uint8_t> bytes) { return kind(bytes[0]) == note_on && bytes[2] != 0; }
/// All Sound Off, or All Notes Off.
constexpr bool ends_all_notes(std::span<const std::uint8_t> bytes) {
    return kind(bytes[0]) == controller && (bytes[1] == 120 || bytes[1] == 123);
}

} // namespace ghost::io::midi
