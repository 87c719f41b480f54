#include "nodes/control/family.hpp"

namespace ghost::nodes::controls {
namespace {

using control::Desk;

/// A tap that is shorter than a frame still counts for one.
bool is_down(const Desk::Switch& state) { return state.down || state.pressed; }

} // namespace

void add_desk(Registry& registry) {
    registry.add(node(
        "input.key", "Keys of the keyboard, while the show's window has the focus.",
        {string("key", "space").doc(R"(Such as "a", "7", "space", "enter", "left", "shift" or "f5")")},
        {boolean("down"), trigger("pressed"), trigger("released"), boolean("toggle").doc("Flips at each press")},
        [](Context& context, In<Text> names, Out<bool> down, Out<bool> pressed, Out<bool> released, Out<bool> toggle) {
            auto& [ear, topics] = context.local<Listener>(context);
            topics.clear();
            for (std::size_t index = 0; index < names.size(); ++index) {
                const std::uint8_t code = control::key_code(names[index]);
                const Desk::Switch& key = ear.service().desk().keys[code];
                topics.push_back(topic::key(code));
                down.push(is_down(key));
                pressed.push(key.pressed);
                released.push(key.released);
                toggle.push(key.toggled);
            }
            ear.tune(topics);
        }));
    registry.add(node("input.mouse", "The mouse over the show's window.", {},
                      {vec2("position").doc("In image heights from the centre, y up"),
                       number("x").doc("0 at the picture's left edge, and 1 at its right"),
                       number("y").doc("0 at its top, and 1 at its bottom"), boolean("left"), boolean("middle"),
                       boolean("right"), trigger("pressed").doc("The left button"), trigger("released"),
                       number("wheel").doc("Notches away from you, summed")},
                      [](Context& context) {
                          control::Ear& ear = context.local<Listener>(context).ear;
                          ear.tune({&topic::mouse, 1});
                          const Desk& desk = ear.service().desk();
                          const auto [x, y] = desk.aspect == 0 ? Desk::Point{0.5, 0.5} : desk.pointer;
                          return std::tuple(Vec2((x - 0.5) * desk.aspect, 0.5 - y), x, y, is_down(desk.buttons[0]),
                                            is_down(desk.buttons[1]), is_down(desk.buttons[2]), desk.buttons[0].pressed,
                                            desk.buttons[0].released, desk.wheel);
                      }));
}

} // namespace ghost::nodes::controls
