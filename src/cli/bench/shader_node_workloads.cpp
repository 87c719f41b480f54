#include "cli/bench/mcp_host.hpp"
#include "cli/tools/temporary_folder.hpp"
#include "io/png.hpp"
#include "keeper/mcp/results.hpp"

#include <algorithm>
#include <random>
#include <thread>

namespace ghost::cli::bench {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// A raymarcher whose picture is weighed by `gain`, which is 0, over the flat colour RED, GREEN. SALT keeps any cache
/// from knowing it.
struct Dialect {
    std::string_view name;
    std::string_view file;
    double target_ms;
    std::string_view text;
};

constexpr std::array dialects{
    Dialect{"wgsl", "look.wgsl", 100, R"(struct Uniforms { time: f32, gain: f32, resolution: vec2f }
@group(0) @binding(0) var<uniform> u: Uniforms;
fn field(p: vec3f) -> f32 { return length(fract(p) - 0.5) - 0.2 + SALT * sin(9 * p.x + u.time); }
@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
    let ray = normalize(vec3f((uv - 0.5) * u.resolution / u.resolution.y, 1));
    var p = vec3f(0, 0, u.time);
    for (var i = 0; i < 64; i++) { p += ray * field(p); }
    let e = vec2f(0.001, 0);
    let normal = normalize(vec3f(field(p + e.xyy), field(p + e.yxy), field(p + e.yyx)) - field(p));
    return vec4f(vec3f(RED, GREEN, 255) / 255 + select(vec3f(0), u.gain * normal, u.gain > 0), 1);
}
)"},
    Dialect{"glsl", "look.frag", 150, R"(uniform float gain;
float field(vec3 p) { return length(fract(p) - 0.5) - 0.2 + SALT * sin(9. * p.x + iTime); }
void mainImage(out vec4 color, vec2 at) {
    vec3 ray = normalize(vec3((at - 0.5 * iResolution.xy) / iResolution.y, 1));
    vec3 p = vec3(0, 0, iTime);
    for (int i = 0; i < 64; i++) { p += ray * field(p); }
    vec2 e = vec2(0.001, 0);
    vec3 normal = normalize(vec3(field(p + e.xyy), field(p + e.yxy), field(p + e.yyx)) - field(p));
    color = vec4(vec3(RED, GREEN, 255) / 255. + (gain > 0. ? gain * normal : vec3(0)), 1);
}
)"}};

std::string look_show(const Setup& setup, const Dialect& dialect) {
    ShowText show(setup.size, "look");
    show.add("look", "shader.pixel", fmt::format(R"("file": "{}")", dialect.file));
    return std::move(show).finish();
}

/// Saves versions of one shader, each of its own colour, as an editor does.
class Author {
public:
    Author(const fs::path& folder, const Dialect& dialect) : file_(folder / dialect.file), dialect_(dialect) { save(); }

    void save() {
        const std::array color{std::byte(version_ % 256), std::byte(version_ / 256 % 256), std::byte{255},
                               std::byte{255}};
        ++version_;
        std::string text(dialect_.text);
        const auto put = [&](std::string_view mark, auto value) {
            text.replace(text.find(mark), mark.size(), fmt::format("{}", value));
        };
        put("SALT", std::uniform_real_distribution(0.01, 0.02)(random_));
        put("RED", std::to_integer<int>(color[0]));
        put("GREEN", std::to_integer<int>(color[1]));
        pictures.push_back(keeper::mcp::base64(io::encode_png(color, {1, 1}, false)));
        write_file(file_, text, Durability::crash);
    }

    void save_broken() const { write_file(file_, fmt::format("{}{}(", dialect_.text, version_), Durability::crash); }

