#include "control/recording.hpp"

#include "base/error.hpp"
#include "base/hash.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace ghost::control {
namespace {

struct Header {
    std::uint64_t hash; ///< Of the content.
    std::uint64_t bytes;
    Record::Kind kind;
    std::uint32_t check; ///< Of the members above, so that a damaged length is not taken for the end of the file.

    std::uint32_t checksum() const {
        return static_cast<std::uint32_t>(
            ghost::hash(std::as_bytes(std::span(this, 1)).first(offsetof(Header, check))));
    }
};

/// A frame's record starts with this many bytes of clock, and that count before them. A Frame may gain members at its
/// end.
constexpr std::uint64_t clock_bytes = sizeof(graph::Frame);

/// The clock and the events.
std::pair<std::string_view, std::string_view> split_frame(std::string_view content) {
    std::uint64_t size = 0;
    content.remove_prefix(content.copy(reinterpret_cast<char*>(&size), sizeof size));
    if (size == 0 || size > content.size()) {
        fail("a frame's clock is malformed");
    }
    return {content.substr(0, size), content.substr(size)};
}

std::string_view text_of(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

void write_parts(std::string& bytes, Record::Kind kind, std::initializer_list<std::string_view> parts) {
    const std::size_t start = bytes.size();
    bytes.resize(start + sizeof(Header));
    for (const std::string_view part : parts) {
        bytes += part;
    }
    const std::string_view content = std::string_view(bytes).substr(start + sizeof(Header));
    Header header{hash(content), content.size(), kind};
    header.check = header.checksum();
    std::memcpy(&bytes[start], &header, sizeof header);
}

} // namespace

void Record::write(std::string& bytes, Kind kind, std::string_view content) { write_parts(bytes, kind, {content}); }

void Record::write_frame(std::string& bytes, const graph::Frame& frame, const Events& events, const Events& streams) {
    write_parts(bytes, Kind::frame,
                {text_of(std::as_bytes(std::span(&clock_bytes, 1))), text_of(std::as_bytes(std::span(&frame, 1))),
                 text_of(events.bytes()), text_of(streams.bytes())});
}

graph::Frame Record::clock() const {
    graph::Frame frame;
    split_frame(content).first.copy(reinterpret_cast<char*>(&frame), sizeof frame);
    if (!std::isfinite(frame.seconds + frame.delta + frame.beat + frame.tempo + frame.beat_delta) || frame.delta <= 0 ||
        frame.source > graph::ClockSource::midi) {
        fail("a frame's clock is malformed");
    }
    return frame;
}

void Record::read_events(Events& events) const { events.assign(std::as_bytes(std::span(split_frame(content).second))); }

RecordingReader::RecordingReader(const std::filesystem::path& file) : file_(file) {
    std::error_code why;
    left_ = std::filesystem::file_size(file, why);
    if (why) {
        fail("cannot read {}: {}", file.string(), why.message());
    }
    stream_.open(file, std::ios::binary);
    if (!stream_) {
        fail_errno("cannot read {}", file.string());
    }
    std::string head(recording_head.size(), '\0');
    stream_.read(head.data(), std::ssize(head));
    if (head != recording_head) {
        fail("{} {}", file.string(),
             head.starts_with(recording_head.substr(0, recording_head.size() - 2)) && head[head.size() - 2] != '1'
                 ? "is a recording in a format that needs a newer Ghostlight"
                 : "is not a recording as `play --record` wrote it");
    }
    left_ -= head.size();
}

std::optional<Record> RecordingReader::next() {
    const std::streamoff start = stream_.tellg();
    Header header{};
    if (left_ < sizeof header || !stream_.read(reinterpret_cast<char*>(&header), sizeof header)) {
        return std::nullopt;
    }
    left_ -= sizeof header;
    Record record{header.kind};
    if (header.check == header.checksum() && header.kind <= Record::Kind::frame) {
        if (header.bytes > left_) {
            left_ = 0;
            return std::nullopt;
        }
        record.content.resize(header.bytes);
        left_ -= header.bytes;
        if (stream_.read(record.content.data(), std::ssize(record.content)) && hash(record.content) == header.hash) {
            return record;
        }
    }
    // After a power cut, the end of a file may be zeros.
    if (!std::all_of(std::istreambuf_iterator(stream_), {}, [](char byte) { return byte == 0; })) {
        fail("{} is damaged at byte {}", file_.string(), start);
    }
    left_ = 0;
    return std::nullopt;
}

} // namespace ghost::control
