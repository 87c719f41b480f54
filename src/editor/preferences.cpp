#include "editor/preferences.hpp"

#include "base/files.hpp"
#include "base/log.hpp"
#include "editor/model/value.hpp"
#include "show/document.hpp"
#include "show/reader.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ghost::editor {

Preferences Preferences::load() try {
    const std::string text = read_file(state_folder() / "editor.json", std::size_t{1} << 20, show::read_padding);
    show::Source source(text, "editor.json", show::Origin::file);
    const Value saved{show::check_json(source, 8)};
    Preferences preferences;
    const auto take = [&](std::string_view key, float& value, float least, float most) {
        value = std::clamp(saved[key].real(value), least, most);
    };
    take("zoom", preferences.zoom, 0.6F, 3);
    take("side_width", preferences.side_width, 0, 10'000);
    take("viewer_height", preferences.viewer_height, 0, 10'000);
    take("dock_height", preferences.dock_height, 0, 10'000);
    std::ranges::copy(saved["recent"].strings(), std::back_inserter(preferences.recent));
    return preferences;
} catch (const Error&) {
    return {};
}

void Preferences::save() const try {
    std::vector<std::string> shows;
    for (const std::filesystem::path& show : recent) {
        if (show::is_utf8(show.native())) {
            shows.push_back(quote(show.native()));
        }
    }
    std::filesystem::create_directories(state_folder());
    write_file(
        state_folder() / "editor.json",
        fmt::format(
            R"({{"ghostlight_editor": 1, "zoom": {}, "side_width": {}, "viewer_height": {}, "dock_height": {}, "recent": {}}})"
            "\n",
            spell(zoom), spell(side_width), spell(viewer_height), spell(dock_height), list_of(shows)),
        Durability::crash);
} catch (const std::exception& error) {
    log::warning("the editor's layout is not kept: {}", error.what());
}

void Preferences::add_recent(const std::filesystem::path& show) {
    constexpr std::size_t most = 8;
    std::erase(recent, show);
    recent.insert(recent.begin(), show);
    recent.resize(std::min(recent.size(), most));
}

} // namespace ghost::editor
