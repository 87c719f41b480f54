#include "editor/app.hpp"

#include "base/files.hpp"
#include "base/hash.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ghost::editor {

using namespace std::chrono_literals;

App::App(Options options, std::function<void()> wake) : options_(std::move(options)), wake_(std::move(wake)) {
    first_ = !options_.show.empty();
    if (first_) {
        open(options_.show);
    }
}

App::~App() { preferences_.save(); }

bool App::attach_to_running() {
    for (const engine::RunningShow& show : engine::running_shows()) {
        if (Descriptor socket = show.file == file_ ? engine::connect_to_show(show.process_id) : Descriptor()) {
            attach(std::move(socket));
            return true;
        }
    }
    return false;
}

void App::open(const std::filesystem::path& file) {
    problem_.clear();
    file_ = real_path(file);
    if (!attach_to_running()) {
        starting_.emplace(file, options_.play);
        next_look_ = {};
    }
    ++changes_;
}

void App::attach(Descriptor socket) {
    workspace_ = std::make_unique<Workspace>(std::move(socket), wake_, preferences_);
    std::error_code unknown;
    workspace_->desk.client.locked = std::exchange(was_locked_, false) || std::filesystem::exists(lock_file(), unknown);
    rescued_.clear();
    workspace_->ends_with_editor = starting_ && std::ranges::contains(options_.play, "--offscreen");
    starting_.reset();
    welcome_.reset();
    first_ = false;
    preferences_.add_recent(file_);
    preferences_.save();
    ++changes_;
}

std::filesystem::path App::lock_file() const {
    const Client& client = workspace_->desk.client;
    return state_folder() / "running" /
           fmt::format("{}-{:016x}.lock", client.process_id(), hash(client.file().native()));
}

void App::keep_lock() try {
    if (const bool locked = workspace_->desk.client.locked; std::exchange(was_locked_, locked) == locked) {
        return;
    }
    if (was_locked_) {
        write_file(lock_file(), "", Durability::crash);
    } else {
        std::filesystem::remove(lock_file());
    }
} catch (const std::exception& error) {
    workspace_->desk.client.notify(error.what(), true);
}

void App::detach() {
    changes_ = changes() + 1;
    file_ = workspace_->desk.client.file();
    if (workspace_->desk.client.link().closed()) {
        std::error_code ignored;
        std::filesystem::remove(lock_file(), ignored);
        rescued_ = workspace_->shader().rescue();
    }
    workspace_.reset();
    next_look_ = {};
}

void App::grant(Workspace::Wish wish) {
    using enum Workspace::Wish;
    if (workspace_->ends_show(wish)) {
        workspace_->desk.client.link().ask("quit", R"({"discard":true})");
    }
    detach();
    file_.clear();
    was_locked_ = false;
    closed_ = wish != welcome;
}

void App::connect() {
    reap_shows();
    if (choice_) {
        open(std::exchange(choice_, {})());
    } else if (starting_) {
        if (Descriptor socket = starting_->connect()) {
            attach(std::move(socket));
        }
    } else if (!file_.empty()) {
        attach_to_running();
    } else if (!welcome_ || welcome_->look_around()) {
        welcome_ = welcome_ ? std::move(welcome_) : std::make_unique<Welcome>();
        welcome_->look_around();
        ++changes_;
    }
}

Clock::time_point App::attend() {
    if (workspace_) {
        const Clock::time_point next = workspace_->attend();
        keep_lock();
        if (workspace_->granted != Workspace::Wish::none) {
            grant(workspace_->granted);
        } else if (workspace_->desk.client.link().closed()) {
            detach();
        } else {
            return next;
        }
    }
    if (!closed_ && (choice_ || Clock::now() >= next_look_)) {
        try {
            connect();
            next_look_ = Clock::now() + (starting_ ? 20ms : (workspace_ ? 0ms : 1000ms));
        } catch (const Error& error) {
            if (first_) {
                throw;
            }
            problem_ = error.what();
            starting_.reset();
            file_.clear();
            next_look_ = {};
            ++changes_;
        }
    }
    return next_look_;
}

void App::draw_waiting() {
    const std::string name = file_.filename();
    if (starting_ || file_.empty()) {
        ui::placeholder(file_.empty() ? "" : "Starting " + name + "…", "");
        return;
    }
    ui::placeholder(name + " is no longer playing",
                    "The editor attaches again as soon as it does. Edits that were not saved can then be recovered");
    if (!rescued_.empty()) {
        ui::center(ui::width_of(rescued_));
        ui::wrapped(rescued_, theme::caution);
    }
    ui::center(px(286));
    if (ui::button("Start it again", ui::Tone::primary, px(140, 32))) {
        choice_ = [file = file_] { return file; };
    }
    ImGui::SameLine();
    if (ui::button("Other shows", ui::Tone::plain, px(140, 32))) {
        file_.clear();
        next_look_ = {};
    }
}

void App::draw() {
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2());
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    ImGui::Begin("editor", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse |
                     ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::PopStyleVar(3);
    if (workspace_) {
        workspace_->draw();
    } else if (welcome_ && file_.empty()) {
        choice_ = welcome_->draw(preferences_, problem_);
    } else {
        draw_waiting();
    }
    if (!workspace_ && ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiKey_Q)) {
        ask_to_close();
    }
    ImGui::End();
}

void App::look_away() {
    if (workspace_) {
        workspace_->desk.live.begin_frame();
    }
}

std::string App::title() const {
    if (!workspace_) {
        return "Ghostlight editor";
    }
    const Client& client = workspace_->desk.client;
    return fmt::format("{}{}{} - Ghostlight editor", workspace_->desk.unsaved() ? "*" : "",
                       client.file().filename().string(), client.locked ? " (locked)" : "");
}

void App::drop(std::vector<std::filesystem::path> files) {
    ++changes_;
    if (workspace_) {
        workspace_->desk.dropped = std::move(files);
    } else if (!files.empty() && !starting_) {
        choice_ = [file = files[0]] { return file; };
    }
}

void App::ask_to_close() {
    if (workspace_) {
        workspace_->wish(Workspace::Wish::close);
    } else {
        closed_ = true;
    }
}

} // namespace ghost::editor
