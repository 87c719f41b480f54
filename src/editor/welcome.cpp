#include "editor/welcome.hpp"

#include "base/files.hpp"
#include "editor/model/launcher.hpp"
#include "editor/ui/widgets.hpp"
#include "io/jpeg.hpp"
#include "show/patch.hpp"

#include <algorithm>
#include <cmath>

namespace ghost::editor {
namespace {

namespace fs = std::filesystem;

/// Averaged down to about the size at which it is shown. Null if there is none.
std::unique_ptr<Texture> load_picture(const fs::path& file) try {
    const io::Picture picture = io::decode_jpeg(read_file(file, std::size_t{16} << 20), file.native());
    const std::uint32_t step = std::max(picture.size.width / 400, 1U);
    const Size size{picture.size.width / step, picture.size.height / step};
    std::vector<std::byte> pixels(size.area() * 4);
    for (std::size_t at = 0; at < pixels.size(); ++at) {
        const std::size_t corner =
            (((at / 4 / size.width * picture.size.width) + (at / 4 % size.width)) * step * 4) + (at % 4);
        unsigned sum = 0;
        for (std::uint32_t tap = 0; tap < step * step; ++tap) {
            sum += std::to_integer<unsigned>(
                picture.bytes()[corner + ((std::size_t{tap / step} * picture.size.width + (tap % step)) * 4)]);
        }
        pixels[at] = static_cast<std::byte>(sum / (step * step));
    }
    auto texture = std::make_unique<Texture>();
    texture->set(pixels.data(), size, size.width);
    return texture;
} catch (const Error&) {
    return nullptr;
}

} // namespace

Welcome::Welcome() {
    std::error_code ignored;
    std::vector<fs::path> files(fs::directory_iterator(share_folder() / "examples", ignored), {});
    files.append_range(fs::directory_iterator(share_folder() / "examples/gigs", ignored));
    for (const fs::path& file : files) {
        try {
            const std::string about = show::value_at(show::Document::read(file), "/about");
            examples_.push_back({file, file.stem(), Value{about}.string(),
                                 load_picture((share_folder() / "pictures" / file.stem()).concat(".jpg"))});
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): it is a part of some example, and not one itself
        }
    }
    std::ranges::sort(examples_, {}, [](const Example& example) {
        return std::tuple(example.name != "demo", example.file.parent_path(), example.name);
    });
}

bool Welcome::look_around() {
    std::vector<engine::RunningShow> running = engine::running_shows();
    const bool same = std::ranges::equal(running, running_, {}, &engine::RunningShow::file, &engine::RunningShow::file);
    running_ = std::move(running);
    return !same;
}

void Welcome::draw_show(const fs::path& file, ImU32 dot) {
    Box box;
    if (ui::row(file.native(), false, box, px(42))) {
        choice_ = [file] { return file; };
    }
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float left = box.low.x + px(24);
    list.AddCircleFilled({box.low.x + px(11), box.low.y + px(13)}, px(3.5F), dot);
    ui::draw_text(list, theme::fonts().strong, px(theme::text_size), {left, box.low.y + px(12)}, box.high.x - left,
                  (file.stem() == "show" ? file.parent_path().filename() : file.stem()).native(), theme::text);
    ui::draw_text(list, theme::fonts().regular, px(14), {left, box.low.y + px(30)}, box.high.x - left - px(4),
                  file.native(), theme::faint);
}

void Welcome::draw_start(const Preferences& preferences) {
    ImGui::Dummy(px(34, 46));
    ui::draw_lamp(*ImGui::GetWindowDrawList(), ui::item_box().center(), px(9));
    ImGui::SameLine(0, px(10));
    ui::title("Ghostlight", 42);
    ui::text("Real-time visuals for shows that cannot stop", theme::dim);
    ImGui::Dummy(px(0, 18));
    const ImVec2 size(ImGui::GetContentRegionAvail().x, px(38));
    if (ui::button("New show", ui::Tone::primary, size)) {
        choice_ = make_starter_show;
    }
    ui::tooltip("A small show that moves, to make your own");
    if (ui::button("Empty show", ui::Tone::plain, {(size.x - px(6)) / 2, size.y})) {
        choice_ = make_empty_show;
    }
    ImGui::SameLine();
    if (ui::button("Open…", ui::Tone::plain, {(size.x - px(6)) / 2, size.y})) {
        std::error_code unknown;
        picker_.open({"Open a show", fs::current_path(unknown), {".json"}, [this](const fs::path& file) {
                          choice_ = [file] { return file; };
                      }});
    }
    ImGui::Dummy(px(0, 10));
    if (!running_.empty()) {
        ui::section("Playing now");
    }
    for (const engine::RunningShow& show : running_) {
        const ui::Id id(static_cast<std::size_t>(show.process_id));
        draw_show(show.file, theme::good);
    }
    bool headed = false;
    for (const fs::path& file : preferences.recent) {
        if (!std::ranges::contains(running_, file, &engine::RunningShow::file)) {
            if (!std::exchange(headed, true)) {
                ui::section("Recent");
            }
            draw_show(file, theme::faint);
        }
    }
}

