#pragma once

#include "base/time.hpp"

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

/// What passes between a program and its MIDI bridge: packets on a SOCK_SEQPACKET socket, each of whole records.
namespace ghost::io {

struct MidiRecord {
    // NOLINTNEXTLINE(performance-enum-size): it fills its place in a record that is copied as bytes
    enum class Kind : std::uint16_t {
        message,
        ports, ///< `bytes` is a line for each port there is: '+' if it is connected or else '-', and its name.
    };

    static constexpr std::size_t most_bytes = 60'000;

    Kind kind = Kind::message;
    Clock::time_point time;
    std::string_view port;
    std::span<const std::uint8_t> bytes;
};

class MidiRecordWriter {
public:
    static constexpr std::size_t most_queued_bytes = std::size_t{1} << 20;

    /// A record over `most_bytes` is left out. When the queue is full, its older half is dropped.
    void add(const MidiRecord& record);
    /// Sends what the socket takes without waiting. False if some is left.
    bool flush(int socket);

private:
    std::size_t whole_records(std::size_t from, std::size_t most_bytes) const;

    std::vector<std::uint8_t> queued_;
};

class MidiRecordReader {
public:
    /// The next record, valid until the next call, or nothing if the socket has none now.
    std::optional<MidiRecord> next(int socket);

private:
    std::vector<std::uint8_t> packet_;
    std::span<const std::uint8_t> rest_;
};

} // namespace ghost::io
