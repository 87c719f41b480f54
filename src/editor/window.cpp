#include "editor/window.hpp"

#include "base/files.hpp"

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include <algorithm>

namespace ghost::editor {
namespace {

using namespace std::chrono_literals;

[[noreturn]] void fail_glfw(std::string_view what) {
    const char* reason = nullptr;
    glfwGetError(&reason);
    fail("{}: {}", what, reason != nullptr ? reason : "no reason is given");
}

/// Starts a frame with the input up to the first event that has to be in a later one, however slow frames are: a press
/// comes after the move that led to it, and the release of Ctrl after the key that went with it.
void begin_frame() {
    ImVector<ImGuiInputEvent>& queue = ImGui::GetCurrentContext()->InputEventsQueue;
    bool moved = false;
    bool acted = false;
    const ImGuiInputEvent* first_later = std::ranges::find_if(queue, [&](const ImGuiInputEvent& event) {
        const bool is_key = event.Type == ImGuiInputEventType_Key;
        const bool is_button = event.Type == ImGuiInputEventType_MouseButton;
        const bool is_modifier = is_key && (ImGui::IsLRModKey(event.Key.Key) || (event.Key.Key & ImGuiMod_Mask_) != 0);
        const bool waits = (is_modifier && acted) || (is_button && moved);
        moved |= event.Type == ImGuiInputEventType_MousePos;
        acted |= is_button || (is_key && !is_modifier && event.Key.Down);
        return waits;
    });
    const std::vector<ImGuiInputEvent> later(first_later, std::as_const(queue).end());
    queue.shrink(queue.Size - static_cast<int>(later.size()));
    ImGui::NewFrame();
    std::ranges::for_each(later, [&](const ImGuiInputEvent& event) { queue.push_back(event); });
}

class Window {
public:
    Window() {
        if (std::getenv("WAYLAND_DISPLAY") == nullptr) {    // NOLINT(concurrency-mt-unsafe): no thread has started
            glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11); // Looking for Wayland would print an error.
        }
        if (glfwInit() == GLFW_FALSE) {
            fail_glfw("the editor needs a display");
        }
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 2);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        glfwWindowHint(GLFW_DEPTH_BITS, 0);
        glfwWindowHint(GLFW_STENCIL_BITS, 0);
        glfwWindowHintString(GLFW_X11_CLASS_NAME, "ghostlight-editor");
        glfwWindowHintString(GLFW_WAYLAND_APP_ID, "ghostlight-editor");
        ImVec2 size(1680, 1000);
        if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
            int width = 0;
            int height = 0;
            glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &width, &height);
            size = ImClamp(size * ImGui_ImplGlfw_GetContentScaleForMonitor(monitor), {640, 480},
                           ImMax(ImVec2(static_cast<float>(width), static_cast<float>(height)), {640, 480}));
        }
        window_ =
            glfwCreateWindow(static_cast<int>(size.x), static_cast<int>(size.y), "Ghostlight editor", nullptr, nullptr);
        if (window_ == nullptr) {
            fail_glfw("the editor needs OpenGL 3.2");
        }
        glfwSetWindowSizeLimits(window_, 640, 480, GLFW_DONT_CARE, GLFW_DONT_CARE);
        glfwMakeContextCurrent(window_);
        glfwSwapInterval(1);
        glfwSetWindowUserPointer(window_, this);
        glfwSetWindowRefreshCallback(window_, [](GLFWwindow* window) { of(window).disturbed_ = true; });
        glfwSetFramebufferSizeCallback(window_, [](GLFWwindow* window, int, int) { of(window).disturbed_ = true; });
        glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
            of(window).dropped_.assign(paths, paths + count);
        });
        ImGui_ImplGlfw_InitForOpenGL(window_, true);
        if (!ImGui_ImplOpenGL3_Init("#version 150")) {
            fail("the editor cannot use this OpenGL driver");
        }
    }
    ~Window() {
        ImGui_ImplOpenGL3_Shutdown();
        ImGui_ImplGlfw_Shutdown();
        glfwTerminate();
    }
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    void run(App& app) {
        for (Clock::time_point next; !app.closed();) {
            const double seconds = milliseconds(std::max(next, Clock::now()) - Clock::now()) / 1000;
            if (seconds > 0) {
                glfwWaitEventsTimeout(std::min(seconds, 3600.0));
            } else {
                glfwPollEvents();
            }
            if (glfwWindowShouldClose(window_) != 0) {
                glfwSetWindowShouldClose(window_, GLFW_FALSE);
                app.ask_to_close();
            }
            if (!dropped_.empty()) {
                app.drop(std::exchange(dropped_, {}));
            }
            next = app.attend();
            if (glfwGetWindowAttrib(window_, GLFW_ICONIFIED) != 0) {
                app.look_away();
                continue;
            }
            if (std::exchange(disturbed_, false) || !ImGui::GetCurrentContext()->InputEventsQueue.empty()) {
                frames_owed_ = 3; // What is clicked takes a frame to act, and one more to settle.
                tooltip_due_ = Clock::now() + 600ms;
            }
            if (Clock::now() >= next_frame(app)) {
                draw(app);
                next = {}; // The frame may want something of the show.
            }
            next = std::min(next, next_frame(app));
        }
    }

