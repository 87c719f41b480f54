#pragma once

#include "editor/app.hpp"

namespace ghost::editor {

/// Dear ImGui's state, with the editor's fonts and look.
class Context {
public:
    Context();
    ~Context();
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
};

/// Opens the editor's window, and returns once it is closed. It draws only after input or news. Throws Error.
void run_window(Options options);

/// These run the editor with no window against a host of their own, and return their figures as JSON.
std::string time_editing(const Options& options, int frames);
std::string time_watching(const Options& options, int frames);

} // namespace ghost::editor
