#include "base/files.hpp"
#include "cli/bench/workload.hpp"
#include "cli/tools/temporary_folder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace ghost::cli::bench {
namespace {

using Point = std::array<double, 3>;

constexpr std::int64_t cut_frame = 8;
constexpr std::int64_t live_frames = 16;

/// Builds a show out of only what the path tracer's script reads. Its camera cuts from one view to another.
class Room {
public:
    explicit Room(const Setup& setup) : show_(setup.size, "picture") {
        show_.add("box", "mesh.box");
        show_.add("ball", "mesh.sphere");
    }

    std::string material(std::string_view inputs) { return add("material.pbr", inputs); }
    std::string matt(Point color) { return material(fmt::format(R"("color": {}, "roughness": 1)", color)); }
    void light(std::string_view type, std::string_view inputs) { things_.push_back(add(type, inputs)); }
    void shape(std::string_view mesh, std::string_view material, Point position, Point scale, double turns = 0) {
        things_.push_back(
            add("scene.object",
                fmt::format(
                    R"("mesh": {{"from": "{}"}}, "material": {}, "position": {}, "scale": {}, "rotation": [0, {}, 0])",
                    mesh, material, position, scale, turns)));
    }

    /// `before` and `after` are each a position and a target.
    std::string finish(std::array<Point, 2> before, std::array<Point, 2> after, double fov) && {
        show_.add("time", "time.clock");
        const std::string cut =
            add("logic.compare",
                fmt::format(R"("a": {{"from": "time.frame"}}, "b": {}, "test": "greater")", cut_frame - 0.5));
        const auto cutting = [&](std::string_view name, int which) {
            return show_.add(name, "spread.get",
                             fmt::format(R"("x": [{}, {}], "index": {})", before[which], after[which], cut));
        };
        const std::string position = cutting("position", 0);
        show_.add("camera", "scene.camera",
                  fmt::format(R"("position": {}, "target": {}, "fov": {})", position, cutting("target", 1), fov));
        show_.add("picture", "scene.render",
                  fmt::format(R"("scene": [{}], "camera": {{"from": "camera"}}, "preset": "ultra", "curve": "none")",
                              fmt::join(things_, ", ")));
        return std::move(show_).finish();
    }

private:
    std::string add(std::string_view type, std::string_view inputs) {
        return show_.add(fmt::format("n{}", count_++), type, inputs);
    }

