#pragma once

#include "host.hpp"
#include "support/display.hpp"

namespace ghost::test {

struct Spot {
    int x = 0;
    int y = 0;

    Spot operator+(Spot other) const { return {x + other.x, y + other.y}; }
};

/// Someone at the real editor, on an X server of its own, with a real mouse and keyboard. Things are found by the
/// editor's landmarks, and whatever waits throws Error after a minute.
class Seat {
public:
    /// `arguments` follow `edit`. The folder is also its home.
    explicit Seat(const Scratch& folder, std::vector<std::string> arguments = {"show.json"});

    /// Starts the editor anew.
    void start();
    Process& editor() { return *editor_; }

    /// Whether a landmark's name starts so, now or soon.
    bool sees(std::string_view mark);
    bool will_see(std::string_view mark);
    bool will_not_see(std::string_view mark);
    /// Of the landmark, once it is there and has stopped moving. `across` and `down` go from 0 to 1.
    Spot find(std::string_view mark, double across = 0.5, double down = 0.5);
    /// 0xRRGGBB.
    std::uint32_t color_at(Spot spot);
    std::string title();
    int frames();

    void move(Spot to);
    void click(Spot at, const char* button = "1");
    void click(std::string_view mark) { click(find(mark)); }
    void press(Spot at, const char* button = "1");
    void release(const char* button = "1");
    /// By way of a point between.
    void drag(Spot from, Spot to, const char* button = "1");
    /// As xdotool names them, such as "ctrl+z".
    void key(const std::string& keys);
    /// Once a field takes text.
    void type(const std::string& text);
    /// Clicks a field, and replaces what it holds.
    void enter(std::string_view mark, const std::string& text);
    void add_node(Spot at, const std::string& typed);
    /// As a file manager does.
    void drop(const std::filesystem::path& file, Spot at);

private:
    std::string landmarks() const;
    /// Returns once the editor has taken it in.
    void input(std::vector<std::string> arguments);
    std::string xdotool(std::vector<std::string> arguments) const;

    const Scratch& folder_;
    std::vector<std::string> arguments_;
    Scratch own_;
    Display display_{{1280, 800}, true};
    std::unique_ptr<Process> editor_;
    Spot clicked_{-1, -1};
};

} // namespace ghost::test
