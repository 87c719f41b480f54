#include "engine/time/ltc_file.hpp"

#include "base/error.hpp"
#include "base/log.hpp"
#include "io/audio/sound_file.hpp"

#include <algorithm>
#include <cmath>

namespace ghost::engine {
namespace {

constexpr std::int64_t passage_seconds = 10;
constexpr std::int64_t margin_seconds =
    3; ///< On each side: enough to find the rate, and to see across any gap bridged.

} // namespace

class LtcFile::Reader {
public:
    explicit Reader(const Name& name) : name_(name), file_(name.path) {
        if (std::cmp_greater_equal(name.channel, file_.channels())) {
            fail("{} has no channel {}, only {}", name.path.string(), name.channel + 1, file_.channels());
        }
        // Under varispeed nothing tells 29.97 from 30, so the file's start speaks for all of it.
        first_format_ = decode(0).format();
        if (first_format_ == TimecodeRate::none) {
            log::warning("there is no LTC at the start of channel {} of {}", name.channel + 1, name.path.string());
        }
    }

    clock::LtcPassage decode(std::int64_t index) {
        constexpr std::int64_t block = 4096;
        const auto sample = [&](std::int64_t second) {
            return std::clamp<std::int64_t>(second * file_.rate(), 0, file_.length());
        };
        const std::int64_t first = sample((index * passage_seconds) - margin_seconds);
        const std::int64_t count = sample(((index + 1) * passage_seconds) + margin_seconds) - first;
        std::vector<float> samples(count);
        std::vector<float> interleaved;
        for (std::int64_t done = 0; done < count; done += block) {
            const std::int64_t part = std::min(block, count - done);
            interleaved.resize(part * file_.channels());
            file_.read(first + done, interleaved);
            for (std::int64_t at = 0; at < part; ++at) {
                samples[done + at] = interleaved[(at * file_.channels()) + name_.channel];
            }
        }
        const double rate = file_.rate();
        return {samples, rate, static_cast<double>(first) / rate, clock::LtcRuns(name_.rate, first_format_)};
    }

private:
    const Name& name_;
    audio::SoundFile file_;
    TimecodeRate first_format_ = TimecodeRate::none;
};

LtcFile::LtcFile(Name name) : name_(std::move(name)), thread_([this](const std::stop_token& stop) { run(stop); }) {}

clock::Input LtcFile::read(double seconds, double patience, bool wait, std::string& error) {
    const auto index = static_cast<std::int64_t>(std::clamp(seconds, 0.0, 1e10)) / passage_seconds;
    std::unique_lock lock(mutex_);
    const Slot& slot = slots_[index % 2];
    if (std::exchange(wanted_, index) != index) {
        changed_.notify_all();
    }
    changed_.wait(lock, [&] { return slot.index == index || !wait; });
    if (slot.index != index) {
        return {.unheard = true};
    }
    error = slot.error;
    auto reading = slot.passage ? slot.passage->read(seconds, patience) : std::nullopt;
    if (reading && last_) {
        const double slip = reading->value - last_->value - ((seconds - last_seconds_) * last_->rate);
        reading->jumped = std::abs(std::remainder(slip, seconds_per_day(reading->format))) > 0.025;
    }
    last_ = reading;
    last_seconds_ = seconds;
    return {reading};
}

void LtcFile::run(const std::stop_token& stop) {
    std::optional<Reader> reader;
    std::unique_lock lock(mutex_);
    const auto lacks = [&](std::int64_t index) { return wanted_ >= 0 && slots_[index % 2].index != index; };
    while (changed_.wait(lock, stop, [&] { return lacks(wanted_) || lacks(wanted_ + 1); }) && !stop.stop_requested()) {
        Slot made{lacks(wanted_) ? wanted_ : wanted_ + 1};
        lock.unlock();
        try {
            made.passage = (reader ? *reader : reader.emplace(name_)).decode(made.index);
        } catch (const std::exception& error) {
            made.error = std::string("the clock's LTC: ") + error.what();
        }
        lock.lock();
        std::swap(made, slots_[made.index % 2]);
        changed_.notify_all();
    }
}

} // namespace ghost::engine
