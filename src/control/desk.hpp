#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace ghost::control {

struct Event;

/// The keyboard and the mouse on one frame. Plain bytes, and all zeros at first.
struct Desk {
    /// A key or a button. One that goes down and up within a frame is `pressed` and `released`, and not `down`.
    struct Switch {
        bool down;
        bool pressed;  ///< On this frame.
        bool released; ///< On this frame.
        bool toggled;  ///< It has been pressed an odd number of times.
    };
    /// From 0 to 1 across the picture, from its top left, and beyond that outside it.
    struct Point {
        double x;
        double y;
    };

    std::array<Switch, 256> keys;  ///< By the `keyCode` of browsers, as Shadertoy's keyboard texture is.
    std::array<Switch, 4> buttons; ///< Left, middle, right; the last is padding.
    Point pointer;
    Point drag;                 ///< Where the pointer last was with the left button down: Shadertoy's `iMouse.xy`.
    Point click;                ///< Where that button last went down.
    double aspect;              ///< The picture's width over its height; 0 until the pointer has been seen.
    double wheel;               ///< Notches away from the user, summed.
    std::uint64_t clicks;       ///< Of the left button. While 0, `drag` and `click` mean nothing.
    std::uint64_t keys_version; ///< Changes whenever `keys` does.

    /// Ignores events of other devices.
    void apply(const Event& event);
    /// Clears what holds for one frame only.
    void settle();
};

/// The code of a key such as "a", "7", "space", "left" or "f5", in any case.
std::optional<std::uint8_t> find_key(std::string_view name);
/// As `find_key`, but throws Error with the nearest name.
std::uint8_t key_code(std::string_view name);

} // namespace ghost::control
