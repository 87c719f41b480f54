#pragma once

#include "editor/model/live.hpp"
#include "editor/preferences.hpp"
#include "editor/ui/file_picker.hpp"
#include "engine/running.hpp"

namespace ghost::editor {

/// The screen from which a show is started, opened or attached to.
class Welcome {
public:
    /// It gives the file of the show that was chosen, and may throw Error.
    using Choice = std::function<std::filesystem::path()>;

    Welcome();

    /// Looks for the shows that are playing. Returns whether they have changed.
    bool look_around();
    /// Over the whole of the current window. `problem` is why the last choice failed.
    Choice draw(const Preferences& preferences, std::string_view problem);

private:
    struct Example {
        std::filesystem::path file;
        std::string name;
        std::string about;
        std::unique_ptr<Texture> picture;
    };

    void draw_start(const Preferences& preferences);
    void draw_show(const std::filesystem::path& file, ImU32 dot);
    void draw_example(const Example& example, float width);

    std::vector<Example> examples_;
    std::vector<engine::RunningShow> running_;
    FilePicker picker_;
    Choice choice_;
};

} // namespace ghost::editor
