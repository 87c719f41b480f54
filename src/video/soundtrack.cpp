#include "video/soundtrack.hpp"

#include "io/audio/reader.hpp"
#include "video/helper/helper.hpp"

#include <cstring>

namespace ghost::video {
namespace {

constexpr double slowest = 0.25;
constexpr double fastest = 4;
constexpr double settling_seconds = 0.1; ///< A speed that is being changed is not worth decoding for.
constexpr std::int64_t most_astray = audio::sample_rate / 50;

/// A stretch of a clip's sound, from a process of its own.
class Track : public audio::Reader {
public:
    Track(std::shared_ptr<const Clip> clip, double start, double span)
        : clip_(std::move(clip)), first_(std::llround(start * clip_->facts.sound_rate)),
          length_(std::max<std::int64_t>(std::llround(span * clip_->facts.sound_rate), 1)) {}

    int channels() const override { return clip_->facts.sound_channels; }
    std::int64_t length() const override { return length_; }

    void read(std::int64_t first, std::span<float> samples) override {
        std::ranges::fill(samples, 0.0F);
        const std::int64_t begin = std::max<std::int64_t>(first, 0);
        const std::int64_t count = std::min(first + (std::ssize(samples) / channels()), length_) - begin;
        if (count <= 0) {
            return;
        }
        // Not kept if it fails, so that the next read starts another.
        std::unique_ptr<Helper> helper =
            helper_ ? std::move(helper_) : std::make_unique<Helper>(Job::sound, clip_->path, pack(*clip_));
        helper->channel().send(pack(Passage{first_ + begin, count}));
        std::string_view reply = helper->await(std::chrono::seconds(30));
        take_bytes(reply, &samples[(begin - first) * channels()], count * channels() * sizeof(float));
        helper_ = std::move(helper);
    }

private:
    std::shared_ptr<const Clip> clip_;
    std::int64_t first_;
    std::int64_t length_;
    std::unique_ptr<Helper> helper_;
};

} // namespace

bool Soundtrack::Cut::is_like(const Cut& other) const {
    return version == other.version && start == other.start && span == other.span &&
           std::abs(speed - other.speed) <= 0.002 * speed;
}

Soundtrack::Soundtrack(audio::Sounds& sounds, std::uint64_t key) : sounds_(sounds), sound_(sounds, key) {
    sound_.mix.terms.push_back({source_});
}

void Soundtrack::open(const std::shared_ptr<const Clip>& clip, const Cut& cut, double show_seconds) {
    if (!cut.is_like(coming_)) {
        coming_ = cut;
        coming_since_ = show_seconds;
    }
    if (cut.version == playing_.version && std::abs(show_seconds - coming_since_) < settling_seconds) {
        return;
    }
    playing_ = cut;
    sound_.problem.clear();
    const audio::Recording recording{.path = clip->path,
                                     .length = std::max<std::int64_t>(audio::samples_in(cut.span / cut.speed), 1),
                                     .open = [=] { return std::make_unique<Track>(clip, cut.start, cut.span); }};
    source_->part.voice = std::make_shared<audio::Voice>(sounds_.streamer().open(recording));
}

void Soundtrack::place(const Reel& reel, const Moment& moment, bool audible) {
    audio::Stream& stream = *source_->part.voice->stream;
    audio::Placement& placement = source_->part.placement;
    const std::int64_t length = stream.recording().length;
    const bool loop = reel.mode() == Mode::loop;
    const std::int64_t along =
        std::llround((reel.place(moment.phase) - reel.start()) / reel.span() * static_cast<double>(length));
    const std::int64_t begin = source_->head + audio::samples_in(moment.delay) - along;
    const std::int64_t astray = loop ? std::abs(begin - placement.begin) % length : std::abs(begin - placement.begin);
    if (!audible) { // It never starts, but if it stands it has the right samples ready.
        placement = {audio::samples_in(INFINITY), moment.speed == 0 ? along : 0, loop};
    } else if (moment.jumped || placement.begin > std::max(begin, source_->head) || placement.loop != loop ||
               (loop ? std::min(astray, length - astray) : astray) > most_astray) {
        placement = {begin, 0, loop};
    }
    stream.see(placement, source_->head, sounds_.exact(), sound_.problem);
}

void Soundtrack::follow(const std::shared_ptr<const Clip>& clip, const std::optional<Reel>& reel, const Moment& moment,
                        double show_seconds) {
    heard_ = sound_.mix.asked_for;
    source_->head = audio::samples_in(show_seconds);
    if (!reel || clip->facts.sound_rate == 0 || !heard_) {
        source_->part.voice = nullptr;
        playing_ = {};
        sound_.problem.clear();
    } else {
        const bool moves =
            !moment.scrubbed && reel->mode() != Mode::bounce && moment.speed >= slowest && moment.speed <= fastest;
        const bool first = playing_.version != clip->facts.version;
        const Cut cut{clip->facts.version, reel->start(), reel->span(), moves ? moment.speed : 1};
        if (first || (moves && !cut.is_like(playing_))) {
            open(clip, cut, show_seconds);
        }
        place(*reel, moment, moves && cut.is_like(playing_));
    }
    sound_.renew();
}

} // namespace ghost::video
