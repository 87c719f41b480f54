#include "control/service.hpp"
#include "io/assets.hpp"
#include "nodes/audio/family.hpp"

#include <fmt/format.h>

namespace ghost::nodes::sound {
namespace {

using namespace audio;

/// The sound of one source.
struct Origin {
    explicit Origin(const Context& context) : sound(sounds_of(context), context.key) {
        sound.mix.terms.push_back({source});
    }

    std::shared_ptr<Source> source = std::make_shared<Source>();
    Sound sound;
};

struct File : Origin {
    using Origin::Origin;

    /// Returns the file's length in samples, or 0 while there is none.
    std::int64_t load(const Context& context, Text path) {
        const Recording* recording = ticket.request(context.services->assets, path);
        if (const std::uint64_t latest = recording == nullptr ? 0 : recording->serial; latest != serial) {
            serial = latest;
            damage.clear();
            source->part.voice = recording == nullptr
                                     ? nullptr
                                     : std::make_shared<Voice>(sounds_of(context).streamer().open(*recording));
        }
        return recording == nullptr ? 0 : recording->length;
    }

    io::Ticket<probe> ticket;
    std::uint64_t serial = 0;
    std::string damage; ///< The first that has been played into.
};

struct Cue {
    std::int64_t begin;
    std::int64_t given; ///< 1 once `restart` has fired.
};

auto play_file(Context& context, Cue& cue, Text path, Placement placement, bool restart) {
    File& file = context.local<File>(context);
    const std::int64_t length = file.load(context, path);
    const std::int64_t now = samples_in(context.frame->seconds);
    cue = restart ? Cue{now, 1} : (now < cue.begin ? Cue{} : cue); // A locate to before a restart undoes it.
    placement.begin = cue.given != 0 ? cue.begin : placement.begin;

    Source& source = *file.source;
    source.head = now;
    source.part.placement = placement;
    source.part.cued = cue.given != 0;
    if (source.part.voice) {
        source.part.voice->stream->see(placement, now, sounds_of(context).exact(), file.damage);
    }
    file.sound.problem = file.ticket.error().empty() ? file.damage : file.ticket.error();

    std::int64_t place = std::max<std::int64_t>(now - placement.begin, 0) + placement.skip;
    place = placement.loop && length != 0 ? place % length : std::min(place, length);
    return std::tuple(file.sound.renew(), seconds_of(place), seconds_of(length),
                      now >= placement.begin && place < length);
}

class Input : Origin {
public:
    explicit Input(const Context& context) : Origin(context), stream_(fmt::format("audio {:016x}", context.key)) {
        source->taken.resize(longest_window);
        fresh_.reserve(longest_window);
    }

    Wire listen(const Context& context, Text device, Integer left, Integer right) {
        control::Service& control = *context.services->control;
        const bool live = !sounds_of(context).exact() && !control.replaying();
        if (capture_ && (capture_->ring()->device() != device || control.replaying())) {
            capture_.reset();
            source->part.voice = nullptr;
            sound.port = nullptr;
        }
        if (live && !capture_) {
            sound.port = capture_.emplace(std::string(device), sounds_of(context).wake()).ring();
            source->part.voice = std::make_shared<Voice>(nullptr, capture_->ring());
            next_ = 0;
        }
        choose_channels(left, right);
        if (!context.held && std::exchange(frame_, context.frame->index) != context.frame->index) {
            gather(live && capture_ ? capture_->ring().get() : nullptr, context.frame->delta);
            take(control.stream(stream_, std::as_bytes(std::span(fresh_))));
        }
        return sound.renew();
    }

private:
    void choose_channels(Integer left, Integer right) {
        const int channels = capture_ ? capture_->ring()->channels() : 0;
        right = channels == 1 && right == 2 ? 1 : right;
        const auto index = [](Integer number) { return static_cast<int>(std::clamp<Integer>(number, 0, 999)) - 1; };
        source->part.channels = {index(left), index(right)};
        const Integer lacking = left < 1 || left > channels ? left : right;
        sound.problem.clear();
        if (channels != 0 && (lacking < 1 || lacking > channels)) {
            fmt::format_to(std::back_inserter(sound.problem), "there is no channel {}: the input has {}", lacking,
                           channels);
        }
    }

    /// What has come in since the last frame. When nothing does, silence lets the analysers fall.
    void gather(const CaptureRing* ring, double delta) {
        const std::int64_t end = ring == nullptr ? next_ : ring->count();
        starved_ = end == next_ ? starved_ + delta : 0;
        fresh_.clear();
        for (next_ = std::max(next_, end - longest_window); next_ < end; ++next_) {
            const auto [left, right] = source->part.channels;
            fresh_.push_back({ring->sample(next_, left), ring->sample(next_, right)});
        }
        if (ring == nullptr || starved_ > 0.1) {
            fresh_.resize(std::min(samples_in(delta), longest_window));
        }
    }

    /// The bytes may be from a recording, which may hold anything.
    void take(std::span<const std::byte> bytes) {
        for (; bytes.size() >= sizeof(Stereo); bytes = bytes.subspan(sizeof(Stereo))) {
            Stereo sample;
            std::memcpy(&sample, bytes.data(), sizeof sample);
            source->take(std::abs(sample.left) + std::abs(sample.right) < 2000 ? sample : Stereo{});
        }
    }

    std::string stream_; ///< Its name in recordings.
    std::optional<Capture> capture_;
    std::int64_t next_ = 0;   ///< In the device's samples.
    std::int64_t frame_ = -1; ///< The last that took any.
    double starved_ = 0;      ///< Seconds since the device gave any.
    std::vector<Stereo> fresh_;
};

} // namespace

void add_sources(Registry& registry) {
    registry.add(
        node("audio.file", "A sound file, locked to the show's position. It is heard only through `audio.output`.",
             {pin::file("file").doc("WAV, AIFF, FLAC, Ogg Vorbis, Opus or MP3"),
              pin::number("at").doc("The show's position at which it starts, in seconds"),
              pin::number("offset").doc("Seconds into the file at which it starts"),
              pin::boolean("loop").doc("The whole file, without a gap"),
              pin::trigger("restart").doc("Starts it now, in place of `at`"),
              pin::boolean("wait").doc("Silent until the first `restart`")},
             {pin::sound("out"), pin::number("position").doc("Seconds into the file"),
              pin::number("length").doc("Seconds"), pin::boolean("playing")},
             [](Context& context, Cue& cue, Text path, double at, double offset, bool loop, bool restart, bool wait) {
                 const Placement placement{samples_in(wait ? Pin::unbounded : at), samples_in(bounded(offset, 0, 1e9)),
                                           loop};
                 return play_file(context, cue, path, placement, restart);
             })
            .every_frame());
    registry.add(node("audio.input",
                      "What a microphone or a line input hears. It is heard only through `audio.output`.",
                      {pin::string("device").doc("Part of its name, or empty for the default"),
                       pin::integer("left", 1).limit(1, most_channels).doc("The device's channel for that side"),
                       pin::integer("right", 2).limit(1, most_channels)},
                      {pin::sound("out")},
                      [](Context& context, Text device, Integer left, Integer right) {
                          return context.local<Input>(context).listen(context, device, left, right);
                      })
                     .every_frame());
}

} // namespace ghost::nodes::sound
