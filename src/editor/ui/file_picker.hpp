#pragma once

#include <filesystem>
#include <functional>
#include <vector>

namespace ghost::editor {

/// A dialog that chooses a file.
class FilePicker {
public:
    struct Request {
        std::string heading;
        std::filesystem::path folder;
        std::vector<std::string> extensions; ///< With their dots. Other files are hidden at first.
        std::function<void(const std::filesystem::path&)> chosen;
    };

    void open(Request request);
    void draw();

private:
    struct Entry {
        std::string name;
        bool is_folder;
    };

    void go_to(const std::filesystem::path& folder);
    /// Returns true if it is a file.
    bool take(const std::filesystem::path& path);
    bool draw_entries();

    Request request_;
    std::vector<Entry> entries_;
    std::string typed_;
    std::string problem_;
    bool opening_ = false;
    bool all_files_ = false;
};

/// Its extension, in lower case.
std::string extension_of(const std::filesystem::path& file);

} // namespace ghost::editor
