#include "base/files.hpp"
#include "cli/bench/workload.hpp"
#include "cli/tools/temporary_folder.hpp"
#include "shader/run/runner.hpp"
#include "shader/run/trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace ghost::cli::bench {
namespace {

constexpr std::string_view solids = R"(
float distance_to(vec3 q) {
    vec3 cell = mod(q + 2.0, 4.0) - 2.0;
    float ball = length(cell) - 0.9 - 0.05 * sin(5.0 * q.x + iTime);
    float ring = length(vec2(length(cell.xz) - 1.4, cell.y)) - 0.15;
    return min(min(ball, ring), q.y + 1.2 + 0.1 * sin(q.x) * sin(q.z));
}
vec4 march(vec2 p, int steps) {
    vec3 eye = vec3(2, 0.5, iTime), way = normalize(vec3(2.0 * p - iResolution.xy, 1.5 * iResolution.y));
    float t = 0.0;
    for (int i = 0; i < STEPS; i++) {
        float d = distance_to(eye + t * way);
        if (d < 0.0005) break;
        t += 0.7 * d;
    }
    vec3 q = eye + t * way;
    vec2 e = vec2(0.002, 0);
    vec3 normal = vec3(distance_to(q + e.xyy), distance_to(q + e.yxy), distance_to(q + e.yyx)) - distance_to(q);
    return vec4((0.5 + 250.0 * normal) * exp(-0.03 * t), 1);
})";

constexpr std::string_view soften = R"(
vec4 soften(vec2 p, int steps) {
    vec4 sum = vec4(0);
    for (int y = -STEPS; y <= STEPS; y++) for (int x = -STEPS; x <= STEPS; x++) {
        sum += vec4(texture(iChannel0, (p + vec2(x, y)) / iResolution.xy).rgb, 1) * exp(-0.1 * float(x * x + y * y));
    }
    return sum / sum.a;
})";

/// Each is timed with a constant bound, which can be proved short, and with one from a uniform, which cannot.
struct Case {
    std::string_view name;
    std::string_view code;
    std::string_view function;
    int steps;
    bool constant;
};

constexpr std::array<Case, 5> cases{{{"march_64", solids, "march", 64, true},
                                     {"march_128", solids, "march", 128, true},
                                     {"march_uniform", solids, "march", 128, false},
                                     {"blur", soften, "soften", 6, true},
                                     {"blur_uniform", soften, "soften", 6, false}}};

std::string file_of(const Case& each) { return fmt::format("{}.glsl", each.name); }

void write_cases(const Setup& /*setup*/, const std::filesystem::path& folder) {
    for (const Case& each : cases) {
        write_file(
            folder / file_of(each),
            fmt::format(
                "#define STEPS {}\n{}\nvoid mainImage(out vec4 o, vec2 p) {{ o = {}(p, {} + min(iFrame, 0)); }}\n",
                each.constant ? fmt::to_string(each.steps) : "steps", each.code, each.function, each.steps),
            Durability::crash);
    }
}

std::string guards_show(const Setup& setup) {
    ShowText show(setup.size, "blur");
    const std::string march = show.add("march", "shader.pixel", R"("file": "march_128.glsl")");
    show.add("blur", "shader.pixel", fmt::format(R"("file": "blur.glsl", "iChannel0": {})", march));
    return std::move(show).finish();
}

/// Paints this many frames, and returns the GPU's milliseconds for each.
double time_frames(gpu::Gpu& gpu, shader::Runner& runner, const shader::Job& job, gpu::Image target,
                   std::int64_t frames) {
    gpu.reset_figures();
    for (std::int64_t frame = 0; frame < frames; ++frame) {
        runner.paint(job, target);
        gpu.submit();
    }
    gpu.finish();
    double ms = 0;
    for (const gpu::Total& total : gpu.figures().gpu_ms) {
        ms += total.amount;
    }
    return ms / static_cast<double>(frames);
}

/// The share of two RGBA16F pictures' channels that differ by more than rounding. 1 if they are mostly black.
double wrong_share(const Pixels& a, const Pixels& b) {
    const auto halves = [](const Pixels& pixels) {
        return std::span(reinterpret_cast<const std::uint16_t*>(pixels.data()), pixels.size() / 2);
    };
    double wrong = 0;
    for (const auto [one, other] : std::views::zip(halves(a), halves(b))) {
        wrong += std::abs(one - other) > 8 ? 1 : 0;
    }
    const bool blank = std::ranges::count(halves(a), 0) > std::ssize(halves(a)) / 2;
    return blank ? 1 : wrong / static_cast<double>(halves(a).size());
}

/// No show can turn the checks off, so this drives the runner itself.
Result measure_guards(const Setup& setup) {
    constexpr int rounds = 5;
    const tools::TemporaryFolder folder(std::filesystem::temp_directory_path());
    write_cases(setup, folder.path());
    gpu::Gpu gpu(setup.gpu);
    shader::Compiler compiler;
    shader::Workshop workshop(gpu);
    const gpu::Image source = gpu.create_image({setup.size});
    const std::array targets{gpu.create_image({setup.size}), gpu.create_image({setup.size})};
    const shader::Value input{.picture = {source, 1}};
    const shader::Job job{.inputs = {&input, 1}, .moment = {.time = 1}, .exact = true};

    Result result{{.gpu = gpu.name()}};
    for (const Case& each : cases) {
        std::array<std::unique_ptr<shader::Runner>, 2> runners;
        std::array<std::array<double, rounds>, 2> ms{};
        for (const bool guarded : {false, true}) {
            shader::Device device = shader::device_of(gpu);
            device.deadlines = guarded;
            auto effect =
                std::make_shared<shader::Effect>(compiler.load(folder.path() / file_of(each), {.device = device}));
            runners[guarded] = std::make_unique<shader::Runner>(workshop, effect);
            time_frames(gpu, *runners[guarded], job, targets[guarded], 2);
        }
        // In turns, so that both have the same clock speeds.
        for (int turn = 0; turn < 2 * rounds; ++turn) {
            ms[turn % 2][turn / 2] = time_frames(gpu, *runners[turn % 2], job, targets[turn % 2],
                                                 std::max<std::int64_t>(setup.frames / rounds, 1));
        }
        std::ranges::for_each(ms, std::ranges::sort);
        const double bare = ms[0][rounds / 2];
        result.targets.emplace_back(fmt::format("{}_ms", each.name), bare);
        result.targets.push_back(at_most(fmt::format("{}_cost", each.name), (ms[1][rounds / 2] / bare) - 1, 0.08));
        result.quality.push_back(at_most(fmt::format("{}_wrong", each.name),
                                         wrong_share(read_pixels(gpu, targets[0]), read_pixels(gpu, targets[1])),
                                         0.01));
        if (each.code == solids) { // For the blurs to read.
            gpu.copy(gpu::Label("source"), targets[1], source);
        }
    }
    return result;
}

} // namespace

std::span<const Workload> deadline_workloads() {
    static constexpr std::array<Workload, 1> all{{{"guards",
                                                   "what deadline checks cost ordinary shaders",
                                                   1,
                                                   300,
                                                   {1920, 1080},
                                                   guards_show,
                                                   measure_guards,
                                                   write_cases}}};
    return all;
}

} // namespace ghost::cli::bench
