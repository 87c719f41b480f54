#include "control/desk.hpp"

#include "base/error.hpp"
#include "base/nearest.hpp"
#include "control/event.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace ghost::control {
namespace {

using Keys = std::vector<std::pair<std::string, int>>;

/// The names are SDL's, with a few that people say instead.
const Keys& keys() {
    static const Keys all = [] {
        Keys made{{"backspace", 8},   {"tab", 9},         {"enter", 13},       {"return", 13},    {"keypad enter", 13},
                  {"shift", 16},      {"left shift", 16}, {"right shift", 16}, {"ctrl", 17},      {"left ctrl", 17},
                  {"right ctrl", 17}, {"alt", 18},        {"left alt", 18},    {"right alt", 18}, {"pause", 19},
                  {"capslock", 20},   {"escape", 27},     {"space", 32},       {" ", 32},         {"pageup", 33},
                  {"pagedown", 34},   {"end", 35},        {"home", 36},        {"left", 37},      {"up", 38},
                  {"right", 39},      {"down", 40},       {"insert", 45},      {"delete", 46},    {"keypad *", 106},
                  {"keypad +", 107},  {"keypad -", 109},  {"keypad .", 110},   {"keypad /", 111}, {";", 186},
                  {"=", 187},         {",", 188},         {"-", 189},          {".", 190},        {"/", 191},
                  {"`", 192},         {"[", 219},         {"\\", 220},         {"]", 221},        {"'", 222}};
        for (char letter = 'a'; letter <= 'z'; ++letter) {
            made.emplace_back(std::string{letter}, letter - 'a' + 'A');
        }
        for (int digit = 0; digit < 10; ++digit) {
            made.emplace_back(std::to_string(digit), '0' + digit);
            made.emplace_back(fmt::format("keypad {}", digit), 96 + digit);
        }
        for (int number = 1; number <= 24; ++number) {
            made.emplace_back(fmt::format("f{}", number), 111 + number);
        }
        return made;
    }();
    return all;
}

/// Returns whether it went down.
bool set(Desk::Switch& state, bool down) {
    const bool pressed = down && !state.down;
    state = {down, state.pressed || pressed, state.released || (state.down && !down), state.toggled != pressed};
    return pressed;
}

} // namespace

void Desk::apply(const Event& event) {
    using Kind = Event::Kind;
    const std::span numbers = event.numbers;
    if (event.kind == Kind::key) {
        set(keys.at(static_cast<std::size_t>(numbers[0])), numbers[1] != 0);
        ++keys_version;
    } else if (event.kind == Kind::button) {
        if (set(buttons.at(static_cast<std::size_t>(numbers[0])), numbers[1] != 0) && numbers[0] == 0) {
            click = drag = pointer;
            ++clicks;
        }
    } else if (event.kind == Kind::pointer) {
        pointer = {numbers[0], numbers[1]};
        aspect = numbers[2];
        drag = buttons[0].down ? pointer : drag;
    } else if (event.kind == Kind::wheel) {
        wheel += numbers[0];
    }
}

void Desk::settle() {
    const auto clear = [](Switch& state) {
        const bool had_edge = state.pressed || state.released;
        state.pressed = state.released = false;
        return had_edge;
    };
    for (Switch& state : keys) {
        keys_version += clear(state) ? 1 : 0;
    }
    std::ranges::for_each(buttons, clear);
}

std::optional<std::uint8_t> find_key(std::string_view name) {
    const auto found = std::ranges::find_if(keys(), [name](const auto& key) {
        return std::ranges::equal(name, key.first, {}, [](unsigned char letter) { return std::tolower(letter); });
    });
    return found == keys().end() ? std::nullopt : std::optional<std::uint8_t>(found->second);
}

std::uint8_t key_code(std::string_view name) {
    if (const auto code = find_key(name)) {
        return *code;
    }
    Nearest nearest(name);
    for (const auto& [known, code] : keys()) {
        nearest.offer(known);
    }
    fail("there is no key \"{:.80}\"{}", name, nearest.hint());
}

} // namespace ghost::control
