#pragma once

#include "base/archive.hpp"
#include "io/audio/samples.hpp"
#include "video/layout.hpp"

#include <algorithm>
#include <cctype>
#include <vector>

/// What passes between Ghostlight and ghostlight-video, the only program that loads FFmpeg.
///
/// That program is started once, and forks for each job, so a job starts in a millisecond and a crash ends no other. A
/// job has a channel and shared memory of its own, and ends when the channel closes. Its first message is its request.
/// Each of its replies starts with `good`, or with `bad` and then says why the job has ended.
namespace ghost::video {

enum class Job : std::uint8_t {
    probe,  ///< A path. Replies with a Clip.
    still,  ///< A path. Replies with a gpu::ImageSpec, whose pixels are at the start of the memory.
    clip,   ///< A Clip, and then Orders. Replies with Deliveries.
    live,   ///< An Origin, and the same.
    sound,  ///< A Clip, and then Passages. Replies to each with its floats.
    encode, ///< An Encoding, and then Takes. Replies with the file's name, and then once to each.
};

constexpr char good = '+';
constexpr char bad = '-';

struct Order {
    std::vector<std::uint32_t> done;   ///< Frames whose memory may be used again.
    std::vector<std::uint32_t> frames; ///< To decode, in this order, in place of any that are waiting.
    bool rests = false;                ///< Nobody is watching, so after those it is to hold as little as it can.
};
GHOST_MEMBERS(Order, done, frames, rests)

/// A part of the shared memory. No offset is used twice.
struct Extent {
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
};

struct Delivery {
    std::uint32_t frame = 0;
    Extent slot; ///< Empty if there is no picture.
    Layout layout;
    std::string fault;
    bool gone = false; ///< It is no frame, and only tells that the slot has been freed.
};
GHOST_MEMBERS(Delivery, frame, slot, layout, fault, gone)

constexpr std::string_view any_camera = "camera";

/// A camera or a network stream.
struct Origin {
    std::string name;
    bool camera = false;
    Size size; ///< What to ask a camera for. Each may be 0.
    double fps = 0;

    bool operator==(const Origin&) const = default;
};
GHOST_MEMBERS(Origin, name, camera, size, fps)

/// In samples at the clip's own rate, from its first frame.
struct Passage {
    std::int64_t first;
    std::int64_t count;
};

struct Encoding {
    std::string target;
    Size size;
    double fps = 0;
    double megabits = 0; ///< A second, for H.264. 0 chooses.
    bool stream = false; ///< The target is a URL.
    bool live = false;   ///< Be quick, replace no file, and keep the file playable as it grows.
    bool alpha = false;
    bool sound = false;
};
GHOST_MEMBERS(Encoding, target, size, fps, megabits, stream, live, alpha, sound)

struct Take {
    std::int64_t frame = 0;             ///< Below 0 after the last.
    Size size;                          ///< Of the RGBA pixels in the memory. Empty to repeat the picture before.
    std::vector<audio::Stereo> samples; ///< Those that follow the ones before.
};
GHOST_MEMBERS(Take, frame, size, samples)

template <typename Value>
std::string pack(const Value& value) {
    std::string bytes;
    append(bytes, value);
    return bytes;
}

template <typename Value>
Value unpack(std::string_view bytes) {
    Value value{};
    take(bytes, value);
    return value;
}

/// In lower case, with its dot.
inline std::string extension_of(std::string_view file) {
    std::string extension(file.substr(std::min(file.rfind('.'), file.size())));
    std::ranges::transform(extension, extension.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return extension;
}

/// A URL without its password, path or key, for messages.
inline std::string host_of(std::string_view url) {
    const std::size_t scheme = url.find("://");
    if (scheme == std::string_view::npos) {
        return url.starts_with("/dev/") || !url.contains('/') ? std::string(url) : "the address";
    }
    std::string_view host = url.substr(scheme + 3);
    host.remove_prefix(host.rfind('@') + 1);
    return std::string(url.substr(0, scheme + 3)).append(host.substr(0, host.find_first_of("/?")));
}

} // namespace ghost::video