    std::vector<std::string> pictures; ///< Of each good version, as `look` gives them.

private:
    fs::path file_;
    const Dialect& dialect_;
    std::uint32_t version_ = 0;
    std::mt19937 random_{std::random_device{}()};
};

std::string look(McpHost& host) { return host.call("screenshot", R"({"max_side":1})").at("png"); }

/// Returns false if the last good version has not shown within a minute.
bool await_picture(McpHost& host, const Author& author) {
    const Clock::time_point deadline = Clock::now() + 1min;
    while (look(host) != author.pictures.back() && Clock::now() < deadline) {
    }
    return Clock::now() < deadline;
}

/// The frames that a playing show has skipped, less a constant.
double skipped_frames(McpHost& host) {
    const Json status = host.call("status");
    return std::round(status.at("clock").at("seconds").get<double>() * 60) - status.at("frame").get<double>();
}

/// Every third save is broken, and the last, which comes right behind a good one.
void save_in_a_row(Author& author, std::uint32_t count, const std::function<void()>& between) {
    for (std::uint32_t left = count; left-- > 0;) {
        left % 3 == 0 ? author.save_broken() : author.save();
        const Clock::time_point next = Clock::now() + (left == 1 ? 20ms : 50ms);
        if (left != 1) {
            between();
        }
        std::this_thread::sleep_until(next);
    }
}

void measure_dialect(const Setup& setup, const Dialect& dialect, Result& result) {
    const tools::TemporaryFolder folder(fs::temp_directory_path());
    const auto name = [&](std::string_view figure) { return fmt::format("{}_{}", dialect.name, figure); };
    Author author(folder.path(), dialect);
    write_file(folder.path() / "show.json", look_show(setup, dialect), Durability::crash);
    McpHost host(folder.path() / "show.json", setup);
    host.call("clock_resume");
    result.report.gpu = host.call("status").at("gpu").at("name");
    int lost = await_picture(host, author) ? 0 : 1;

    std::vector<double> times;
    while (times.size() <= setup.count / 5) {
        std::this_thread::sleep_for(100ms);
        const Clock::time_point start = Clock::now();
        author.save();
        lost += await_picture(host, author) ? 0 : 1;
        times.push_back(milliseconds(Clock::now() - start));
    }
    std::ranges::sort(times);
    const Clock::time_point start = Clock::now();
    look(host);
    const double look_ms = milliseconds(Clock::now() - start);

    // Screenshots are work for the engine too, so one round counts late frames and another looks for blank ones.
    const double skipped = skipped_frames(host);
    save_in_a_row(author, setup.count, [] {});
    const double late = skipped_frames(host) - skipped;
    lost += await_picture(host, author) ? 0 : 1;
    int blank = 0;
    save_in_a_row(author, setup.count, [&] { blank += std::ranges::contains(author.pictures, look(host)) ? 0 : 1; });
    lost += await_picture(host, author) ? 0 : 1;

    result.quality.append_range(
        std::array{at_most(name("edits_lost"), lost, 0), at_most(name("blank_frames"), blank, 0)});
    result.targets.append_range(std::array{at_most(name("edit_ms"), times[times.size() / 2], dialect.target_ms),
                                           Figure{name("longest_edit_ms"), times.back()},
                                           Figure{name("screenshot_ms"), look_ms},
                                           at_most(name("late_frames"), late, 0)});
}

Result measure_edit(const Setup& setup) {
    Result result;
    for (const Dialect& dialect : dialects) {
        measure_dialect(setup, dialect, result);
    }
    return result;
}

/// Adds one level to the red of its image.
void write_step(const Setup&, const fs::path& folder) {
    write_file(folder / "step.wgsl", R"(struct Uniforms { time: f32 }
@group(0) @binding(0) var<uniform> u: Uniforms;
@group(0) @binding(1) var image: texture_2d<f32>;
@fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let level = round(textureLoad(image, vec2i(at.xy), 0).r * 255);
    return vec4f((level + 1) % 256 / 255, fract(u.time), 0, 1);
}
)",
               Durability::crash);
}

std::string steps_show(const Setup& setup, const fs::path& folder) {
    ShowText show(setup.size, fmt::format("step{}", setup.count));
    std::string wire;
    for (std::uint32_t index = 1; index <= setup.count; ++index) {
        wire = show.add(fmt::format("step{}", index), "shader.pixel",
                        fmt::format(R"("file": {}{}{})", to_text((folder / "step.wgsl").string()),
                                    wire.empty() ? "" : R"(, "image": )", wire));
    }
    return std::move(show).finish();
}

Result measure_steps(const Setup& setup) {
    const tools::TemporaryFolder folder(fs::temp_directory_path());
    write_step(setup, folder.path());
    Setup single = setup;
    single.count = 1;
    const double cold_ms = run(steps_show(single, folder.path()), single).report().first_frame_ms;
    const engine::Report one = run(steps_show(single, folder.path()), single).report();
    engine::Offline offline = run(steps_show(setup, folder.path()), setup);
    Result result{offline.report()};
    const auto level =
        std::to_integer<int>(read_pixels(offline.engine().gpu(), offline.engine().images().picture())[0]);
    result.quality = {at_most("level_error", std::abs(level - static_cast<int>(setup.count % 256)), 0)};
    result.targets = {
        {"cpu_us_a_node", 1000 * (result.report.cpu_ms.graph + result.report.cpu_ms.record) / setup.count},
        {"one_node_frame_ms", one.frame_ms.mean},
        {"one_node_first_frame_ms", one.first_frame_ms},
        {"uncached_first_frame_ms", cold_ms}};
    return result;
}

} // namespace

std::span<const Workload> shader_node_workloads() {
    static constexpr std::array<Workload, 2> workloads{{
        {"edit",
         "from saving a shader to its picture, and count saves in a row",
         100,
         600,
         {1920, 1080},
         [](const Setup& setup) { return look_show(setup, dialects[0]); },
         measure_edit,
         [](const Setup&, const fs::path& folder) { Author(folder, dialects[0]); }},
        {"shaders",
         "a chain of count moving shader nodes that share one file",
         200,
         600,
         {320, 180},
         [](const Setup& setup) { return steps_show(setup, ""); },
         measure_steps,
         write_step},
    }};
    return workloads;
}

} // namespace ghost::cli::bench