    ShowText show_;
    std::vector<std::string> things_;
    int count_ = 0;
};

/// All its light comes from a glowing panel. Before the cut the camera looks away, at nothing.
std::string cornell(const Setup& setup) {
    Room room(setup);
    const std::string white = room.matt({0.87, 0.87, 0.85});
    room.shape("box", white, {0, -0.05, 0}, {2.2, 0.1, 2});
    room.shape("box", white, {0, 2.05, 0}, {2.2, 0.1, 2});
    room.shape("box", white, {0, 1, -1.05}, {2.2, 2.2, 0.1});
    room.shape("box", room.matt({0.82, 0.28, 0.25}), {-1.05, 1, 0}, {0.1, 2, 2});
    room.shape("box", room.matt({0.41, 0.7, 0.33}), {1.05, 1, 0}, {0.1, 2, 2});
    room.shape("box", white, {-0.33, 0.6, -0.3}, {0.6, 1.2, 0.6}, 0.05);
    room.shape("box", white, {0.33, 0.3, 0.37}, {0.6, 0.6, 0.6}, -0.047);
    room.shape("box", room.material(R"("color": 0, "roughness": 1, "emissive": 1, "emission": 15)"), {0, 2, 0},
               {0.5, 0.005, 0.42});
    room.light("light.environment", R"("intensity": 0)");
    return std::move(room).finish({{{0, 1, 3.6}, {0, 1, 9}}}, {{{0, 1, 3.6}, {0, 1, 0}}}, 40);
}

/// A court of two storeys of colonnades, under a sun and the sky, with hangings, a lamp, a screen and balls of metal.
std::string atrium(const Setup& setup) {
    Room room(setup);
    const std::string stone = room.matt({0.85, 0.8, 0.72});
    const std::array cloth{room.matt({0.85, 0.2, 0.15}), room.matt({0.2, 0.35, 0.8}), room.matt({0.25, 0.7, 0.3})};
    room.shape("box", room.material(R"("color": [0.72, 0.7, 0.68], "roughness": 0.45)"), {0, -0.25, 0}, {17, 0.5, 33});
    for (const double side : {-1, 1}) {
        room.shape("box", stone, {8.25 * side, 4.5, 0}, {0.5, 9, 33});
        room.shape("box", stone, {0, 4.5, 16.25 * side}, {16, 9, 0.5});
        for (int storey = 0; storey < 2; ++storey) {
            const double floor = 4.5 * storey;
            room.shape("box", stone, {6 * side, floor + 4.25, 0}, {4, 0.5, 32});
            for (int bay = 0; bay < 11; ++bay) {
                const double z = (3 * bay) - 15;
                room.shape("box", stone, {4.4 * side, floor + 2, z}, {0.6, 4, 0.6});
                room.shape("box", stone, {4.4 * side, floor + 0.2, z}, {0.78, 0.4, 0.9});
                room.shape("box", stone, {6.1 * side, floor + 3.8, z}, {3.8, 0.4, 0.8});
                if (storey == 1 && bay % 2 == 0 && bay < 10) {
                    room.shape("box", cloth[bay / 2 % 3], {3.9 * side, 4.6, z + 1.5}, {0.05, 4, 2});
                }
            }
        }
    }
    room.shape("ball", room.material(R"("color": [0.95, 0.8, 0.5], "metallic": 1, "roughness": 0.3)"), {-1.2, 1, 2},
               {2, 2, 2});
    room.shape("ball", room.material(R"("color": 0.9, "metallic": 1, "roughness": 0.05)"), {1.8, 0.75, 5},
               {1.5, 1.5, 1.5});
    room.shape("box", room.material(R"("color": 0, "roughness": 1, "emissive": [0.3, 0.8, 1], "emission": 2)"),
               {0, 3, -15.9}, {6, 3.4, 0.1});
    room.light("light.sun", R"("direction": [-0.45, -1, -0.2], "intensity": 1.3)");
    room.light("light.environment", R"("color": [0.8, 0.88, 1], "intensity": 0.7)");
    room.light("light.point",
               R"("position": [6.3, 2.6, 1.5], "color": [1, 0.8, 0.55], "intensity": 1.5, "range": 1000, )"
               R"("shadow": true)");
    return std::move(room).finish({{{6, 6, 14}, {9, 6, 14}}}, {{{-1.5, 2, 13}, {1.5, 3, 0}}}, 60);
}

double linear(std::byte level) {
    const double code = std::to_integer<int>(level) / 255.0;
    return code <= 0.04045 ? code / 12.92 : std::pow((code + 0.055) / 1.055, 2.4);
}

/// Over the channels of all pixels, in linear light. A hundredth is added to the truth, so that black can be compared.
double relative_error(const Pixels& picture, const Pixels& truth) {
    double sum = 0;
    for (std::size_t at = 0; at < picture.size(); ++at) {
        sum += at % 4 == 3 ? 0 : std::abs(linear(picture[at]) - linear(truth[at])) / (linear(truth[at]) + 0.01);
    }
    return sum / (0.75 * static_cast<double>(picture.size()));
}

Result measure(const std::string& show, const Setup& setup) {
    engine::Offline offline(show::Document::parse(show, "benchmark.json"), {.gpu = setup.gpu}, Clock::now());
    std::optional<gpu::Readback> live;
    offline.run(std::max(setup.frames, cut_frame + live_frames), 0, [&](std::int64_t frame, bool /*changed*/) {
        if (frame == cut_frame + live_frames - 1) {
            live = offline.engine().gpu().read_back(offline.engine().images().picture());
        }
        return Clock::duration();
    });
    Result result{offline.report()};
    const Pixels early = live ? Pixels(std::from_range, live->wait()) : Pixels();
    const Pixels converged = picture_of(offline);
    result.pictures = {{"live", early}, {"converged", converged}};
    result.quality = {at_most("live_from_converged", relative_error(early, converged), 0.15)};
    if (setup.peers) {
        const tools::TemporaryFolder temporary(std::filesystem::temp_directory_path());
        write_file(temporary.path() / "show.json", show, Durability::crash);
        result.peer = run_peer("cycles", setup, "", temporary.path());
        const std::string bytes = read_file(temporary.path() / "cycles.rgba", converged.size());
        const Pixels& truth =
            result.pictures.emplace_back("cycles", Pixels(std::from_range, std::as_bytes(std::span(bytes)))).second;
        result.quality.push_back(at_most("converged_error", relative_error(converged, truth), 0.05));
        result.quality.push_back(at_most("live_error", relative_error(early, truth), 0.15));
    }
    return result;
}

} // namespace

std::span<const Workload> light_workloads() {
    static constexpr auto all = std::to_array<Workload>({
        {"cornell",
         "a Cornell box after a cut; count is the path tracer's samples",
         2048,
         160,
         {256, 256},
         cornell,
         [](const Setup& setup) { return measure(cornell(setup), setup); }},
        {"atrium",
         "a sunlit court after a cut; count is the path tracer's samples",
         4096,
         160,
         {320, 180},
         atrium,
         [](const Setup& setup) { return measure(atrium(setup), setup); }},
    });
    return all;
}

} // namespace ghost::cli::bench
