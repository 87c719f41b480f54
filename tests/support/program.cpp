#include "support/program.hpp"

#include "base/error.hpp"
#include "base/files.hpp"

#include <fmt/format.h>

namespace ghost::test {

std::filesystem::path ghostlight_program() { return program_file().parent_path().parent_path() / "bin/ghostlight"; }

std::filesystem::path source_folder() { return std::filesystem::canonical(program_file().parent_path() / "source"); }

Finished ghostlight(const Scratch& folder, std::vector<std::string> arguments, std::vector<std::string> environment) {
    arguments.insert(arguments.begin(), ghostlight_program());
    return run_process({std::move(arguments), std::move(environment), folder.path()}, std::chrono::minutes(4));
}

Rgba pixel(const io::Picture& picture, std::uint32_t x, std::uint32_t y) {
    if (x >= picture.size.width || y >= picture.size.height) {
        fail("({}, {}) is outside the picture", x, y);
    }
    const auto bytes = picture.bytes().subspan(((std::size_t{y} * picture.size.width) + x) * 4);
    return {std::to_integer<int>(bytes[0]), std::to_integer<int>(bytes[1]), std::to_integer<int>(bytes[2]),
            std::to_integer<int>(bytes[3])};
}

std::vector<io::Picture> render(const Scratch& folder, std::string_view show, int frames,
                                const std::vector<std::string>& options) {
    folder.write("show.json", show);
    std::vector<std::string> arguments{"render", "show.json",   "--frames", std::to_string(frames),
                                       "--out",  "frame_%d.png"};
    arguments.append_range(options);
    const Finished finished = ghostlight(folder, arguments);
    if (finished.exit.code != 0) {
        fail("render {}: {}", finished.exit.describe(), finished.errors);
    }
    std::vector<io::Picture> pictures;
    pictures.reserve(frames);
    for (int frame = 0; frame < frames; ++frame) {
        pictures.push_back(io::read_png(folder / fmt::format("frame_{}.png", frame)));
    }
    return pictures;
}

} // namespace ghost::test
