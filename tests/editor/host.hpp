#pragma once

#include "base/process.hpp"
#include "editor/model/link.hpp"
#include "editor/model/value.hpp"
#include "support/scratch.hpp"

namespace ghost::test {

using editor::Value;

/// A show of 64×36 pixels. `nodes` is the inside of its "nodes", and `settings` ends with a comma unless it is empty.
std::string small_show(std::string_view nodes, std::string_view settings = "");

/// A connection to a playing show, as an editor has one.
class Remote {
public:
    /// Waits until a show plays that file, and has drawn.
    explicit Remote(const std::filesystem::path& file);

    /// These wait as long as it takes. The second throws Error if the command fails.
    editor::Reply ask(std::string_view command, std::string_view arguments = "{}");
    /// Its value lasts as long as this object.
    Value call(std::string_view command, std::string_view arguments = "{}");
    void patch(std::string_view operations) { call("show_patch", R"({"patch":)" + std::string(operations) + '}'); }
    /// The JSON at a pointer into the show; empty if there is none.
    std::string get(std::string_view path);
    /// The first element on an output.
    Value pin(std::string_view name);

    int process_id = 0;

private:
    std::unique_ptr<editor::Link> link_;
    std::deque<std::string> replies_;
};

/// Plays show.json of the folder with no window.
std::unique_ptr<Process> play(const Scratch& folder, const std::vector<std::string>& options = {"--paused"},
                              std::vector<std::string> environment = {});

} // namespace ghost::test
