#include "io/midi/records.hpp"

#include <sys/socket.h>

#include <array>
#include <bit>
#include <cstring>

namespace ghost::io {
namespace {

constexpr std::size_t packet_bytes = 65'536;

/// The port's name follows it, and then the bytes.
struct Header {
    Clock::rep time;
    std::uint32_t size;
    std::uint16_t port_size;
    MidiRecord::Kind kind;

    static Header at(const std::uint8_t* bytes) {
        Header header{};
        std::memcpy(&header, bytes, sizeof header);
        return header;
    }
    std::size_t record_size() const { return sizeof(Header) + port_size + size; }
};

} // namespace

void MidiRecordWriter::add(const MidiRecord& record) {
    if (record.bytes.size() + record.port.size() > MidiRecord::most_bytes) {
        return;
    }
    if (queued_.size() > most_queued_bytes) {
        queued_.erase(queued_.begin(),
                      queued_.begin() + static_cast<std::ptrdiff_t>(whole_records(0, most_queued_bytes / 2)));
    }
    queued_.append_range(std::bit_cast<std::array<std::uint8_t, sizeof(Header)>>(
        Header{record.time.time_since_epoch().count(), static_cast<std::uint32_t>(record.bytes.size()),
               static_cast<std::uint16_t>(record.port.size()), record.kind}));
    queued_.append_range(record.port);
    queued_.append_range(record.bytes);
}

std::size_t MidiRecordWriter::whole_records(std::size_t from, std::size_t most_bytes) const {
    std::size_t size = 0;
    while (from + size < queued_.size()) {
        const std::size_t longer = size + Header::at(&queued_[from + size]).record_size();
        if (longer > most_bytes) {
            break;
        }
        size = longer;
    }
    return size;
}

bool MidiRecordWriter::flush(int socket) {
    std::size_t sent = 0;
    while (sent < queued_.size()) {
        const std::size_t size = whole_records(sent, packet_bytes);
        if (send(socket, &queued_[sent], size, MSG_DONTWAIT | MSG_NOSIGNAL) < 0) {
            break;
        }
        sent += size;
    }
    queued_.erase(queued_.begin(), queued_.begin() + static_cast<std::ptrdiff_t>(sent));
    return queued_.empty();
}

std::optional<MidiRecord> MidiRecordReader::next(int socket) {
    if (rest_.empty()) {
        packet_.resize(packet_bytes);
        const ssize_t size = recv(socket, packet_.data(), packet_.size(), MSG_DONTWAIT);
        if (size <= 0) {
            return std::nullopt;
        }
        rest_ = std::span(packet_).first(size);
    }
    const Header header = Header::at(rest_.data());
    const auto body = rest_.first(header.record_size()).subspan(sizeof header);
    rest_ = rest_.subspan(header.record_size());
    return MidiRecord{header.kind,
                      Clock::time_point(Clock::duration(header.time)),
                      {reinterpret_cast<const char*>(body.data()), header.port_size},
                      body.subspan(header.port_size)};
}

} // namespace ghost::io
