#include "editor/ui/file_picker.hpp"

#include "editor/ui/widgets.hpp"

#include <imgui_stdlib.h>

#include <algorithm>

namespace ghost::editor {

namespace fs = std::filesystem;

std::string extension_of(const fs::path& file) {
    std::string extension = file.extension();
    std::ranges::transform(extension, extension.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return extension;
}

void FilePicker::open(Request request) {
    request_ = std::move(request);
    opening_ = true;
    all_files_ = request_.extensions.empty();
    go_to(fs::path(request_.folder));
}

void FilePicker::go_to(const fs::path& folder) {
    request_.folder = (folder / "").lexically_normal();
    typed_.clear();
    entries_.clear();
    std::error_code error;
    for (fs::directory_iterator entry(request_.folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        std::error_code unknown;
        const Entry found{entry->path().filename(), entry->is_directory(unknown)};
        if (!found.name.starts_with('.') &&
            (found.is_folder || all_files_ || std::ranges::contains(request_.extensions, extension_of(found.name)))) {
            entries_.push_back(found);
        }
    }
    problem_ = error ? error.message() : "";
    std::ranges::sort(entries_, {}, [](const Entry& entry) { return std::pair(!entry.is_folder, entry.name); });
    if (request_.folder != request_.folder.root_path()) {
        entries_.insert(entries_.begin(), {"..", true});
    }
}

bool FilePicker::take(const fs::path& path) {
    std::error_code unknown;
    if (fs::is_directory(path, unknown)) {
        go_to(path);
    } else if (fs::exists(path, unknown)) {
        request_.chosen(path.lexically_normal());
        return true;
    } else {
        problem_ = "There is no such file";
    }
    return false;
}

bool FilePicker::draw_entries() {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float height = std::min(px(340), ImGui::GetIO().DisplaySize.y / 2);
    ui::begin_panel("files", {corner, corner + ImVec2(ImGui::GetContentRegionAvail().x, height)}, theme::canvas);
    std::optional<fs::path> chosen;
    ImGuiListClipper clipper;
    for (clipper.Begin(static_cast<int>(entries_.size())); clipper.Step();) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            const Entry& entry = entries_[index];
            Box box;
            if (ui::row(entry.name, entry.name == typed_, box)) {
                chosen = entry.is_folder || entry.name == typed_ ? std::optional(request_.folder / entry.name)
                                                                 : std::nullopt;
                typed_ = entry.name;
            }
            ImDrawList& list = *ImGui::GetWindowDrawList();
            ui::draw_icon(list, entry.is_folder ? ui::Icon::folder : ui::Icon::file,
                          {box.low.x + px(14), box.center().y}, px(13), entry.is_folder ? theme::accent : theme::faint);
            ui::draw_text(list, ImGui::GetFont(), ImGui::GetFontSize(), {box.low.x + px(32), box.center().y},
                          box.size().x - px(36), entry.name, theme::text);
        }
    }
    ImGui::EndChild();
    return chosen && take(*chosen);
}

void FilePicker::draw() {
    if (std::exchange(opening_, false)) {
        ImGui::OpenPopup("file picker");
    }
    if (!ui::begin_dialog("file picker", request_.heading, 620)) {
        return;
    }
    ui::wrapped(request_.folder.native());
    bool done = draw_entries();
    if (ImGui::IsWindowAppearing()) {
        ImGui::SetKeyboardFocusHere();
    }
    ImGui::SetNextItemWidth(-FLT_MIN);
    const bool entered =
        ImGui::InputTextWithHint("##path", "A name, or any path", &typed_, ImGuiInputTextFlags_EnterReturnsTrue);
    ui::mark("field", "path", ui::item_box());
    ImGui::Dummy(px(0, 2));
    if (ui::toggle("all files", all_files_)) {
        all_files_ = !all_files_;
        go_to(fs::path(request_.folder));
    }
    ImGui::SameLine();
    ui::label(problem_.empty() ? "All files" : problem_, problem_.empty() ? theme::dim : theme::bad);
    ui::align_right(px(186));
    done |= ui::button("Cancel", ui::Tone::plain, px(90, 0)) || ImGui::IsKeyPressed(ImGuiKey_Escape);
    ImGui::SameLine();
    if ((ui::button("Choose", ui::Tone::primary, px(90, 0)) || entered) && !typed_.empty()) {
        done |= take(request_.folder / typed_);
    }
    if (done) {
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

} // namespace ghost::editor