void Welcome::draw_example(const Example& example, float width) {
    const ui::Id id(example.name);
    const float picture = std::round(width * 9 / 16);
    if (ImGui::InvisibleButton("example", {width, picture + px(84)})) {
        choice_ = [file = example.file] { return copy_example(file); };
    }
    const Box box = ui::item_box();
    ui::mark("example", example.name, box);
    ui::tooltip(example.about);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(box.low, box.high, ImGui::IsItemHovered() ? theme::field : theme::panel, px(8));
    if (example.picture) {
        list.AddImageRounded(example.picture->id(), box.low, {box.high.x, box.low.y + picture}, {0, 0}, {1, 1},
                             theme::rgb(0xffffff), px(8), ImDrawFlags_RoundCornersTop);
    } else {
        list.AddRectFilled(box.low, {box.high.x, box.low.y + picture}, theme::well, px(8), ImDrawFlags_RoundCornersTop);
        ui::draw_lamp(list, {box.center().x, box.low.y + (picture / 2)}, px(8));
    }
    list.AddRect(box.low, box.high, ImGui::IsItemHovered() ? theme::accent : theme::line, px(8));
    std::string name = example.name;
    name[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(name[0])));
    ui::draw_text(list, theme::fonts().strong, px(18), box.low + ImVec2(px(12), picture + px(19)), width - px(24), name,
                  theme::text);
    const char* end = example.about.data() + example.about.size();
    const char* split = theme::fonts().regular->CalcWordWrapPosition(std::round(px(theme::small_size)),
                                                                     example.about.data(), end, width - px(24));
    for (float y = picture + px(44);
         const std::string_view line : {std::string_view(example.about.data(), split),
                                        std::string_view(split + (split != end && *split == ' ' ? 1 : 0), end)}) {
        ui::draw_text(list, theme::fonts().regular, px(theme::small_size),
                      box.low + ImVec2(px(12), std::exchange(y, y + px(18))), width - px(22), line, theme::dim);
    }
}

Welcome::Choice Welcome::draw(const Preferences& preferences, std::string_view problem) {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    const float side = std::round(std::min(px(360), size.x * 0.42F));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(32, 36));
    ui::begin_panel("start", {{0, 0}, {side, size.y}}, theme::panel);
    ImGui::PopStyleVar();
    draw_start(preferences);
    ImGui::EndChild();
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(36, 42));
    ui::begin_panel("examples", {{side, 0}, size}, theme::canvas);
    ImGui::PopStyleVar();
    if (!problem.empty()) {
        ui::title("That show cannot be opened");
        ui::wrapped(problem, theme::bad);
        ImGui::Dummy(px(0, 16));
    }
    ui::title("Examples", 24);
    ui::text("Each opens as a copy of your own, in " + shows_folder().string(), theme::faint);
    ImGui::Dummy(px(0, 10));
    const float gap = std::round(px(16));
    const float room = ImGui::GetContentRegionAvail().x + gap;
    const float columns = std::max(std::floor(room / px(250)), 1.0F);
    for (std::size_t index = 0; index < examples_.size(); ++index) {
        if (index % static_cast<std::size_t>(columns) != 0) {
            ImGui::SameLine(0, gap);
        } else if (index != 0) {
            ImGui::Dummy({0, gap - px(10)});
        }
        draw_example(examples_[index], std::max(std::floor(room / columns) - gap, px(40)));
    }
    ImGui::EndChild();
    picker_.draw();
    return std::exchange(choice_, {});
}

} // namespace ghost::editor
