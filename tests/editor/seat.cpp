#include "seat.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "support/eventually.hpp"
#include "support/program.hpp"

#include <xcb/xcb.h>

#include <algorithm>

namespace ghost::test {
namespace {

/// One of exactly that name, or else the first that starts so.
std::vector<double> box_of(const std::string& landmarks, std::string_view mark) {
    std::vector<double> found;
    for (const auto& [name, box] : Value{landmarks}["marks"].members()) {
        if (name == mark || (found.empty() && name.starts_with(mark))) {
            found = box.numbers();
        }
    }
    return found;
}

template <typename T>
auto own(T* reply) {
    return std::unique_ptr<T, void (*)(void*)>(reply, std::free);
}

} // namespace

Seat::Seat(const Scratch& folder, std::vector<std::string> arguments)
    : folder_(folder), arguments_(std::move(arguments)) {
    start();
}

void Seat::start() {
    editor_.reset();
    std::filesystem::remove(own_ / "landmarks.json");
    Launch launch{{ghostlight_program(), "edit"},
                  {"DISPLAY=" + display_.name(), "WAYLAND_DISPLAY", "HOME=" + folder_.path().string(),
                   "GHOSTLIGHT_EDITOR_LANDMARKS=" + (own_ / "landmarks.json").string()},
                  folder_.path()};
    launch.arguments.append_range(arguments_);
    editor_ = std::make_unique<Process>(launch);
    find("panel ");
}

std::string Seat::landmarks() const try {
    return read_file(own_ / "landmarks.json", std::size_t{1} << 24);
} catch (const Error&) {
    return "{}";
}

bool Seat::sees(std::string_view mark) {
    return landmarks().contains(editor::quote(mark).substr(0, editor::quote(mark).size() - 1));
}

bool Seat::will_see(std::string_view mark) {
    return eventually([&] { return sees(mark); });
}

bool Seat::will_not_see(std::string_view mark) {
    return eventually([&] { return !sees(mark); });
}

Spot Seat::find(std::string_view mark, double across, double down) {
    std::vector<double> box;
    eventually([&] {
        const std::string now = landmarks();
        box = Value{now}["settled"].flag() ? box_of(now, mark) : std::vector<double>();
        return !box.empty() || editor_->wait({});
    });
    if (box.empty()) {
        fail("the editor shows no \"{}\", but:\n{}", std::string(mark), landmarks());
    }
    return {static_cast<int>(box[0] + (box[2] * across)), static_cast<int>(box[1] + (box[3] * down))};
}

std::uint32_t Seat::color_at(Spot spot) {
    return display_.pixels(display_.windows().at(0)).at(spot.x, spot.y) & 0xffffff;
}

std::string Seat::title() {
    const std::string line = xdotool({"getwindowname", std::to_string(display_.windows().at(0))});
    return line.substr(0, line.find('\n'));
}

int Seat::frames() { return Value{landmarks()}["frame"].integer(); }

std::string Seat::xdotool(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), "xdotool");
    const Finished finished = run_process({arguments, {"DISPLAY=" + display_.name()}}, std::chrono::minutes(1));
    if (finished.exit.code != 0) {
        fail("xdotool failed: {}", finished.errors);
    }
    return finished.output;
}

void Seat::input(std::vector<std::string> arguments) {
    const int before = Value{landmarks()}["inputs"].integer();
    xdotool(std::move(arguments));
    if (!eventually([&] {
            const std::string now = landmarks();
            return (Value{now}["inputs"].integer() != before && Value{now}["settled"].flag()) || editor_->wait({});
        })) {
        fail("the editor takes no input");
    }
    if (sees("misuse ")) {
        fail("Dear ImGui was misused:\n{}", landmarks());
    }
}

void Seat::move(Spot to) {
    if (Value{landmarks()}["pointer"].numbers() !=
        std::vector<double>{static_cast<double>(to.x), static_cast<double>(to.y)}) {
        input({"mousemove", std::to_string(to.x), std::to_string(to.y)});
    }
}

