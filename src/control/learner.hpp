#pragma once

#include "base/time.hpp"
#include "control/event.hpp"

#include <functional>
#include <map>
#include <optional>
#include <string>

namespace ghost::control {

/// The control that was moved.
struct Learned {
    std::string name;        ///< An OSC address, or a MIDI port.
    std::uint8_t status = 0; ///< 0 for OSC.
    std::uint8_t number = 0;
    bool fine = false; ///< A 14-bit controller.
};

/// Waits for the next control to be moved.
class Learner {
public:
    struct Lesson {
        bool midi;
        bool osc;
        Clock::time_point deadline;
        std::function<void(const std::optional<Learned>&)> done; ///< With nothing at the deadline.
        std::optional<Learned> found; ///< While it waits to see whether a controller has a second half.
    };

    void add(std::uint64_t id, Lesson lesson) { lessons_.emplace(id, std::move(lesson)); }
    void cancel(std::uint64_t id) { lessons_.erase(id); }
    bool wants_midi() const;

    /// The oldest lesson that wants such a control takes it.
    void hear(const Events& events);
    /// Ends the lessons that are due, and returns when the next is.
    Clock::time_point attend();

private:
    void hear(const Event& event);

    std::map<std::uint64_t, Lesson> lessons_;
};

} // namespace ghost::control
