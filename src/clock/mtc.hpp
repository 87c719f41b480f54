#pragma once

#include "base/timecode.hpp"
#include "clock/lead.hpp"

#include <span>

namespace ghost::clock {

/// Follows MIDI timecode.
///
/// Eight quarter frames spell the label of the frame on which the first of them was sent, so piece k marks that frame
/// plus k/4, in either direction. The pieces are counted, and a label only checks the count: it takes two labels that
/// agree to move it. That also covers a sender whose minute rolls over in the middle of a label.
class MtcFollower {
public:
    /// Whether a whole MIDI message is a quarter frame or a full frame.
    static bool takes(std::span<const std::uint8_t> message);
    /// For such a message. MTC cannot tell 23.976 from 24, or 29.97 from 30, but `stated` can.
    void hear(std::span<const std::uint8_t> message, double time, TimecodeRate stated);
    Lead& lead() { return lead_; }

private:
    /// Quarter frames since midnight.
    struct Place {
        std::int64_t quarters;
        TimecodeRate format;

        bool operator==(const Place&) const = default;
    };

    /// From the four bytes of a label: frames, seconds, minutes, and hours with the rate. Nothing if it is none.
    static std::optional<Place> place_of(const std::array<int, 4>& bytes, TimecodeRate stated);
    Fix fix(const Place& place, double time) const;
    void full_frame(const Place& place, double time);
    void quarter_frame(int piece, int nibble, double time, TimecodeRate stated);
    void check(const Place& spelled, double time);

    Lead lead_;
    std::array<int, 4> bytes_{};
    int pieces_ = 0;  ///< How many of the label have come, in order.
    int piece_ = 0;   ///< The last one,
    double time_ = 0; ///< and when.
    int direction_ = 1;
    std::optional<Place> count_;
    std::optional<Place> rival_;  ///< Where a label that disagreed would by now have led.
    std::optional<Place> parked_; ///< A full frame, until a label has followed it.
    bool broken_ = true;
};

} // namespace ghost::clock
