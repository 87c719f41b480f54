#include "editor/window.hpp"

#include <fmt/base.h>

/// `ghostlight edit` and `ghostlight bench` start this, with arguments that they have checked:
///
///     ghostlight-editor edit SHOW [OPTION OF PLAY...]
///     ghostlight-editor time-editing|time-watching SHOW FRAMES [OPTION OF PLAY...]
int main(int argc, char** argv) {
    using namespace ghost::editor;
    const std::vector<std::string> words(argv + 1, argv + argc);
    try {
        if (words.size() >= 2 && words[0] == "edit") {
            run_window({words[1], {words.begin() + 2, words.end()}});
        } else if (words.size() >= 3 && words[0].starts_with("time-")) {
            const auto time = words[0] == "time-editing" ? time_editing : time_watching;
            fmt::println("{}", time({words[1], {words.begin() + 3, words.end()}}, std::stoi(words[2])));
        } else {
            fmt::println(stderr, "Start the editor with: ghostlight edit [SHOW]");
            return 2;
        }
        return 0;
    } catch (const std::exception& error) {
        std::fputs((std::string("ghostlight: ") + error.what() + '\n').c_str(), stderr);
        return 1;
    }
}
