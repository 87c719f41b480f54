#include "video/tap.hpp"

#include <thread>

namespace ghost::video {
namespace {

using audio::Stereo;
using namespace std::chrono_literals;

/// How far behind its latest sample an input is read, since a device delivers in bursts.
constexpr std::int64_t input_slack = 2048;

void await(const audio::Source& source, std::int64_t count) {
    const Clock::time_point deadline = Clock::now() + 60s;
    while (source.part.voice && Clock::now() < deadline &&
           !source.part.voice->stream->holds(source.part.placement, source.head,
                                             std::min<std::int64_t>(count, audio::sample_rate))) {
        std::this_thread::sleep_for(200us);
    }
}

} // namespace

Tap::Cursor Tap::add(const audio::Term& term, const Cursor* before, std::int64_t lead, bool exact) {
    const audio::Source& source = *term.source;
    const std::int64_t count = std::ssize(mixed_);
    const std::int64_t target = source.head + (source.is_input() ? -input_slack : lead);
    const std::int64_t astray = before != nullptr ? target - (before->end + count) : INT64_MAX;
    Cursor cursor{&source, target, source.head, term.gain};
    std::int64_t length = count; // Of what is stretched to fit.
    if (source.is_input() && std::abs(astray) < input_slack) {
        length += astray / 512;
        cursor.end = std::min(target - astray + (astray / 512), source.head);
    } else if (source.is_input()) {
        length = std::min(count, audio::longest_window - input_slack);
    } else if (std::abs(astray) <= 2) { // Times are rounded to samples.
        cursor.end -= astray;
    } else if (before != nullptr && source.head <= before->head && source.head > before->head - (2 * count)) {
        return cursor; // The show stands, or runs backwards.
    } else if (astray >= -count / 2 && astray <= count) {
        length += astray;
    }
    if (exact && !source.is_input()) {
        await(source, cursor.end - source.head);
    }
    read_.assign(std::max<std::int64_t>(length, 1), {});
    source.add_to(read_, source.head - cursor.end, {1, 1});
    read_.push_back(read_.back());
    const Stereo first_gain = before != nullptr ? before->gain : term.gain;
    for (std::int64_t at = 0; at < count; ++at) {
        const std::int64_t whole = at * length / count;
        const float part = static_cast<float>(at * length % count) / static_cast<float>(count);
        const Stereo gain =
            first_gain + ((term.gain - first_gain) * (static_cast<float>(at) / static_cast<float>(count)));
        mixed_[at] = mixed_[at] + ((read_[whole] + ((read_[whole + 1] - read_[whole]) * part)) * gain);
    }
    return cursor;
}

std::span<const Stereo> Tap::take(std::span<const audio::Term> terms, std::int64_t count, std::int64_t lead,
                                  bool exact) {
    mixed_.assign(count, {});
    next_.clear();
    for (const audio::Term& term : terms) {
        const auto before = std::ranges::find(cursors_, term.source.get(), &Cursor::source);
        next_.push_back(add(term, before != cursors_.end() ? &*before : nullptr, lead, exact));
        if (before != cursors_.end()) {
            before->source = nullptr; // Two outputs may have one source, each at a gain of its own.
        }
    }
    cursors_.swap(next_);
    return mixed_;
}

} // namespace ghost::video
