#include "clock/mtc.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ghost::clock {

bool MtcFollower::takes(std::span<const std::uint8_t> message) {
    // A full frame is F0 7F, a device's number, 01 01, the label from its hours on, and F7.
    return (message.size() == 2 && message[0] == 0xf1 && message[1] < 0x80) ||
           (message.size() == 10 && message[0] == 0xf0 && message[1] == 0x7f && message[3] == 1 && message[4] == 1);
}

void MtcFollower::hear(std::span<const std::uint8_t> message, double time, TimecodeRate stated) {
    if (message.size() == 2) {
        quarter_frame(message[1] >> 4, message[1] & 15, time, stated);
    } else if (const auto place = place_of({message[8], message[7], message[6], message[5]}, stated)) {
        full_frame(*place, time);
    }
}

std::optional<MtcFollower::Place> MtcFollower::place_of(const std::array<int, 4>& bytes, TimecodeRate stated) {
    using enum TimecodeRate;
    TimecodeRate format = std::array{fps_24, fps_25, fps_29_97_drop, fps_30}[(bytes[3] >> 5) & 3];
    if (stated != none && format != fps_29_97_drop && labels_per_second(stated) == labels_per_second(format)) {
        format = stated;
    }
    const Timecode label{bytes[3] & 31, bytes[2] & 63, bytes[1] & 63, bytes[0] & 31};
    return exists(label, format) ? std::optional(Place{4 * frame_number(label, format), format}) : std::nullopt;
}

Fix MtcFollower::fix(const Place& place, double time) const {
    return {.seconds = static_cast<double>(place.quarters) / 4 / frames_per_second(place.format),
            .time = time,
            .arrived = time,
            .format = place.format,
            .speed = static_cast<double>(direction_),
            .after_break = broken_};
}

void MtcFollower::full_frame(const Place& place, double time) {
    // Some senders repeat the time as they run. That only means a stop if no quarter frame follows.
    const bool running = count_ && !parked_ && time - time_ < 0.1 && count_->format == place.format &&
                         std::abs(count_->quarters - place.quarters) <= 8;
    lead_.rest = fix(place, time).seconds;
    lead_.rests_from = running ? time + 0.1 : time;
    lead_.heard = time;
    if (!running) {
        lead_.format = place.format;
        ++lead_.jumps;
        parked_ = place;
        time_ = 0;
    }
}

void MtcFollower::quarter_frame(int piece, int nibble, double time, TimecodeRate stated) {
    constexpr double silence = 0.25; // Seconds.
    const int step = (piece - std::exchange(piece_, piece) + 8) % 8;
    const bool first = std::exchange(time_, time) < time - silence;
    if (first || (step != 1 && step != 7)) {
        count_ = first && piece == 0 ? parked_ : std::nullopt;
        rival_.reset();
        pieces_ = 0;
        broken_ = true;
        direction_ = first ? (piece == 7 ? -1 : 1) : direction_;
    } else {
        const int direction = step == 1 ? 1 : -1;
        pieces_ = std::exchange(direction_, direction) == direction ? pieces_ : 0;
        for (std::optional<Place>* place : {&count_, &rival_}) {
            if (*place) {
                const std::int64_t day = 4 * frames_per_day((*place)->format);
                (*place)->quarters = ((*place)->quarters + direction + day) % day;
            }
        }
    }
    int& byte = bytes_[piece / 2];
    byte = piece % 2 == 0 ? (byte & 0xf0) | nibble : (byte & 0x0f) | (nibble << 4);
    pieces_ = piece == (direction_ > 0 ? 0 : 7) ? 1 : (pieces_ == 0 ? 0 : pieces_ + 1);
    if (auto spelled = pieces_ == 8 ? place_of(bytes_, stated) : std::nullopt) {
        spelled->quarters += piece;
        check(*spelled, time);
    }
    if (count_) {
        lead_.follow(fix(*count_, time));
        broken_ = false;
    }
}

void MtcFollower::check(const Place& spelled, double time) {
    const auto parked = std::exchange(parked_, std::nullopt);
    const bool from_parked = parked && std::abs(spelled.quarters - parked->quarters) < 100;
    const bool expected = !count_ && lead_.expects(fix(spelled, time));
    if (std::exchange(rival_, spelled) == spelled || from_parked || expected) {
        broken_ |= count_ != spelled;
        count_ = spelled;
    }
}

} // namespace ghost::clock