void Seat::press(Spot at, const char* button) {
    move(at);
    if (std::abs(at.x - clicked_.x) + std::abs(at.y - clicked_.y) < 12) { // Or it would be a double click.
        std::this_thread::sleep_for(std::chrono::milliseconds(320));
    }
    clicked_ = at;
    input({"mousedown", button});
}

void Seat::release(const char* button) { input({"mouseup", button}); }

void Seat::click(Spot at, const char* button) {
    press(at, button);
    release(button);
}

void Seat::drag(Spot from, Spot to, const char* button) {
    press(from, button);
    move({(from.x + to.x) / 2, (from.y + to.y) / 2});
    move(to);
    release(button);
}

void Seat::key(const std::string& keys) { input({"key", "--delay", "0", keys}); }

void Seat::type(const std::string& text) {
    if (!eventually([&] { return Value{landmarks()}["typing"].flag(); })) {
        fail("no field takes the text \"{}\"", text);
    }
    input({"type", "--delay", "0", "--", text});
}

void Seat::enter(std::string_view mark, const std::string& text) {
    click(mark);
    key("ctrl+a");
    type(text);
    key("Return");
}

void Seat::add_node(Spot at, const std::string& typed) {
    move(at);
    key("Tab");
    type(typed);
    key("Return");
}

void Seat::drop(const std::filesystem::path& file, Spot at) {
    const std::unique_ptr<xcb_connection_t, void (*)(xcb_connection_t*)> owner(
        xcb_connect(display_.name().c_str(), nullptr), xcb_disconnect);
    xcb_connection_t* x = owner.get();
    const auto atom = [&](std::string_view name) {
        return own(xcb_intern_atom_reply(x, xcb_intern_atom(x, 0, static_cast<std::uint16_t>(name.size()), name.data()),
                                         nullptr))
            ->atom;
    };
    const std::uint32_t target = display_.windows().at(0);
    const std::uint32_t source = xcb_generate_id(x);
    xcb_create_window(x, 0, source, xcb_setup_roots_iterator(xcb_get_setup(x)).data->root, 0, 0, 1, 1, 0,
                      XCB_WINDOW_CLASS_INPUT_ONLY, 0, 0, nullptr);
    xcb_set_selection_owner(x, source, atom("XdndSelection"), XCB_CURRENT_TIME);
    const auto send = [&](std::string_view kind, std::array<std::uint32_t, 5> words) {
        xcb_client_message_event_t message{
            .response_type = XCB_CLIENT_MESSAGE, .format = 32, .window = target, .type = atom(kind)};
        std::ranges::copy(words, message.data.data32);
        xcb_send_event(x, 0, target, 0, reinterpret_cast<const char*>(&message));
    };
    send("XdndEnter", {source, 5U << 24, atom("text/uri-list")});
    send("XdndPosition",
         {source, 0, static_cast<std::uint32_t>((at.x << 16) | at.y), XCB_CURRENT_TIME, atom("XdndActionCopy")});
    send("XdndDrop", {source, 0, XCB_CURRENT_TIME});
    const std::string list = "file://" + file.string() + "\r\n";
    const xcb_atom_t finished = atom("XdndFinished");
    eventually([&] {
        xcb_flush(x);
        const auto event = own(xcb_poll_for_event(x));
        const int kind = event ? event->response_type & 0x7f : 0;
        if (kind == XCB_SELECTION_REQUEST) {
            const auto& asked = reinterpret_cast<const xcb_selection_request_event_t&>(*event);
            xcb_change_property(x, XCB_PROP_MODE_REPLACE, asked.requestor, asked.property, asked.target, 8,
                                static_cast<std::uint32_t>(list.size()), list.data());
            const struct {
                xcb_selection_notify_event_t event;
                std::array<char, 8> padding;
            } answer{{XCB_SELECTION_NOTIFY, 0, 0, asked.time, asked.requestor, asked.selection, asked.target,
                      asked.property}};
            xcb_send_event(x, 0, asked.requestor, 0, reinterpret_cast<const char*>(&answer));
        }
        return kind == XCB_CLIENT_MESSAGE &&
               reinterpret_cast<const xcb_client_message_event_t&>(*event).type == finished;
    });
}

} // namespace ghost::test