private:
    static Window& of(GLFWwindow* window) { return *static_cast<Window*>(glfwGetWindowUserPointer(window)); }

    /// Input is answered at once. News from the show takes at most a third of a core, however slow drawing is.
    Clock::time_point next_frame(const App& app) const {
        if (frames_owed_ > 0 || ImGui::IsAnyMouseDown() || is_key_down()) {
            return began_ + 7ms;
        }
        return std::min(tooltip_due_, app.changes() != drawn_changes_
                                          ? began_ + std::max<Clock::duration>(30ms, 3 * cost_)
                                          : Clock::time_point::max());
    }

    static bool is_key_down() {
        const auto& keys = ImGui::GetIO().KeysData;
        return std::ranges::any_of(keys, &ImGuiKeyData::Down);
    }

    void draw(App& app) {
        began_ = Clock::now();
        const std::clock_t start = std::clock();
        frames_owed_ = std::max(frames_owed_ - 1, 0);
        tooltip_due_ = began_ >= tooltip_due_ ? Clock::time_point::max() : tooltip_due_;
        drawn_changes_ = app.changes();
        if (const float scale = ImGui_ImplGlfw_GetContentScaleForWindow(window_) * app.zoom(); scale != px(1)) {
            theme::apply(scale);
        }
        ImGui_ImplOpenGL3_NewFrame();
        ImGui_ImplGlfw_NewFrame();
        begin_frame();
        app.draw();
        ImGui::Render();
        if (std::ranges::any_of(ImGui::GetCurrentContext()->Windows,
                                [](const ImGuiWindow* part) { return part->Active && part->Appearing; })) {
            frames_owed_ = std::max(frames_owed_, 2); // A dialog takes a frame to find its size.
        }
        ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
        glfwSwapBuffers(window_);
        if (const std::string title = app.title(); title != glfwGetWindowTitle(window_)) {
            glfwSetWindowTitle(window_, title.c_str());
        }
        cost_ =
            std::min<Clock::duration>(from_seconds(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC), 200ms);
        if (!landmarks_.empty()) {
            const bool settled = frames_owed_ == 0 && ImGui::GetCurrentContext()->InputEventsQueue.empty();
            const ImGuiIO& io = ImGui::GetIO();
            write_file(
                landmarks_,
                fmt::format(R"({{"frame": {}, "inputs": {}, "settled": {}, "pointer": {}, "typing": {}, "marks": {}}})",
                            ImGui::GetFrameCount(), ImGui::GetCurrentContext()->InputEventsNextEventId, settled,
                            edits::spell_point(ImGui::IsMousePosValid() ? io.MousePos : ImVec2(-1, -1)),
                            io.WantTextInput, ui::take_marks()),
                Durability::crash);
        }
    }

    static std::filesystem::path find_landmarks() {
        const char* file =
            std::getenv("GHOSTLIGHT_EDITOR_LANDMARKS"); // NOLINT(concurrency-mt-unsafe): no thread has started
        if (file == nullptr || *file == '\0') {
            return {};
        }
        ui::want_marks();
        return file;
    }

    std::filesystem::path landmarks_ = find_landmarks();
    GLFWwindow* window_ = nullptr;
    std::vector<std::filesystem::path> dropped_;
    bool disturbed_ = true;
    int frames_owed_ = 0;
    std::uint64_t drawn_changes_ = 0;
    Clock::time_point began_; ///< The last frame.
    Clock::duration cost_{};  ///< Its CPU time.
    Clock::time_point tooltip_due_ = Clock::time_point::max();
};

} // namespace

Context::Context() {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigInputTextCursorBlink = false; // It would keep the editor awake.
    io.ConfigDragClickToInputText = true;
    io.ConfigDebugHighlightIdConflicts = false;
    io.ConfigErrorRecoveryEnableTooltip = false;
    ImGui::GetCurrentContext()->ErrorCallback = [](ImGuiContext*, void*, const char* misuse) {
        ui::mark("misuse", misuse, {});
    };
    ImGui::GetCurrentContext()->ConfigNavWindowingKeyNext = ImGui::GetCurrentContext()->ConfigNavWindowingKeyPrev = 0;
    theme::load_fonts(share_folder() / "editor");
    theme::apply(1);
}

Context::~Context() { ImGui::DestroyContext(); }

void run_window(Options options) {
    const Context context;
    Window window;
    App app(std::move(options), glfwPostEmptyEvent);
    window.run(app);
}

} // namespace ghost::editor
