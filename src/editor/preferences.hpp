#pragma once

#include <filesystem>
#include <vector>

namespace ghost::editor {

/// What the editor remembers between runs, in the state folder. A file that cannot be read or written costs only that.
struct Preferences {
    static Preferences load();
    void save() const;
    void add_recent(const std::filesystem::path& show);

    float zoom = 1; ///< Of the whole interface, over what the screen asks for.
    float side_width = 400;
    float viewer_height = 268;
    float dock_height = 300;
    std::vector<std::filesystem::path> recent; ///< The latest first.
};

} // namespace ghost::editor
